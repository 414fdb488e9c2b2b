// What the interpreter and the compiler both work from: JavaScript with its side effects taken out of expressions.
// A statement has at most one, as the last thing that it does. So a failed guard can redo its whole statement, and a
// statement's number is all that it takes to resume.

import type { Position } from "acorn";
import type { Value } from "./heap.js";

/** An error in the guest program, or something outside the subset. Neither can be caught. */
export class GuestError extends Error {
  constructor(
    message: string,
    public position?: Position,
  ) {
    super(message);
  }
}

/** A place that the compiler speculates about. */
export class Site {
  /** A `Seen` bit for each kind of value that the interpreter has met here. */
  seen = 0;
  /** One of its guards has failed. */
  hasFailed = false;
}

export class Variable extends Site {
  /** Its place among its function's locals. */
  readonly index: number;
  /** Its place in its scope's context, once a closure is known to need it. */
  slot: number | undefined;
  writeCount = 0;

  constructor(
    readonly name: string,
    readonly kind: "var" | "let" | "const" | "temporary" | "boxed",
    readonly scope: Scope,
  ) {
    super();
    this.index = scope.owner.variables.push(this) - 1;
  }
}

export class Scope {
  readonly names = new Map<string, Variable>();
  /** With none, it has no context. */
  slotCount = 0;

  constructor(
    readonly parent: Scope | undefined,
    readonly owner: GuestFunction,
  ) {}

  /** How many contexts lie between this scope's innermost and that of a scope around it. */
  depthOf(outer: Scope): number {
    return this === outer ? 0 : Number(this.slotCount > 0) + (this.parent as Scope).depthOf(outer);
  }
}

export class GuestFunction {
  /** The parameters come first. */
  readonly variables: Variable[] = [];
  body: Statement[] = [];
  statementCount = 0;
  /** How often its code has come to a statement that had never run. */
  surprises = 0;

  constructor(
    readonly id: number,
    readonly name: string,
    readonly arity: number,
  ) {}
}

export interface Access {
  kind: "variable";
  variable: Variable;
  from: Scope;
  site: Site;
}

/** One of `OPERATIONS`. */
export interface Operation {
  kind: "operation";
  name: string;
  operands: Expression[];
  site: Site;
}

export type Expression =
  Access | Operation | { kind: "constant"; value: Value } | { kind: "closure"; target: GuestFunction };

export interface Block {
  kind: "block";
  body: Statement[];
}

export interface Loop {
  kind: "loop";
  line: number;
  body: Statement[];
}

export interface Call {
  kind: "call";
  result: Variable;
  callee: Expression;
  args: Expression[];
  /** The functions that it has reached. */
  targets: Set<GuestFunction>;
}

export type Action =
  | { kind: "assign"; target: Access; value: Expression; initializes: boolean }
  | Call
  | Block
  | Loop
  /** Leaves a block if the test comes out as `outcome`. */
  | { kind: "leave"; block: Block; test: Expression; outcome: boolean }
  | { kind: "return" | "throw"; value: Expression }
  | { kind: "catch"; body: Statement[]; exception: Variable; handler: Statement[] }
  | { kind: "finally"; body: Statement[]; handler: Statement[] }
  | { kind: "scope"; scope: Scope; body: Statement[] };

export interface Statement<A extends Action = Action> {
  action: A;
  position: Position;
  /** In source order. The statements inside it have the numbers up to `last`. */
  number: number;
  last: number;
  hasRun: boolean;
}

export function numberStatements(statements: Statement[], first: number): number {
  let next = first;
  for (const statement of statements) {
    const { action } = statement;
    statement.number = next++;
    if ("body" in action) next = numberStatements(action.body, next);
    if ("handler" in action) next = numberStatements(action.handler, next);
    statement.last = next - 1;
  }
  return next;
}
