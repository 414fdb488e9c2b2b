// Holds fold rules, and finds the first that applies. A rule names an operator and that of its first operand, so most
// operations meet no rule's code at all.

import { Node } from "../graph/node";
import { Op } from "../graph/operator";
import { Environment } from "./environment";

/** In a pattern: a first operand with any operator. */
export const ANY: Op = Op.Count;

class Rule<Second> {
  next: Rule<Second> | null = null;

  constructor(
    readonly firstOp: Op,
    /** Gives the simpler node, or null if the rest of its pattern does not match. */
    readonly rewrite: (environment: Environment, first: Node, second: Second) => Node | null,
  ) {}
}

/** `Second` is what an operation has besides its first operand. */
export class RuleTable<Second> {
  /** By operator. */
  private readonly lists: StaticArray<Rule<Second> | null> = new StaticArray<Rule<Second> | null>(Op.Count);

  /** Rules are tried in the order in which they are added. */
  add(op: Op, firstOp: Op, rewrite: (environment: Environment, first: Node, second: Second) => Node | null): void {
    const rule = new Rule<Second>(firstOp, rewrite);
    let last = this.lists[op];
    while (last !== null && last.next !== null) last = last.next;
    if (last) last.next = rule;
    else this.lists[op] = rule;
  }

  @inline
  apply(environment: Environment, op: Op, first: Node, second: Second): Node | null {
    let result: Node | null = null;
    for (let rule = this.lists[op]; rule !== null && result === null; rule = rule!.next) {
      if (rule.firstOp === ANY || rule.firstOp === first.op) result = rule.rewrite(environment, first, second);
    }
    return result;
  }
}
