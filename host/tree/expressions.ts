// Makes the nodes for constants, memory, contexts and calls. `Node` has the arithmetic.

import { type CallOptions, callFields, type Declaration } from "./declaration.js";
import { ACCESS_CODES, Kind, type Type, type ValueType } from "./kinds.js";
import { constant, type Fields, Node, type Operand, operand } from "./node.js";

const IMMUTABLE_CLASS = 0xffff_ffff;

export const i32 = (value: number): Node => constant("i32", value);
export const i64 = (value: number | bigint): Node => constant("i64", value);
export const f32 = (value: number): Node => constant("f32", value);
export const f64 = (value: number): Node => constant("f64", value);
export const address = (value: number): Node => constant("address", value);

/** Evaluates both operands, and needs no branch. */
export function select(condition: Node, ifTrue: Node, ifFalse: Operand): Node {
  return new Node(Kind.select, ifTrue.type, [condition, ifTrue, operand(ifFalse, ifTrue.type)]);
}

/** Where the unit's or the JIT's memory starts. */
export function memory(): Node {
  return new Node(Kind.memory, "address");
}

export interface AccessOptions {
  offset?: number;
  /** Accesses of different classes, numbered from 1, never overlap. What is `immutable` is written only once. */
  alias?: number | "immutable";
  as?: keyof typeof ACCESS_CODES;
}

function accessFields({ offset = 0, alias = 0, as }: AccessOptions): Fields {
  return { flags: as ? ACCESS_CODES[as] : 0, a: offset, b: alias === "immutable" ? IMMUTABLE_CLASS : alias };
}

export function load(type: ValueType, address: Node, options: AccessOptions = {}): Node {
  return new Node(Kind.load, type, [address], accessFields(options));
}

export function store(address: Node, value: Node, options: AccessOptions = {}): Node {
  return new Node(Kind.store, "none", [address, value], accessFields(options));
}

/** The innermost context, or the one so many parents further out. */
export function context(depth = 0): Node {
  return new Node(Kind.context, "address", [], { a: depth });
}

export function slot(type: ValueType, depth: number, index: number, options: { immutable?: boolean } = {}): Node {
  return new Node(Kind.getSlot, type, [], { flags: options.immutable ? 1 : 0, a: depth, b: index });
}

export function setSlot(depth: number, index: number, value: Node): Node {
  return new Node(Kind.setSlot, "none", [value], { a: depth, b: index });
}

/** Pairs a function with the innermost context in the 16 bytes at `record`, and gives that address. */
export function closure(target: Declaration, record: Node): Node {
  return new Node(Kind.closure, "address", [record], { a: target.index, home: target.home });
}

export function callClosure(
  result: Type,
  target: Node,
  args: readonly Node[],
  options: Pick<CallOptions, "resume"> = {},
): Node {
  return new Node(Kind.callClosure, result, [target, ...args], callFields(options));
}

export function callIndirect(
  result: Type,
  reference: Node,
  args: readonly Node[],
  options: Omit<CallOptions, "inline"> = {},
): Node {
  const children = [reference, operand(options.context ?? 0, "address"), ...args];
  return new Node(Kind.callIndirect, result, children, callFields(options));
}
