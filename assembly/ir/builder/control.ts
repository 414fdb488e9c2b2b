// The control builders: block, if and loop. A construct takes `inputs` values from the top of the operand stack, and
// leaves `outputs` values in their place.

import { allocateScaffolding } from "../../support/arena";
import { FailureKind, fail } from "../../support/failure";
import { Slice } from "../../support/vector";
import { Condition } from "../graph/condition";
import { Node } from "../graph/node";
import { Likelihood, Op } from "../graph/operator";
import { Type } from "../graph/type";
import { Edge } from "./edge";
import { Environment } from "./environment";
import { compareWithConstant, foldCondition } from "./fold";
import { Label } from "./label";
import { Locals, Page } from "./locals";
import { MarkedLoop } from "./marked-loop";

/** Jumps to the label if the condition is not zero, and goes on otherwise. */
export function jumpWhen(environment: Environment, condition: Node, label: Label, likelihood: Likelihood): void {
  branch(environment, condition, label, likelihood, true);
}

/** `likelihood` is that of the condition, not of the jump. */
export function jumpUnless(environment: Environment, condition: Node, label: Label, likelihood: Likelihood): void {
  branch(environment, condition, label, likelihood, false);
}

function branch(environment: Environment, value: Node, label: Label, likelihood: Likelihood, jumpsIf: bool): void {
  if (!environment.isReachable) return;
  if (environment.junction) {
    branchAroundJunction(environment, value, label, likelihood, jumpsIf);
    return;
  }
  const condition = foldCondition(value);
  if (condition.isConstant) {
    if ((condition.immediate !== 0) === jumpsIf) label.jump(environment);
    return;
  }
  const node = environment.pinned(Op.Branch, Type.None, 1);
  node.setInput(0, condition);
  node.variant = likelihood as u8;
  const scope = environment.scope;
  label.addEdge(environment, successor(environment, jumpsIf ? Op.IfTrue : Op.IfFalse, node), scope.addChild());
  environment.enter(successor(environment, jumpsIf ? Op.IfFalse : Op.IfTrue, node), scope.addChild());
}

/** Leaves the junction's merge dead, and makes a new one of the edges that go on. */
function branchAroundJunction(
  environment: Environment,
  value: Node,
  label: Label,
  likelihood: Likelihood,
  jumpsIf: bool,
): void {
  const junction = environment.junction!;
  const onward = Label.create(environment, environment.stack.length, 0);
  environment.junction = null;
  for (let edge: Edge | null = junction.first; edge !== null; edge = edge.next) {
    environment.resume(edge, junction.hasLocals);
    const own = environment.stack.pop().resolved;
    const condition = value === junction.phi ? own : compareWithConstant(environment, Condition.Equal, own, 0);
    branch(environment, condition, label, likelihood, jumpsIf);
    onward.jump(environment);
  }
  onward.bind(environment);
}

/** The head of a block with one predecessor: a branch, a switch or, for a merge, another block. */
export function successor(environment: Environment, op: Op, source: Node): Node {
  const head = environment.graph.add(op, Type.None, 1);
  head.setInput(0, source);
  return head;
}

/** Code that breaks may leave; they join its fall-through. */
@unmanaged
export class BlockBuilder {
  exit: Label;

  static begin(environment: Environment, inputs: i32, outputs: i32): BlockBuilder {
    const block = allocateScaffolding<BlockBuilder>();
    block.exit = Label.create(environment, environment.stack.length - inputs, outputs);
    return block;
  }

  /** The body of a function, whose locals end with it. */
  static beginFunction(environment: Environment, outputs: i32): BlockBuilder {
    const block = allocateScaffolding<BlockBuilder>();
    block.exit = Label.createExit(environment, environment.stack.length, outputs);
    return block;
  }

  end(environment: Environment): void {
    this.exit.jump(environment);
    this.exit.bind(environment);
  }
}

@unmanaged
export class IfBuilder {
  exit: Label;
  /** Null once the else arm has begun. */
  private otherwise: Label | null;

  static begin(
    environment: Environment,
    condition: Node,
    likelihood: Likelihood,
    inputs: i32,
    outputs: i32,
  ): IfBuilder {
    const builder = allocateScaffolding<IfBuilder>();
    const stackHeight = environment.stack.length - inputs;
    const otherwise = Label.create(environment, stackHeight, inputs);
    builder.exit = Label.create(environment, stackHeight, outputs);
    builder.otherwise = otherwise;
    jumpUnless(environment, condition, otherwise, likelihood);
    return builder;
  }

  beginElse(environment: Environment): void {
    this.exit.jump(environment);
    this.otherwise!.bind(environment);
    this.otherwise = null;
  }

  end(environment: Environment): void {
    if (this.otherwise) this.beginElse(environment);
    this.exit.jump(environment);
    this.exit.bind(environment);
  }
}

/** Continues join at the end of the body, so a loop has one back edge. Falling off the body's end leaves the loop. */
@unmanaged
export class LoopBuilder {
  next: Label;
  exit: Label;
  /** Null if the loop is unreachable. Its effect phi and then its value phis have the ids that follow. */
  private header: Node | null;
  private assigned: Slice<i32>;
  private marking: MarkedLoop | null;
  /** Set for verifying: the locals in front of the header. */
  private entryLocals: Page | null;

  /** `assigned` lists the locals that the body may set: only they get phis. */
  static begin(
    environment: Environment,
    assigned: Slice<i32>,
    inputs: i32,
    outputs: i32,
    marksExits: bool = false,
  ): LoopBuilder {
    const loop = LoopBuilder.create(environment, inputs, outputs);
    loop.beginBody(environment, assigned, inputs, marksExits);
    return loop;
  }

  /** `beginBody` follows. */
  static create(environment: Environment, inputs: i32, outputs: i32): LoopBuilder {
    const loop = allocateScaffolding<LoopBuilder>();
    loop.exit = Label.create(environment, environment.stack.length - inputs, outputs);
    return loop;
  }

  /** Whether it is continued but was never entered at its header, as happens around an OSR entry. */
  get lacksHeader(): bool {
    return !this.header && this.next.edgeCount > 0;
  }

  /** Ends the body of a loop that lacks its header, and goes on with its continues. `beginBody` follows. */
  rewind(environment: Environment): void {
    this.exit.jump(environment);
    this.next.bind(environment);
  }

  /** Makes the header, and a new `next`. */
  beginBody(environment: Environment, assigned: Slice<i32>, inputs: i32, marksExits: bool): void {
    this.assigned = assigned;
    if (environment.isReachable) this.open(environment, inputs, marksExits);
    this.next = Label.create(environment, environment.stack.length - inputs, inputs);
  }

  end(environment: Environment): void {
    this.exit.jump(environment);
    this.next.bind(environment);
    const header = this.header;
    const marking = this.marking;
    if (marking) {
      environment.loop = null;
      if (environment.isReachable) marking.close(environment.graph);
      else marking.unmark();
    }
    if (header) {
      if (environment.isReachable) this.close(environment, header);
      else this.dissolve(environment, header);
    }
    environment.isReachable = false;
    this.exit.bind(environment);
  }

  private open(environment: Environment, inputs: i32, marksExits: bool): void {
    const stack = environment.stack;
    const assigned = this.assigned;
    const header = environment.graph.add(Op.Loop, Type.None, 2);
    header.setInput(0, environment.control);
    this.header = header;
    if (environment.verifies) this.entryLocals = environment.locals.snapshot();
    environment.phiBudget.spend(2 * (assigned.length + inputs));
    // Only innermost loops are copied.
    if (environment.loop) environment.loop!.unmark();
    this.marking = marksExits ? MarkedLoop.create(header, environment.scope, assigned) : null;
    environment.loop = this.marking;
    environment.enter(header, environment.scope.addChild());
    environment.effect = openPhi(environment, Op.EffectPhi, Type.None, environment.effect);
    for (let i = 0; i < assigned.length; i++) {
      const entry = environment.locals.get(assigned[i]);
      environment.locals.set(assigned[i], openPhi(environment, Op.Phi, entry.type, entry));
    }
    for (let i = stack.length - inputs; i < stack.length; i++) {
      stack[i] = openPhi(environment, Op.Phi, stack[i].type, stack[i]);
    }
  }

  private close(environment: Environment, header: Node): void {
    const nodes = environment.graph.nodes;
    const effectPhi = nodes[header.id + 1];
    let id = effectPhi.id + 1;
    // A jump past the header can bring a block from in front of it here, but a back edge has to lead backwards.
    if (environment.control.id < header.id) {
      environment.enter(successor(environment, Op.Merge, environment.control), environment.scope.addChild());
    }
    header.setInput(1, environment.control);
    effectPhi.setInput(1, environment.effect);
    for (let i = 0; i < this.assigned.length; i++) closePhi(nodes[id++], environment.locals.get(this.assigned[i]));
    for (let i = 0; i < this.next.arity; i++) closePhi(nodes[id++], environment.stack[this.next.stackHeight + i]);
    environment.keepAlive(header, effectPhi);
    // Past the budget, merges are cut short and the graph is dropped.
    if (this.entryLocals && !environment.phiBudget.isSpent) this.checkUnlisted(environment.locals);
  }

  /** A local with no phi must be at the back edge what it was at the entry. */
  private checkUnlisted(locals: Locals): void {
    const entryLocals = this.entryLocals!;
    const atBackEdge = locals.snapshot();
    for (let i = 0; i < this.assigned.length; i++)
      locals.set(this.assigned[i], locals.getIn(entryLocals, this.assigned[i]));
    const changed = locals.firstDifference(entryLocals);
    locals.restore(atBackEdge);
    if (changed >= 0) fail(FailureKind.Internal, `a loop assigns local ${changed}, which has no phi`);
  }

  /** Nothing continues, so the header is a plain block. */
  private dissolve(environment: Environment, header: Node): void {
    header.become(Op.Merge, 1);
    const phiCount = 1 + this.assigned.length + this.next.arity;
    for (let i = 1; i <= phiCount; i++) {
      const phi = environment.graph.nodes[header.id + i];
      phi.replaceWith(phi.input(0));
    }
  }
}

function openPhi(environment: Environment, op: Op, type: Type, entry: Node): Node {
  const phi = environment.pinned(op, type, 2);
  phi.setInput(0, entry);
  return phi;
}

function closePhi(phi: Node, backValue: Node): void {
  const value = backValue.resolved;
  const entry = phi.input(0).resolved;
  if (value === phi || value === entry) phi.replaceWith(entry);
  else phi.setInput(1, value);
}
