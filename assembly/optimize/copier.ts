// Builds a graph anew through the builder, block by block, so that ids stay in order and whatever has become constant
// folds. Passes that restructure control say in a plan what is to differ. The copy has no loop exit markers.

import { jumpWhen, LoopBuilder } from "../ir/builder/control";
import { Environment } from "../ir/builder/environment";
import { addressOfExternal, bitsOfExternal, makeExternal, markRecord } from "../ir/builder/externals";
import { binary, choose, compare, foldCondition, unary } from "../ir/builder/fold";
import { deoptimizeIf, stateValues } from "../ir/builder/frame-state";
import { Label } from "../ir/builder/label";
import { allocateObject, asLoaded, loadField, storeField } from "../ir/builder/objects";
import { jumpByIndex } from "../ir/builder/switch";
import { Block, ControlFlow } from "../ir/flow/block";
import { causeOf, reasonOf } from "../ir/graph/frame-state";
import { Graph } from "../ir/graph/graph";
import { Node } from "../ir/graph/node";
import {
  BLOCK_END,
  BLOCK_HEAD,
  FLOATING,
  INTEGER_BINARY,
  INTEGER_UNARY,
  JOINS,
  ON_OBJECT,
  Op,
  SAME_BITS,
  UNPLACED,
} from "../ir/graph/operator";
import { allocatorOf, firstFieldOffset, numberOfRecord, packRecord } from "../ir/graph/record";
import { Type } from "../ir/graph/type";
import { allocate } from "../support/arena";
import { Slice, Vector } from "../support/vector";
import { Lineage, PEELED } from "./lineage";

const NO_NODE: Node | null = null;

/** How to copy a marked loop that has no loop inside. */
@unmanaged
export class LoopPlan {
  /** In order, from the header up to the exit markers. */
  body: Vector<Block>;
  /** One iteration goes in front of the loop. */
  peels: bool;
  /** How many iterations the loop's body becomes. */
  copies: i32;
}

@unmanaged
export class CopyPlan {
  /** By block index, for each block of a loop's body. */
  loops: Slice<LoopPlan | null>;
  /** By block index: the one successor that a fork takes. */
  outcomes: Slice<Block | null>;
  /**
   * For objects that are not to be allocated, by node id: one more than the local that stands for what an access reads or
   * writes, and 1 for the allocation itself.
   */
  fieldLocals: Slice<i32> | null;
  /**
   * Likewise for a tree's records, whose own number is that of their first field. The parts of frame states that hold
   * one have 1, and what calls its allocator has -1.
   */
  recordLocals: Slice<i32> | null;
  /** The types of those locals. */
  localTypes: Vector<Type>;
  /** Those of them that are written behind their object's allocation, and so may change in a loop. */
  changingLocals: Slice<i32>;

  static create(flow: ControlFlow): CopyPlan {
    const plan = allocate<CopyPlan>();
    plan.loops = Slice.create<LoopPlan | null>(flow.blocks.length);
    plan.outcomes = Slice.create<Block | null>(flow.blocks.length);
    plan.localTypes = Vector.create<Type>();
    plan.changingLocals = Slice.create<i32>(0);
    return plan;
  }
}

/** The flow is reducible. */
export function copyGraph(flow: ControlFlow, plan: CopyPlan): Graph {
  return allocate<Copier>().run(flow, plan);
}

@unmanaged
class Copier {
  private plan: CopyPlan;
  private environment: Environment;
  /** By old id: the latest copy, and the next node of the same list below. */
  private copies: Slice<Node | null>;
  private next: Slice<Node | null>;
  // By block index.
  private firstNodes: Slice<Node | null>;
  private firstPhis: Slice<Node | null>;
  /** Where jumps to the block go; for a loop's header, those along the back edge. */
  private labels: Slice<Label | null>;
  private loops: Slice<LoopBuilder | null>;
  /** Those of the last call. */
  private results: Slice<Node>;
  /** By old id of a record or of a part of a state: the check for which it has last been described. */
  private describedFor: Slice<Node | null>;

  run(flow: ControlFlow, plan: CopyPlan): Graph {
    const graph = flow.graph;
    const blocks = flow.blocks;
    this.plan = plan;
    this.environment = Environment.create(graph.signature, plan.localTypes.length, graph.nodes.length);
    for (let i = 0; i < plan.localTypes.length; i++)
      this.environment.locals.set(i, this.environment.constant(plan.localTypes[i], 0));
    this.environment.graph.inherit(graph);
    this.copies = Slice.create<Node | null>(graph.nodes.length);
    this.labels = Slice.create<Label | null>(blocks.length);
    this.loops = Slice.create<LoopBuilder | null>(blocks.length);
    if (plan.recordLocals) {
      this.describedFor = Slice.create<Node | null>(graph.nodes.length);
      this.environment.graph.unmadeRecordCount += plan.localTypes.length;
    }
    this.listNodes(flow);
    this.copyContent(blocks[0]);
    for (let i = 1; i < blocks.length; i++) {
      const loop = plan.loops[i];
      if (!loop) this.copyBlock(blocks[i]);
      else if (loop.body[0] === blocks[i]) this.copyLoop(loop);
    }
    return this.environment.finish();
  }

  private listNodes(flow: ControlFlow): void {
    const nodes = flow.graph.nodes;
    this.next = Slice.create<Node | null>(nodes.length);
    this.firstNodes = Slice.create<Node | null>(flow.blocks.length);
    this.firstPhis = Slice.create<Node | null>(flow.blocks.length);
    for (let id = nodes.length - 1; id > 0; id--) {
      const node = nodes[id];
      const isEffectJoin = node.is(JOINS) && node.type === Type.None;
      if (!node.control || node.is(BLOCK_HEAD | BLOCK_END) || isEffectJoin || node.op === Op.KeepAlive) continue;
      const lists = node.is(JOINS) ? this.firstPhis : this.firstNodes;
      this.next[id] = lists[flow.blockOf[id].index];
      lists[flow.blockOf[id].index] = node;
    }
  }

  private copyBlock(block: Block): void {
    this.bind(block);
    if (block.head.op === Op.Loop) this.loops[block.index] = this.beginLoop(block);
    this.copyContent(block);
    // A loop's one back edge ends it.
    const loop = !block.end ? this.loops[block.successors[0].index] : null;
    if (loop) loop.end(this.environment);
  }

  private copyLoop(plan: LoopPlan): void {
    const header = plan.body[0];
    this.bind(header);
    if (plan.peels) {
      this.copyIteration(plan, PEELED);
      this.bind(header);
    }
    const loop = this.beginLoop(header);
    for (let i = 1; i < plan.copies; i++) {
      this.labels[header.index] = null;
      this.copyIteration(plan, i - 1);
      this.bind(header);
    }
    this.labels[header.index] = loop.next;
    this.copyIteration(plan, plan.copies - 1);
    loop.end(this.environment);
  }

  private copyIteration(plan: LoopPlan, iteration: i32): void {
    const lineage = Lineage.current;
    // The loop's own header is no repetition, and nor is the merge in front of a peeled iteration.
    if (lineage && iteration <= 0) lineage.attribute(plan.body[0].head, this.environment.graph);
    if (lineage) lineage.iteration = iteration;
    this.copyContent(plan.body[0]);
    for (let i = 1; i < plan.body.length; i++) this.copyBlock(plan.body[i]);
    if (lineage) lineage.iteration = 0;
  }

  /** The values for the header's phis are on the stack. */
  private beginLoop(header: Block): LoopBuilder {
    const environment = this.environment;
    const loop = LoopBuilder.begin(environment, this.plan.changingLocals, environment.stack.length, 0);
    this.labels[header.index] = loop.next;
    return loop;
  }

  /** Merges the jumps to the block so far, and leaves the values for its phis on the stack. */
  private bind(block: Block): void {
    this.labelOf(block).bind(this.environment);
    this.labels[block.index] = null;
  }

  private labelOf(block: Block): Label {
    if (!this.labels[block.index]) {
      let arity = 0;
      for (let phi = this.firstPhis[block.index]; phi !== null; phi = this.next[phi!.id]) arity++;
      this.labels[block.index] = Label.create(this.environment, 0, arity);
    }
    return this.labels[block.index]!;
  }

  private copyContent(block: Block): void {
    const environment = this.environment;
    const stack = environment.stack;
    let slot = 0;
    for (let phi = this.firstPhis[block.index]; phi !== null; phi = this.next[phi!.id])
      this.copies[phi.id] = stack[slot++];
    stack.length = 0;
    const lineage = Lineage.current;
    if (lineage) this.noteHead(lineage, block);
    let node = this.firstNodes[block.index];
    for (; node !== null && environment.isReachable; node = this.next[node!.id]) {
      environment.graph.origin = node.origin;
      if (node.is(ON_OBJECT)) this.copies[node.id] = this.copyFieldAccess(node);
      else if (this.belongsToRecord(node)) this.copies[node.id] = this.replaceInRecord(node);
      else this.copies[node.id] = node.is(FLOATING) ? this.copyFloating(node) : this.copyPinned(node);
      if (lineage) lineage.attribute(node, environment.graph);
    }
    if (environment.isReachable) this.copyEnd(block);
    if (lineage) lineage.attribute(block.end ? block.end! : block.head, environment.graph);
  }

  private noteHead(lineage: Lineage, block: Block): void {
    lineage.attribute(block.head, this.environment.graph);
    for (let phi = this.firstPhis[block.index]; phi !== null; phi = this.next[phi!.id]) {
      if (this.environment.isReachable) lineage.pair(phi, this.copies[phi.id]!);
    }
  }

  private copyEnd(block: Block): void {
    const environment = this.environment;
    const successors = block.successors;
    const end = block.end;
    if (!end) {
      for (let phi = this.firstPhis[successors[0].index]; phi !== null; phi = this.next[phi!.id]) {
        environment.stack.push(this.copyOf(phi.input(block.phiIndex)));
      }
      this.labelOf(successors[0]).jump(environment);
      return;
    }
    environment.graph.origin = end.origin;
    const outcome = this.plan.outcomes[block.index];
    if (outcome) {
      this.labelOf(outcome).jump(environment);
    } else if (end.op === Op.Branch) {
      jumpWhen(environment, this.copyOf(end.left), this.labelOf(successors[0]), end.likelihood);
      this.labelOf(successors[1]).jump(environment);
    } else if (end.op === Op.Switch) {
      const table = end.table;
      const cases = Slice.create<Label>(table.targets.length);
      for (let i = 0; i < cases.length; i++) cases[i] = this.labelOf(successors[table.targets[i]]);
      jumpByIndex(
        environment,
        this.copyOf(end.left),
        cases,
        this.labelOf(successors[table.defaultTarget]),
        table.weights,
      );
    } else if (end.op === Op.Trap) {
      environment.trap(end.trap);
    } else if (end.op === Op.Return) {
      this.pushInputs(end);
      environment.return();
    } else {
      this.copyCall(end);
    }
  }

  private copyFloating(node: Node): Node {
    const environment = this.environment;
    const op = node.op;
    const a = this.inputCopy(node, 0);
    const b = this.inputCopy(node, 1);
    if (node.is(INTEGER_BINARY)) return binary(environment, op, a!, b!);
    if (node.is(INTEGER_UNARY | SAME_BITS)) return unary(environment, op, node.type, a!);
    if (op === Op.ExternalBits) return bitsOfExternal(environment, a!);
    if (op === Op.Compare) return compare(environment, node.condition, a!, b!);
    if (op === Op.Select) return choose(environment, a!, b!, this.copyOf(node.input(2)));
    return environment.floating(op, node.type, node.variant, node.immediate, a, b, this.inputCopy(node, 2));
  }

  private copyFieldAccess(node: Node): Node | null {
    const environment = this.environment;
    const locals = this.plan.fieldLocals;
    const local = locals ? locals[node.id] - 1 : -1;
    if (local >= 0 && node.op !== Op.StoreField)
      return asLoaded(environment, environment.locals.get(local).resolved, node.access);
    if (local >= 0) {
      environment.locals.set(local, this.copyOf(node.lastInput));
      return null;
    }
    const base = this.copyOf(node.left);
    const object = this.copyOf(node.object);
    const element = node.elementOffset ? this.copyOf(node.elementOffset!) : null;
    if (node.op !== Op.StoreField)
      return loadField(environment, node.op, node.type, node.access, base, object, element, node.immediate);
    storeField(environment, node.variant, base, object, element, node.immediate, this.copyOf(node.lastInput));
    return null;
  }

  @inline
  private belongsToRecord(node: Node): bool {
    const locals = this.plan.recordLocals;
    return locals !== null && locals[node.id] !== 0;
  }

  private replaceInRecord(node: Node): Node | null {
    const environment = this.environment;
    const local = this.plan.recordLocals![node.id] - 1;
    if (node.op === Op.Load && local >= 0) return environment.locals.get(local).resolved;
    if (node.op === Op.Store) environment.locals.set(local, this.copyOf(node.lastInput));
    if (node.isCall) {
      // The allocator has not failed, and its result has no use.
      this.results = Slice.create<Node>(2);
      this.results[0] = environment.constant(Type.I32, 0);
    }
    return null;
  }

  /** Stores are not undone, so a state has a record's fields as they are at the check, and not at its checkpoint. */
  private copyState(state: Node, check: Node): Node {
    if (!this.belongsToRecord(state) || (!state.isState && state.op !== Op.Record)) return this.copyOf(state);
    if (this.describedFor[state.id] === check) return this.copies[state.id]!;
    const a = state.isState ? this.copyState(state.left, check) : this.copyFields(state);
    const b = state.inputCount > 1 ? this.copyState(state.right, check) : NO_NODE;
    const c = state.inputCount > 2 ? this.copyState(state.lastInput, check) : NO_NODE;
    const number = this.environment.graph.unmadeRecordCount - this.plan.recordLocals![state.id];
    const detail = state.isState ? state.immediate : packRecord(allocatorOf(state), firstFieldOffset(state), number);
    this.describedFor[state.id] = check;
    this.copies[state.id] = this.environment.floating(
      state.isState ? state.op : Op.UnmadeRecord,
      state.type,
      0,
      detail,
      a,
      b,
      c,
    );
    return this.copies[state.id]!;
  }

  private copyFields(record: Node): Node {
    const first = this.plan.recordLocals![record.id] - 1;
    const fields = Vector.create<Node | null>();
    for (let i = 0; i < numberOfRecord(record); i++) fields.push(this.environment.locals.get(first + i));
    return stateValues(this.environment, fields);
  }

  private copyPinned(node: Node): Node | null {
    const environment = this.environment;
    switch (node.op) {
      case Op.Parameter:
        return environment.parameter(node.index);
      case Op.Projection:
        return this.results[node.index];
      case Op.Threw:
        return environment.threw();
      case Op.ExternalAddress:
        return addressOfExternal(environment, this.copyOf(node.left));
      case Op.MakeExternal:
        return makeExternal(environment, this.copyOf(node.left));
      case Op.Record:
        return markRecord(environment, this.copyOf(node.left), node.immediate);
      case Op.Call:
      case Op.CallIndirect:
        return this.copyCall(node);
      case Op.Allocate: {
        const locals = this.plan.fieldLocals;
        return locals && locals[node.id] !== 0 ? null : allocateObject(environment, this.copyOf(node.left), node.index);
      }
      case Op.Fence:
        environment.fence();
        return null;
      case Op.TrapIf:
        environment.trapIf(foldCondition(this.copyOf(node.left)), node.trap);
        return null;
      case Op.Guard:
        deoptimizeIf(
          environment,
          this.copyOf(node.left),
          this.copyState(node.right, node),
          causeOf(node),
          reasonOf(node),
        );
        return null;
      default: {
        const a = this.copyOf(node.left);
        const b = this.inputCopy(node, 1);
        const c = node.inputCount > 2 ? this.copyState(node.lastInput, node) : NO_NODE;
        return environment.effectful(node.op, node.type, node.variant, node.immediate, a, b, c);
      }
    }
  }

  private copyCall(node: Node): Node | null {
    const environment = this.environment;
    const stack = environment.stack;
    this.pushInputs(node);
    if (node.op === Op.Call || node.op === Op.TailCall)
      environment.call(node.signature, node.symbol, node.is(BLOCK_END));
    else environment.callIndirect(node.signature, stack.pop(), node.is(BLOCK_END));
    if (node.type !== Type.None) return stack.pop();
    this.results = Slice.create<Node>(stack.length);
    for (let i = stack.length - 1; i >= 0; i--) this.results[i] = stack.pop();
    return null;
  }

  private pushInputs(node: Node): void {
    for (let i = 0; i < node.inputCount; i++) this.environment.stack.push(this.copyOf(node.input(i)));
  }

  @inline
  private inputCopy(node: Node, index: i32): Node | null {
    return index < node.inputCount ? this.copyOf(node.input(index)) : null;
  }

  private copyOf(node: Node): Node {
    if (!this.copies[node.id] && node.is(UNPLACED)) {
      this.copies[node.id] = this.environment.unplaced(node.op, node.type, node.immediate);
    }
    return this.copies[node.id]!.resolved;
  }
}
