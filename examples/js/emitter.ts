// What the lowering of statements and of expressions share: the list of statements being filled, and the scopes.

import type { Identifier, Node, Position } from "acorn";
import type { Value } from "./heap.js";
import {
  type Access,
  type Action,
  type Block,
  type Expression,
  GuestError,
  type Scope,
  Site,
  type Statement,
  Variable,
} from "./program.js";

export const constant = (value: Value): Expression => ({ kind: "constant", value });

export function operation(name: string, ...operands: Expression[]): Expression {
  return { kind: "operation", name, operands, site: new Site() };
}

export function refuse(node: Node, what = node.type.replace(/\B[A-Z]/g, " $&").toLowerCase()): never {
  throw new GuestError(`${what} is not in the subset`, node.loc?.start);
}

export class Emitter {
  statements: Statement[] = [];
  position: Position = { line: 1, column: 0 };
  /** The variables whose declarations are sure to have run by now. */
  private declared: Variable[] = [];
  /** Those that may be read before they are given a value, and so must start as undefined. */
  readonly readEarly = new Set<Variable>();

  constructor(public scope: Scope) {}

  emit(action: Action): void {
    this.statements.push({ action, position: this.position, number: 0, last: 0, hasRun: false });
  }

  /** The statements that `lower` emits. Nothing is sure to have run behind them. */
  collect(lower: () => void): Statement[] {
    const { statements } = this;
    const { length } = this.declared;
    this.statements = [];
    lower();
    const collected = this.statements;
    this.statements = statements;
    this.declared.length = length;
    return collected;
  }

  block(lower: (block: Block) => void): void {
    const block: Block = { kind: "block", body: [] };
    block.body = this.collect(() => lower(block));
    this.emit(block);
  }

  leave(block: Block, test = constant(true), outcome = true): void {
    this.emit({ kind: "leave", block, test, outcome });
  }

  access(variable: Variable): Access {
    return { kind: "variable", variable, from: this.scope, site: new Site() };
  }

  assign(variable: Variable, value: Expression, initializes = true): void {
    variable.writeCount++;
    this.declared.push(variable);
    this.emit({ kind: "assign", target: this.access(variable), value, initializes });
  }

  temporary(kind: "temporary" | "boxed" = "temporary"): Variable {
    return new Variable("", kind, this.scope);
  }

  /** Evaluates it now. A `boxed` result needs no guard, and so may come from an operation with an effect. */
  pin(value: Expression, kind?: "boxed"): Expression {
    const isFixed = value.kind === "constant" || (value.kind === "variable" && value.variable.name === "");
    if (isFixed) return value.kind === "variable" ? this.access(value.variable) : value;
    const variable = this.temporary(kind);
    this.assign(variable, value);
    return this.access(variable);
  }

  find(name: string): Variable | undefined {
    let scope: Scope | undefined = this.scope;
    while (scope && !scope.names.has(name)) scope = scope.parent;
    return scope?.names.get(name);
  }

  resolve(node: Identifier, isRead: boolean): Variable {
    const variable = this.find(node.name);
    if (!variable) throw new GuestError(`${node.name} is not defined in the subset`, node.loc?.start);
    if (!isRead && variable.kind === "const") throw new GuestError(`${node.name} is a constant`, node.loc?.start);
    const isForeign = variable.scope.owner !== this.scope.owner;
    const isEarly = isForeign || !this.declared.includes(variable);
    if (isEarly && variable.kind === "var" && isRead) this.readEarly.add(variable);
    // Only a context has holes, which tell that a declaration has not run.
    if (isForeign || (isEarly && variable.kind !== "var")) variable.slot ??= variable.scope.slotCount++;
    return variable;
  }
}
