// The state of SSA construction at one point of the source: the nodes that the locals and the operand stack hold, and
// the current control and effect. Front ends build every node through it. While it is unreachable it builds nothing,
// and hands out a placeholder for each value.

import { SymbolId } from "../../model/abi/symbol";
import { Trap } from "../../model/abi/trap";
import { allocate, allocateScaffolding, dropScaffolding } from "../../support/arena";
import { TreePath } from "../../support/tree-path";
import { Slice, Vector } from "../../support/vector";
import { Graph } from "../graph/graph";
import { Node } from "../graph/node";
import { BLOCK_END, hasProperty, Op } from "../graph/operator";
import { Access, ALIAS_CLASS_SHIFT, AliasClass, normalize, Signature, Type } from "../graph/type";
import { Edge, Junction } from "./edge";
import { Locals } from "./locals";
import { MarkedLoop } from "./marked-loop";
import { PhiBudget } from "./phi-budget";
import { ValueNumbering } from "./value-numbering";

const FRAME_ALIGNMENT: i32 = 16;

/** @inline What of an address can go into the offset, so that alias analysis sees the fields of one record as such. */
function addendOf(address: Node, offset: u32): i64 {
  if (address.op !== Op.Add || !address.right.isConstant) return 0;
  const addend = address.right.immediate;
  if (addend < 0) return address.left.op === Op.MemoryBehind && addend >= -address.left.immediate ? addend : 0;
  return addend <= (i32.MAX_VALUE as i64) - offset ? addend : 0;
}

@unmanaged
export class Environment {
  graph: Graph;
  locals: Locals;
  stack: Vector<Node>;
  effect: Node;
  isReachable: bool;
  /** Whether the front end's own analyses are checked as the graph is built. */
  verifies: bool;
  /** Stands for every value in unreachable code. It is not part of the graph. */
  placeholder: Node;
  /** The open loop whose exits are to be marked. No other loop has begun inside it. */
  loop: MarkedLoop | null;
  phiBudget: PhiBudget;
  /** Set between a merge and the branch that is to go around it. */
  junction: Junction | null;
  private numbering: ValueNumbering;
  /** The future inputs of the end node. */
  private exits: Vector<Node>;

  static create(signature: Signature, localCount: i32, expectedNodes: i32): Environment {
    const environment = allocate<Environment>();
    const graph = Graph.create(signature, expectedNodes);
    environment.graph = graph;
    environment.locals = Locals.create(localCount);
    environment.stack = Vector.create<Node>();
    environment.placeholder = Node.create(Op.Parameter, Type.I32, 0);
    environment.numbering = ValueNumbering.create(graph, expectedNodes);
    environment.phiBudget = PhiBudget.unlimited();
    environment.exits = Vector.create<Node>();
    environment.effect = graph.add(Op.Start, Type.None, 0);
    environment.enter(graph.start, TreePath.root());
    return environment;
  }

  /** The head of the current block. */
  @inline
  get control(): Node {
    return this.numbering.control;
  }

  /** The current block's place in the dominator tree. */
  @inline
  get scope(): TreePath {
    return this.numbering.scope;
  }

  /** Goes on in the block that `head` starts. */
  enter(head: Node, scope: TreePath): void {
    this.numbering.control = head;
    this.numbering.scope = scope;
    this.numbering.beginStretch();
    this.isReachable = true;
  }

  /** Goes on where a jump left off, and pushes what it carries. */
  resume(edge: Edge, hasLocals: bool): void {
    this.enter(edge.control, edge.scope);
    this.effect = edge.effect;
    if (hasLocals) this.locals.restore(edge.locals);
    const values = edge.values;
    for (let i = 0; values !== null && i < values.length; i++) this.stack.push(values[i]);
  }

  /** Adds a node that is tied to the current block. */
  @inline
  pinned(op: Op, type: Type, inputCount: i32): Node {
    const node = this.graph.add(op, type, inputCount);
    node.control = this.control;
    return node;
  }

  /** Parameters are asked for before anything else is built. */
  parameter(index: i32): Node {
    const node = this.pinned(Op.Parameter, this.graph.signature.parameters[index], 0);
    node.immediate = index;
    return node;
  }

  constant(type: Type, bits: i64): Node {
    return this.unplaced(Op.Constant, type, normalize(type, bits));
  }

  @inline
  unplaced(op: Op, type: Type, immediate: i64): Node {
    return this.isReachable ? this.numbering.unplaced(op, type, immediate) : this.placeholder;
  }

  /** A floating node, value-numbered but not folded. */
  @inline
  floating(op: Op, type: Type, variant: i32, immediate: i64, a: Node | null, b: Node | null, c: Node | null): Node {
    return this.isReachable ? this.numbering.floating(op, type, variant, immediate, a, b, c) : this.placeholder;
  }

  symbolAddress(symbol: SymbolId): Node {
    return this.floating(Op.SymbolAddress, Type.I64, 0, symbol, null, null, null);
  }

  /** Sets aside bytes in the frame and gives their address. */
  reserveFrameBytes(bytes: i32): Node {
    const offset = this.graph.frameBytes;
    this.graph.frameBytes += (bytes + FRAME_ALIGNMENT - 1) & -FRAME_ALIGNMENT;
    return this.frameAddress(offset);
  }

  frameAddress(offset: i32): Node {
    return this.floating(Op.FrameAddress, Type.I64, 0, offset, null, null, null);
  }

  loadImmutable(type: Type, address: Node, offset: u32): Node {
    const addend = addendOf(address, offset);
    return this.floating(
      Op.LoadImmutable,
      type,
      Access.Whole,
      (offset as i64) + addend,
      addend ? address.left : address,
      null,
      null,
    );
  }

  load(type: Type, access: Access, address: Node, offset: u32, aliasClass: AliasClass = AliasClass.Unknown): Node {
    return this.access(Op.Load, type, access | (aliasClass << ALIAS_CLASS_SHIFT), address, offset, null);
  }

  store(access: Access, address: Node, offset: u32, value: Node, aliasClass: AliasClass = AliasClass.Unknown): void {
    this.access(Op.Store, Type.None, access | (aliasClass << ALIAS_CLASS_SHIFT), address, offset, value);
  }

  loadMemory(type: Type, access: Access, base: Node, index: Node, offset: u32): Node {
    return this.effectful(Op.LoadMemory, type, access, offset, base, index, null);
  }

  storeMemory(access: Access, base: Node, index: Node, offset: u32, value: Node): void {
    this.effectful(Op.StoreMemory, Type.None, access, offset, base, index, value);
  }

  /** Any atomic access. */
  atomic(op: Op, type: Type, access: Access, address: Node, a: Node | null = null, b: Node | null = null): Node {
    return this.effectful(op, type, access, 0, address, a, b);
  }

  fence(): void {
    if (this.isReachable) this.chain(Op.Fence, Type.None, 0);
  }

  /** Appends a node with up to three inputs to the chain of effects. */
  effectful(op: Op, type: Type, variant: i32, immediate: i64, a: Node, b: Node | null, c: Node | null): Node {
    if (!this.isReachable) return this.placeholder;
    const node = this.chain(op, type, c ? 3 : b ? 2 : 1);
    node.variant = variant as u8;
    node.immediate = immediate;
    node.setInput(0, a);
    if (b) node.setInput(1, b);
    if (c) node.setInput(2, c);
    return node;
  }

  /** Replaces the arguments on top of the stack with the results, which after a tail call are placeholders. */
  call(signature: Signature, symbol: SymbolId, isTail: bool = false): void {
    this.buildCall(isTail ? Op.TailCall : Op.Call, signature, symbol, signature.parameters.length);
  }

  callIndirect(signature: Signature, code: Node, isTail: bool = false): void {
    this.stack.push(code);
    this.buildCall(isTail ? Op.TailCallIndirect : Op.CallIndirect, signature, 0, signature.parameters.length + 1);
  }

  /** Whether the call just built ended in an exception. */
  threw(): Node {
    const node = this.pinned(Op.Threw, Type.I32, 1);
    node.setInput(0, this.effect);
    return node;
  }

  /** Slides a value in under the top `depth` values of the stack. */
  insertBelow(depth: i32, value: Node): void {
    const stack = this.stack;
    stack.push(value);
    for (let i = stack.length - 1; i > stack.length - 1 - depth; i--) stack[i] = stack[i - 1];
    stack[stack.length - 1 - depth] = value;
  }

  trapIf(condition: Node, trap: Trap): void {
    if (!condition.isConstant) this.effectful(Op.TrapIf, Type.None, trap, 0, condition, null, null);
    else if (condition.immediate !== 0) this.trap(trap);
  }

  trap(trap: Trap): void {
    if (this.isReachable) this.exit(Op.Trap, 0).variant = trap as u8;
  }

  /** Returns the values on top of the stack, and leaves them there. */
  return(): void {
    if (!this.isReachable) return;
    const results = Slice.create<Node>(this.graph.signature.results.length);
    for (let i = 0; i < results.length; i++) results[i] = this.stack[this.stack.length - results.length + i];
    const edge = this.leave(this.control, this.scope, results, null, false);
    const node = this.exit(Op.Return, results.length);
    node.control = edge.control;
    node.effect = edge.effect;
    for (let i = 0; i < results.length; i++) node.setInput(i, results[i]);
  }

  /** The state on a way from the block that `control` starts to a place inside `target`, or outside all loops. */
  leave(control: Node, scope: TreePath, values: Slice<Node> | null, target: MarkedLoop | null, hasLocals: bool): Edge {
    const edge = allocateScaffolding<Edge>();
    const locals = this.locals;
    const inside = locals.snapshot();
    edge.control = control;
    edge.scope = scope;
    edge.effect = this.effect;
    edge.values = values;
    edge.locals = inside;
    if (!this.loop || this.loop === target) return edge;
    this.loop!.markExit(this.graph, edge, hasLocals ? locals : null);
    edge.locals = locals.snapshot();
    locals.restore(inside);
    return edge;
  }

  keepAlive(loop: Node, effect: Node): void {
    const node = this.graph.add(Op.KeepAlive, Type.None, 0);
    node.control = loop;
    node.effect = effect;
    this.exits.push(node);
  }

  /** Closes the graph, once every path has ended. Labels, locals and control builders are gone afterwards. */
  finish(): Graph {
    assert(!this.isReachable);
    const end = this.graph.add(Op.End, Type.None, this.exits.length);
    for (let i = 0; i < end.inputCount; i++) end.setInput(i, this.exits[i]);
    dropScaffolding();
    return this.graph;
  }

  private access(op: Op, type: Type, variant: i32, address: Node, offset: u32, value: Node | null): Node {
    const addend = addendOf(address, offset);
    return this.effectful(op, type, variant, (offset as i64) + addend, addend ? address.left : address, value, null);
  }

  private buildCall(op: Op, signature: Signature, symbol: SymbolId, inputCount: i32): void {
    const results = signature.results;
    const stack = this.stack;
    if (this.isReachable && hasProperty(op, BLOCK_END)) {
      const exit = this.exit(op, inputCount);
      exit.setCallee(signature, symbol);
      this.copyInputs(exit);
    }
    if (!this.isReachable) {
      stack.length -= inputCount;
      for (let i = 0; i < results.length; i++) stack.push(this.placeholder);
      return;
    }
    const call = this.chain(op, results.length === 1 ? results[0] : Type.None, inputCount);
    call.setCallee(signature, symbol);
    this.copyInputs(call);
    stack.length -= inputCount;
    this.numbering.beginStretch();
    if (results.length === 1) {
      stack.push(call);
      return;
    }
    for (let i = 0; i < results.length; i++) {
      const projection = this.pinned(Op.Projection, results[i], 1);
      projection.setInput(0, call);
      projection.immediate = i;
      stack.push(projection);
    }
  }

  private exit(op: Op, inputCount: i32): Node {
    const node = this.pinned(op, Type.None, inputCount);
    node.effect = this.effect;
    this.exits.push(node);
    this.isReachable = false;
    return node;
  }

  /** Appends a node, whose inputs the caller then sets, to the chain of effects. */
  @inline
  chain(op: Op, type: Type, inputCount: i32): Node {
    const node = this.pinned(op, type, inputCount);
    node.effect = this.effect;
    this.effect = node;
    return node;
  }

  private copyInputs(node: Node): void {
    const first = this.stack.length - node.inputCount;
    for (let i = 0; i < node.inputCount; i++) node.setInput(i, this.stack[first + i]);
  }
}
