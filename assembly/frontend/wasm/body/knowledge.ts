// What is known of a reference beyond the type that it has on the stack: from where it was made, and from the casts and
// checks that it has passed. A fact holds in all that its block dominates, from the instruction at hand on. Facts follow a
// value through locals and into inlined callees, so a method that casts its receiver loses the cast where it is inlined.

import { Environment } from "../../../ir/builder/environment";
import { Node } from "../../../ir/graph/node";
import { Type } from "../../../ir/graph/type";
import { NON_NULL, topOf } from "../../../model/abi/type-bits";
import { enables, Optimization } from "../../../model/optimizations";
import { allocate } from "../../../support/arena";
import { TreePath } from "../../../support/tree-path";
import { Vector } from "../../../support/vector";
import { ModuleContext } from "../instance/context";
import { NO_INDEX, ValueType } from "../module/module";
import { isReference, isSubtype, nonNull, nullable, referenceTo } from "../module/types";
import { Operands } from "./operands";

/** The latest facts about a value are the likeliest to be in force. Looking at all would be quadratic. */
const MOST_FACTS_SEARCHED: i32 = 8;

@unmanaged
class Fact {
  type: ValueType;
  /** For a function reference: the function's index, or `NO_INDEX`. */
  callee: i32;
  scope: TreePath;
  next: Fact | null;
}

@unmanaged
export class Knowledge {
  private environment: Environment;
  private context: ModuleContext;
  /** By node id, the latest first. Null if none are kept. */
  private facts: Vector<Fact | null> | null;

  static create(environment: Environment, context: ModuleContext): Knowledge {
    const knowledge = allocate<Knowledge>();
    const isOn = context.module.hasObjects && enables(context.optimizations, Optimization.CastElimination);
    knowledge.environment = environment;
    knowledge.context = context;
    if (isOn) knowledge.facts = Vector.create<Fact | null>();
    return knowledge;
  }

  @inline
  get isKept(): bool {
    return this.facts !== null && this.environment.isReachable;
  }

  /** Numbers are ignored. */
  learn(value: Node, type: ValueType, callee: i32 = NO_INDEX): void {
    if (!this.isKept || !isReference(type)) return;
    const node = value.resolved;
    if (
      node.isConstant ||
      (callee === NO_INDEX && isSubtype(this.context.module, this.typeOf(node, topOf(type)), type))
    )
      return;
    const facts = this.facts!;
    const fact = allocate<Fact>();
    if (node.id >= facts.length) facts.repeat(null, node.id + 1 - facts.length);
    fact.type = type;
    fact.callee = callee;
    fact.scope = this.environment.scope;
    fact.next = facts[node.id];
    facts[node.id] = fact;
  }

  /** The values on top of the stack have these types. */
  @inline
  learnTop(operands: Operands, count: i32): void {
    for (let i = max(operands.height - count, 0); this.isKept && i < operands.height; i++) {
      this.learn(this.environment.stack[i], operands.typeAt(i));
    }
  }

  /** The least type that a reference of the declared one is known to have. */
  typeOf(value: Node, declared: ValueType): ValueType {
    if (!this.isKept) return declared;
    const node = value.resolved;
    const fixed =
      node.isConstant && node.type === Type.Reference ? this.context.layout.constantObjects.typeAt(node.index) : null;
    let type = fixed ? this.narrow(declared, nonNull(referenceTo(fixed))) : declared;
    let fact = this.firstFact(node);
    for (let count = 0; fact !== null && count < MOST_FACTS_SEARCHED; count++, fact = fact!.next) {
      if (fact.scope.contains(this.environment.scope)) type = this.narrow(type, fact.type);
    }
    return type;
  }

  /** The function that a reference is known to be, or `NO_INDEX`. */
  calleeOf(value: Node): i32 {
    let fact = this.isKept ? this.firstFact(value.resolved) : null;
    for (let count = 0; fact !== null && count < MOST_FACTS_SEARCHED; count++, fact = fact!.next) {
      if (fact.callee !== NO_INDEX) return fact.callee;
    }
    return NO_INDEX;
  }

  private firstFact(node: Node): Fact | null {
    return node.id < this.facts!.length ? this.facts![node.id] : null;
  }

  private narrow(type: ValueType, other: ValueType): ValueType {
    const least = isSubtype(this.context.module, nullable(other), nullable(type)) ? other : type;
    return (least | ((type | other) & NON_NULL)) as ValueType;
  }
}
