// Makes the nodes for constants, memory, contexts and calls. `Node` has the arithmetic.

import { IMMUTABLE, IMMUTABLE_CLASS, Kind, VARIADIC } from "../model/trees/format.js";
import { type CallOptions, callNode, type Declaration } from "./declaration.js";
import { constant, type Fields, Node, type Operand, operand } from "./node.js";
import { ACCESS_CODES, listOf, type Type, type ValueType } from "./types.js";

export const i32 = (value: number): Node => constant("i32", value);
export const i64 = (value: number | bigint): Node => constant("i64", value);
export const f32 = (value: number): Node => constant("f32", value);
export const f64 = (value: number): Node => constant("f64", value);
export const address = (value: number): Node => constant("address", value);
/** One that no collector moves: null, a tagged number, or an object that stays. */
export const ref = (value: number | bigint): Node => constant("ref", value);

/** Evaluates both operands, and needs no branch. */
export function select(condition: Node, ifTrue: Node, ifFalse: Operand): Node {
  return new Node(Kind.Select, ifTrue.type, [condition, ifTrue, operand(ifFalse, ifTrue.type)]);
}

/** Where the unit's or the JIT's memory starts. */
export function memory(): Node {
  return new Node(Kind.Memory, "address");
}

export interface AccessOptions {
  offset?: number;
  /** Accesses of different classes, numbered from 1, never overlap. What is `immutable` is written only once. */
  alias?: number | "immutable";
  as?: keyof typeof ACCESS_CODES;
}

function accessFields({ offset = 0, alias = 0, as }: AccessOptions): Fields {
  return { flags: as ? ACCESS_CODES[as] : 0, a: offset, b: alias === "immutable" ? IMMUTABLE_CLASS >>> 0 : alias };
}

export function load(type: ValueType, address: Node, options: AccessOptions = {}): Node {
  return new Node(Kind.Load, type, [address], accessFields(options));
}

export function store(address: Node, value: Node, options: AccessOptions = {}): Node {
  return new Node(Kind.Store, "none", [address, value], accessFields(options));
}

/** The innermost context, or the one so many parents further out. */
export function context(depth = 0, type: "address" | "ref" = "address"): Node {
  return new Node(Kind.Context, type, [], { a: depth });
}

export function slot(type: ValueType, depth: number, index: number, options: { immutable?: boolean } = {}): Node {
  return new Node(Kind.GetSlot, type, [], { flags: options.immutable ? IMMUTABLE : 0, a: depth, b: index });
}

export function setSlot(depth: number, index: number, value: Node): Node {
  return new Node(Kind.SetSlot, "none", [value], { a: depth, b: index });
}

/** Pairs a function with the innermost context in the 16 bytes at `record`, and gives that address. */
export function closure(target: Declaration, record: Node): Node {
  return new Node(Kind.Closure, record.type === "ref" ? "ref" : "address", [record], {
    a: target.index,
    home: target.home,
  });
}

export function callClosure(
  result: Type,
  target: Node,
  args: readonly Node[],
  options: Pick<CallOptions, "resume" | "tail"> = {},
): Node {
  return callNode(Kind.CallClosure, result, [target, ...args], options);
}

export function callIndirect(
  result: Type,
  reference: Node,
  args: readonly Node[],
  options: Omit<CallOptions, "inline"> = {},
): Node {
  const children = [reference, operand(options.context ?? 0, "address"), ...args];
  return callNode(Kind.CallIndirect, result, children, options);
}

/** Calls a function of C. For a variadic one, `fixed` counts the parameters that it names. */
export function callC(
  result: Type,
  target: Operand,
  args: readonly Node[],
  options: { resume?: number; fixed?: number } = {},
): Node {
  const fields = options.fixed === undefined ? {} : { flags: VARIADIC, a: options.fixed };
  return callNode(Kind.CallC, result, [operand(target, "address"), ...args], options, fields);
}

/** A fresh record with a word for each field, from `offset` on. `allocator` is asked for their bytes, unless it never escapes. */
export function record(allocator: Declaration, fields: readonly Node[], options: { offset?: number } = {}): Node {
  const [type = "none"] = listOf(allocator.result);
  return new Node(Kind.Record, type, fields, { a: allocator.index, b: options.offset ?? 0, home: allocator.home });
}
