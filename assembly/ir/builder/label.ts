// A point that control flows to. Jumps record their state here, and binding the label merges them all at once, so a
// merge and its phis are made at their final size, and a phi only where values differ.

import { allocateScaffolding } from "../../support/arena";
import { TreePath } from "../../support/tree-path";
import { Slice } from "../../support/vector";
import { Node } from "../graph/node";
import { Op } from "../graph/operator";
import { Type } from "../graph/type";
import { Edge, Junction } from "./edge";
import { Environment } from "./environment";
import { PAGE_BITS, PAGE_SLOTS, Page } from "./locals";
import { MarkedLoop } from "./marked-loop";

/** Threaded edges may end at a merge that is tested in turn, and so on. Many would make that quadratic. */
const MOST_THREADED_EDGES: i32 = 8;

@unmanaged
export class Label {
  /** The stack below this height is the same at every jump. */
  stackHeight: i32;
  /** How many values from the top of the stack a jump carries. */
  arity: i32;
  edgeCount: i32;
  /** Scratch for the switch builder: one more than this label's number among a switch's successors. */
  successorNumber: i32;
  /** The innermost marked loop around it. */
  private loop: MarkedLoop | null;
  private dropsLocals: bool;
  private first: Edge | null;
  private last: Edge | null;

  static create(environment: Environment, stackHeight: i32, arity: i32): Label {
    const label = allocateScaffolding<Label>();
    label.loop = environment.loop;
    label.stackHeight = stackHeight;
    label.arity = arity;
    return label;
  }

  /** For a way out of a function, inlined or not: it takes no locals along, and binding it leaves them alone. */
  static createExit(environment: Environment, stackHeight: i32, arity: i32): Label {
    const label = Label.create(environment, stackHeight, arity);
    label.dropsLocals = true;
    return label;
  }

  /** Ends the current block with a jump here. */
  jump(environment: Environment): void {
    if (environment.isReachable) this.addEdge(environment, environment.control, environment.scope);
    environment.isReachable = false;
  }

  /** Records a jump from the block that `control` starts, with the environment's values. */
  addEdge(environment: Environment, control: Node, scope: TreePath): void {
    const stack = environment.stack;
    environment.phiBudget.spend(this.arity);
    const values = this.arity > 0 ? Slice.create<Node>(this.arity) : null;
    for (let i = 0; i < this.arity; i++) values![i] = stack[stack.length - this.arity + i];
    const edge = environment.leave(control, scope, values, this.loop, !this.dropsLocals);
    const last = this.last;
    if (last) last.next = edge;
    else this.first = edge;
    this.last = edge;
    this.edgeCount++;
  }

  /** Makes the environment the merge of all jumps here. With none, it stays unreachable. */
  bind(environment: Environment): void {
    assert(!environment.isReachable);
    const stack = environment.stack;
    const edge = this.first;
    stack.length = this.stackHeight;
    if (!edge) {
      for (let i = 0; i < this.arity; i++) stack.push(environment.placeholder);
    } else if (this.edgeCount === 1) {
      environment.resume(edge, !this.dropsLocals);
    } else {
      this.merge(environment);
    }
  }

  /** The label has just been bound. Nothing may come next but a branch on its one value, or on that being zero. */
  expectTest(environment: Environment): void {
    const phi = environment.stack.last;
    if (this.edgeCount < 2 || this.edgeCount > MOST_THREADED_EDGES) return;
    if (phi.op !== Op.Phi || phi.type !== Type.I32 || phi.control !== environment.control) return;
    let edge = this.first;
    while (edge !== null && !edge.values![0].isConstant && edge.values![0].op !== Op.Compare) edge = edge.next;
    if (!edge) return;
    const junction = allocateScaffolding<Junction>();
    junction.phi = phi;
    junction.first = this.first!;
    junction.hasLocals = !this.dropsLocals;
    environment.junction = junction;
  }

  private merge(environment: Environment): void {
    const count = this.edgeCount;
    const merge = environment.graph.add(Op.Merge, Type.None, count);
    const inputs = Slice.create<Node>(count);
    const pages = Slice.create<Page>(count);
    let dominator = this.first!.scope;
    for (let i = 0, edge = this.first; i < count; i++, edge = edge!.next) {
      merge.setInput(i, edge!.control);
      inputs[i] = edge!.effect;
      pages[i] = edge!.locals;
      dominator = dominator.commonAncestor(edge!.scope);
    }
    environment.enter(merge, dominator.addChild());
    environment.effect = join(environment, Op.EffectPhi, inputs);
    if (!this.dropsLocals)
      environment.locals.restore(mergePages(environment, pages, environment.locals.rootShift, inputs));
    for (let slot = 0; slot < this.arity; slot++) {
      for (let i = 0, edge = this.first; i < count; i++, edge = edge!.next) inputs[i] = edge!.values![slot];
      environment.stack.push(join(environment, Op.Phi, inputs));
    }
  }
}

/** The one node that all inputs are, or else a phi of them in the current block. */
function join(environment: Environment, op: Op, inputs: Slice<Node>): Node {
  const first = inputs[0].resolved;
  let same = 1;
  while (same < inputs.length && inputs[same].resolved === first) same++;
  if (same === inputs.length) return first;
  const phi = environment.pinned(op, op === Op.Phi ? first.type : Type.None, inputs.length);
  for (let i = 0; i < inputs.length; i++) phi.setInput(i, inputs[i]);
  return phi;
}

/** Merges the pages that each edge has at one place in the tree of locals. `inputs` is scratch. */
function mergePages(environment: Environment, pages: Slice<Page>, shift: i32, inputs: Slice<Node>): Page {
  const first = pages[0];
  let differing = differingSlots(pages);
  if (differing === 0 || !environment.phiBudget.spend(pages.length * (shift > 0 ? 1 : popcnt(differing)))) return first;
  const merged = environment.locals.writable(first);
  const children = shift > 0 ? Slice.create<Page>(pages.length) : pages;
  for (; differing !== 0; differing &= differing - 1) {
    const slot = ctz(differing);
    if (shift > 0) {
      for (let i = 0; i < pages.length; i++) children[i] = pages[i].get<Page>(slot);
      merged.set<Page>(slot, mergePages(environment, children, shift - PAGE_BITS, inputs));
    } else {
      for (let i = 0; i < pages.length; i++) inputs[i] = pages[i].get<Node>(slot);
      merged.set<Node>(slot, join(environment, Op.Phi, inputs));
    }
  }
  return merged;
}

/** A bit for each slot in which the pages are not all alike. */
function differingSlots(pages: Slice<Page>): i32 {
  let differing = 0;
  for (let i = 1; i < pages.length; i++) {
    const page = pages[i];
    const previous = pages[i - 1];
    if (page === previous) continue;
    for (let slot = 0; slot < PAGE_SLOTS; slot++) {
      differing |= i32(page.get<usize>(slot) !== previous.get<usize>(slot)) << slot;
    }
  }
  return differing;
}
