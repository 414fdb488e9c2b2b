// Makes the nodes of control.

import { GyreError } from "../error.js";
import { DEFAULT, Kind } from "../model/trees/format.js";
import { MAX_CHILDREN } from "../model/trees/limits.js";
import { Label, type Local, Node, type Operand, operand } from "./node.js";

/** A list serves as a block. */
export type Statement = Node | readonly Statement[];

export function statement(content: Statement): Node {
  return Array.isArray(content) ? block(content) : (content as Node);
}

export function label(): Label {
  return new Label();
}

export function block(statements: readonly Statement[], label?: Label): Node {
  if (statements.length <= MAX_CHILDREN) return new Node(Kind.Block, "none", statements.map(statement), { label });
  const half = statements.length >> 1;
  return block([statements.slice(0, half), statements.slice(half)], label);
}

/** Runs the statements, and then gives the value. */
export function sequence(statements: readonly Statement[], value: Node): Node {
  return new Node(Kind.Block, value.type, [block(statements), value]);
}

export interface Hint {
  likely?: boolean;
}

function likelihood({ likely }: Hint): number {
  return likely === undefined ? 0 : likely ? 1 : 2;
}

function branch(condition: Node, then: Statement, otherwise: Statement = [], hint: Hint = {}): Node {
  return new Node(Kind.If, "none", [condition, statement(then), statement(otherwise)], { flags: likelihood(hint) });
}

/** Evaluates only the operand that it gives. */
export function conditional(condition: Node, ifTrue: Node, ifFalse: Operand, hint: Hint = {}): Node {
  const children = [condition, ifTrue, operand(ifFalse, ifTrue.type)];
  return new Node(Kind.If, ifTrue.type, children, { flags: likelihood(hint) });
}

function whileLoop(condition: Operand, body: Statement, label?: Label): Node {
  return new Node(Kind.While, "none", [operand(condition, "i32"), statement(body)], { label });
}

function doLoop(body: Statement, condition: Operand, label?: Label): Node {
  return new Node(Kind.Do, "none", [statement(body), operand(condition, "i32")], { label });
}

function forLoop(start: Statement, condition: Operand, step: Statement, body: Statement, label?: Label): Node {
  const children = [operand(condition, "i32"), statement(body), statement(step)];
  return block([start, new Node(Kind.For, "none", children, { label })]);
}

/** A case falls through to the next unless it breaks. */
function switchOn(value: Node, cases: readonly Node[], label?: Label): Node {
  return new Node(Kind.Switch, "none", [value, ...cases], { label });
}

function caseOf(value: number, body: Statement): Node {
  return new Node(Kind.Case, "none", [statement(body)], { a: value });
}

function defaultCase(body: Statement): Node {
  return new Node(Kind.Case, "none", [statement(body)], { flags: DEFAULT });
}

function breakOut(label: Label): Node {
  return new Node(Kind.Break, "none", [], { label });
}

function continueLoop(label: Label): Node {
  return new Node(Kind.Continue, "none", [], { label });
}

function returnValue(...values: (Node | undefined)[]): Node {
  return new Node(
    Kind.Return,
    "none",
    values.filter((value) => value !== undefined),
  );
}

/** An exception is any i64, or a `ref` in a JIT that traces them. */
function throwValue(exception: Operand): Node {
  return new Node(Kind.Throw, "none", [operand(exception, "i64")]);
}

export function tryCatch(body: Statement, exception: Local, handler: Statement): Node {
  return new Node(Kind.TryCatch, "none", [statement(body), statement(handler)], {
    a: exception.index,
    home: exception.home,
  });
}

export function tryFinally(body: Statement, finalizer: Statement): Node {
  return new Node(Kind.TryFinally, "none", [statement(body), statement(finalizer)]);
}

export function trap(): Node {
  return new Node(Kind.Trap, "none");
}

/** Runs `body` in a new context at `record`, which has room for the parent and all slots, 8 bytes each. */
export function scope(record: Node, firstValues: readonly Node[], body: Statement): Node {
  const content = statement(body);
  return new Node(Kind.Scope, content.type, [record, ...firstValues, content]);
}

/** A guard that fails in `body` resumes at `point`, with the state at the body's start. */
export function checkpoint(point: number, body: Statement): Node {
  const content = statement(body);
  return new Node(Kind.Checkpoint, content.type, [content], { a: point });
}

/** Traps, backtraces and debuggers give this place in the body's file for all of `body`. Lines count from 1. */
export function position(line: number, column: number, body: Statement): Node {
  const content = statement(body);
  return new Node(Kind.Position, content.type, [content], { a: line, b: column });
}

/** Puts a call's results in locals that were made one after the other. */
export function receive(locals: readonly Local[], call: Node): Node {
  const [first] = locals;
  if (locals.some(({ index, home }, i) => index !== (first as Local).index + i || home !== first?.home)) {
    throw new GyreError({ kind: "invalid", message: "the locals that receive results must follow each other" });
  }
  const child = new Node(call.kind, "none", call.children, call);
  return new Node(Kind.Receive, "none", [child], { a: first?.index ?? 0, b: locals.length, home: first?.home });
}

export function guard(condition: Node, reason = 0): Node {
  return new Node(Kind.Guard, "none", [condition], { a: reason });
}

/** A guard that always fails. What follows it becomes no code, but keeps the locals that it reads alive. */
export function deoptimize(reason = 0): Node {
  return new Node(Kind.Deoptimize, "none", [], { a: reason });
}

export {
  branch as if,
  breakOut as break,
  caseOf as case,
  continueLoop as continue,
  defaultCase as default,
  doLoop as do,
  forLoop as for,
  returnValue as return,
  switchOn as switch,
  throwValue as throw,
  whileLoop as while,
};
