// A node of the graph: one record in the arena, with its inputs right behind it.

import { SymbolId } from "../../model/abi/symbol";
import { Trap } from "../../model/abi/trap";
import { allocate } from "../../support/arena";
import { Slice } from "../../support/vector";
import { Condition } from "./condition";
import { hasProperty, Likelihood, Op, STATE } from "./operator";
import { Access, ALIAS_CLASS_SHIFT, AliasClass, bitWidth, Signature, Type } from "./type";

export type NodeId = i32;

/**
 * Where a node came from: a byte offset in the function's source. The source of each inlined function is numbered on
 * from the end of the last, so that one number gives both the inlining and the offset.
 */
export type Origin = i32;

/** Maps a switch's value to one of its successors, which `Case` nodes name by number. */
@unmanaged
export class SwitchTable {
  targets: Slice<i32>;
  /** The successor for values past the end of `targets`. */
  defaultTarget: i32;
  successorCount: i32;
  /** From a profile: how often each of `targets` was taken, and last the default. */
  weights: Slice<f32> | null;
}

@unmanaged
export class Node {
  private opCode: u16;
  private typeCode: u8;
  /** `variant` and `immediate` mean what the operator's `Detail` says. */
  variant: u8;
  inputCount: i32;
  immediate: i64;
  id: NodeId;
  origin: Origin;
  /** The head of a block. A pinned node is tied to it; for a floating node it is where the front end computed it. */
  control: Node | null;
  /** The effect that comes before. */
  effect: Node | null;
  /** How many inputs of live nodes this is, effect phis aside. Set when dead code is removed. */
  useCount: i32;

  @inline
  static create(op: Op, type: Type, inputCount: i32): Node {
    const node = allocate<Node>(inputCount * sizeof<Node>());
    node.opCode = op as u16;
    node.typeCode = type as u8;
    node.inputCount = inputCount;
    return node;
  }

  @inline
  get op(): Op {
    return this.opCode as Op;
  }

  @inline
  get type(): Type {
    return this.typeCode as Type;
  }

  @inline
  is(properties: u32): bool {
    return hasProperty(this.op, properties);
  }

  @inline
  input(index: i32): Node {
    if (!ASC_NO_ASSERT) assert((index as u32) < (this.inputCount as u32));
    return load<Node>(changetype<usize>(this) + index * sizeof<Node>(), offsetof<Node>());
  }

  @inline
  setInput(index: i32, input: Node): void {
    if (!ASC_NO_ASSERT) assert((index as u32) < (this.inputCount as u32));
    store<Node>(changetype<usize>(this) + index * sizeof<Node>(), input, offsetof<Node>());
  }

  @inline
  get left(): Node {
    return this.input(0);
  }

  @inline
  get right(): Node {
    return this.input(1);
  }

  @inline
  get lastInput(): Node {
    return this.input(this.inputCount - 1);
  }

  @inline
  get isConstant(): bool {
    return this.op === Op.Constant;
  }

  /** A call that comes back, as a tail call does not. */
  @inline
  get isCall(): bool {
    return this.op === Op.Call || this.op === Op.CallIndirect;
  }

  /** It leaves the function if its first input is not zero. */
  @inline
  get isCheck(): bool {
    return this.op === Op.TrapIf || this.op === Op.Guard;
  }

  @inline
  get isState(): bool {
    return this.is(STATE);
  }

  /** Whether this is the constant with these bits, given sign-extended. */
  @inline
  equals(bits: i64): bool {
    return this.isConstant && this.immediate === bits;
  }

  /** The node that stands for this one, after any replacements. */
  @inline
  get resolved(): Node {
    return this.op === Op.Identity ? this.followReplacements() : this;
  }

  /** Halves the chain on the way: a run of replaced effects is long, and each link may have users. */
  private followReplacements(): Node {
    let node: Node = this;
    for (; node.op === Op.Identity; node = node.input(0)) {
      const next = node.input(0);
      if (next.op === Op.Identity) node.setInput(0, next.input(0));
    }
    return node;
  }

  /** Changes the operator and drops the inputs past `inputCount`. */
  become(op: Op, inputCount: i32): void {
    assert(inputCount <= this.inputCount);
    this.opCode = op as u16;
    this.inputCount = inputCount;
  }

  replaceWith(replacement: Node): void {
    this.become(Op.Identity, 1);
    this.setInput(0, replacement);
    this.control = null;
    this.effect = null;
  }

  @inline
  get condition(): Condition {
    return this.variant as Condition;
  }

  @inline
  get likelihood(): Likelihood {
    return this.variant as Likelihood;
  }

  @inline
  get trap(): Trap {
    return this.variant as Trap;
  }

  @inline
  get access(): Access {
    return ((this.variant as i32) & ((1 << ALIAS_CLASS_SHIFT) - 1)) as Access;
  }

  @inline
  get aliasClass(): AliasClass {
    return ((this.variant as i32) >> ALIAS_CLASS_SHIFT) as AliasClass;
  }

  /** Of an access to an object. */
  @inline
  get object(): Node {
    return this.input(1);
  }

  /** The bytes by which such an access goes past its offset, unless there are none. */
  @inline
  get elementOffset(): Node | null {
    return this.inputCount > 2 + i32(this.op === Op.StoreField) ? this.input(2) : null;
  }

  @inline
  get fieldOffset(): u32 {
    return this.immediate as u32;
  }

  /** Two accesses to objects can overlap only if they have the same. */
  @inline
  get family(): u32 {
    return (this.immediate >>> 32) as u32;
  }

  @inline
  get isAllocation(): bool {
    return this.op === Op.Allocate || this.op === Op.AllocateBehind;
  }

  @inline
  get isMarkedLoop(): bool {
    return this.op === Op.Loop && this.variant !== 0;
  }

  @inline
  get index(): i32 {
    return this.immediate as i32;
  }

  /** For a shift by a constant. One that has replaced another node is not in range by itself. */
  @inline
  get shiftCount(): i32 {
    return this.right.index & (bitWidth(this.type) - 1);
  }

  @inline
  isShiftBy(op: Op, count: i32): bool {
    return this.op === op && this.right.equals(count);
  }

  @inline
  get symbol(): SymbolId {
    return this.immediate as SymbolId;
  }

  @inline
  get signature(): Signature {
    return changetype<Signature>((this.immediate >>> 32) as usize);
  }

  /** The front end keeps the signature alive. */
  setCallee(signature: Signature, symbol: SymbolId): void {
    this.immediate = ((changetype<usize>(signature) as i64) << 32) | (symbol as i64);
  }

  get table(): SwitchTable {
    return changetype<SwitchTable>(this.immediate as usize);
  }

  set table(table: SwitchTable) {
    this.immediate = changetype<usize>(table) as i64;
  }
}
