// Machine instructions, as far as they are alike on all targets. They are in SSA form over virtual registers; the
// allocator sees only their operands and what they clobber. An I32 always has zeros in the upper half of its register
// or stack word.

import { Origin } from "../../ir/graph/node";
import { Type } from "../../ir/graph/type";
import { SymbolId } from "../../model/abi/symbol";
import { allocate } from "../../support/arena";
import { Vector } from "../../support/vector";
import { Location } from "./location";

/** The id of the node whose value it holds, or a higher number for a temporary. */
export type VirtualRegister = i32;

/**
 * Instruction i reads at position 2i and writes at 2i + 1. Each block has a first pair of positions of its own, where
 * its phis are defined.
 */
export type Position = i32;

export const DEFINES: u32 = 1 << 0;
export const NEEDS_REGISTER: u32 = 1 << 1;
/** Occupies its location at both positions of the instruction, and so shares it with no other operand. */
export const THROUGHOUT: u32 = 1 << 2;
/** Copied to or from a fixed place or a phi by a move next to the instruction. The value itself may be anywhere. */
export const MOVED: u32 = 1 << 3;

/** Read only when a guard has failed, so it costs nothing wherever it is. */
export const IN_STATE: u32 = 1 << 4;

/** The combinations of the traits above that occur. */
export const enum Policy {
  /** A register or a spill slot. */
  UseAny = 0,
  Use = 0b0010,
  UseAnyLate = 0b0100,
  UseLate = 0b0110,
  /** These come before an instruction's other uses. */
  UseMoved = 0b1000,
  /** A register, a spill slot or a constant. These come last. */
  UseInState = 0b1_0000,
  Define = 0b0011,
  DefineEarly = 0b0111,
  DefineMoved = 0b1001,
  DefinePhi = 0b1101,
}

@unmanaged
export class Operand {
  next: Operand | null;
  value: VirtualRegister;
  /** Where the value is. The allocator sets it, unless the value is a constant. */
  location: Location;
  private fixedCode: u16;
  private policyCode: u8;
  private typeCode: u8;

  // The rest belongs to the allocator.
  position: Position;
  /** What it costs if the value is not in a register here. */
  cost: f32;
  nextOfValue: Operand | null;

  @inline
  initialize(value: VirtualRegister, type: Type, policy: Policy): void {
    this.value = value;
    this.typeCode = type as u8;
    this.policyCode = policy as u8;
  }

  @inline
  get type(): Type {
    return this.typeCode as Type;
  }

  /** For a moved operand of an instruction: where that expects it. A register here is one that it clobbers. */
  @inline
  get fixed(): Location {
    return this.fixedCode;
  }

  /** The limits on parameters and results keep it small. */
  set fixed(location: Location) {
    assert(location <= (u16.MAX_VALUE as Location));
    this.fixedCode = location as u16;
  }

  @inline
  is(traits: u32): bool {
    return ((this.policyCode as u32) & traits) !== 0;
  }

  @inline
  get endPosition(): Position {
    return this.position + 1 + i32(this.is(THROUGHOUT));
  }
}

/** The opcodes that every target has. Its own are numbered on from `FirstOfTarget`. */
export const enum Opcode {
  /** Defines the parameters. */
  Entry,
  /** `immediate` holds the bits, unless there are `wideBits`. */
  LoadConstant,
  /** Defines a value with the bits of its one use. */
  Copy,
  /** `immediate` is a `CallKind`. */
  Call,
  /** The code's address is the last use. */
  CallIndirect,
  /** Like those two, but the last of their block. */
  TailCall,
  TailCallIndirect,
  /** Ends a block right behind a call. An exception goes to the first successor. */
  Fork,
  Return,
  /** `immediate` is the kind, as in a `TrapIf`. */
  Trap,
  /** These three test the target's `condition`. */
  TrapIf,
  /** A `Guard`, whose `symbol` is the deoptimizer. */
  Guard,
  Branch,
  Switch,
  /** Defines an object of `immediate` bytes. Its `base` is the heap's, unless that is 0. */
  Allocate,
  /**
   * Comes before the store of a reference, which is its first use; the object is the second. It remembers the slot at
   * `displacement` and `index`, shifted by `indexShift`, if that is old and the reference young. `base` is as above.
   */
  Barrier,
  FirstOfTarget,
}

export const enum CallKind {
  Internal,
  Foreign,
  Variadic,
}

/** Which registers hold nothing of use after an instruction, but for its results. */
export const enum Clobber {
  None,
  CallerSaved,
  /** Those that the target's division and wide multiplication insist on. */
  Arithmetic,
}

/** Which input would best share the result's register. */
export const enum Tie {
  None,
  First,
  Either,
}

/** The bits of a constant vector. */
@unmanaged
export class WideBits {
  low: i64;
  high: i64;

  static create(low: i64, high: i64): WideBits {
    const bits = allocate<WideBits>();
    bits.low = low;
    bits.high = high;
    return bits;
  }

  equals(other: WideBits): bool {
    return this.low === other.low && this.high === other.high;
  }
}

@unmanaged
export class Instruction {
  next: Instruction | null;
  /** Definitions come first. */
  operands: Operand | null;
  lastOperand: Operand | null;
  opcode: u8;
  clobber: u8;
  tie: u8;
  /** x64: the condition code that it tests. */
  condition: u8;
  /** Its position in the source. */
  origin: Origin;
  /** Whether it may trap or call, so that a backtrace may show it. */
  mayTrap: bool;
  /** The `Op` of the node that it was made for. */
  operator: u8;
  /** Of a call: the words of its arguments that the callee pops. */
  stackWords: u16;
  /** What it calls, or takes the address of. */
  symbol: SymbolId;
  /** The target's encoding, less the operands. */
  form: u32;
  immediate: i64;
  wideBits: WideBits | null;
  /** arm64: a bit for each field of the form that takes an operand. */
  operandFields: u32;

  // An address in memory.
  /** The target's addressing mode. */
  addressing: u16;
  /** arm64: the register that stands for a missing `base`; and there or in a barrier, how far the index is shifted. */
  reservedBase: u8;
  indexShift: u8;
  displacement: i32;
  /** These are among the operands too. */
  base: Operand | null;
  index: Operand | null;

  /** Whether the collector may run in it. */
  @inline
  get isSafepoint(): bool {
    return this.opcode === Opcode.Call || this.opcode === Opcode.CallIndirect || this.opcode === Opcode.Allocate;
  }

  @inline
  append(operand: Operand): void {
    const last = this.lastOperand;
    if (last) last.next = operand;
    else this.operands = operand;
    this.lastOperand = operand;
  }

  @inline
  get first(): Operand {
    return this.operands!;
  }

  @inline
  get second(): Operand {
    return this.first.next!;
  }

  @inline
  get third(): Operand {
    return this.second.next!;
  }
}

@unmanaged
export class Guard extends Instruction {
  /** What the deoptimizer needs to make frames of the values. */
  description: Vector<u32>;
}

/** A copy that the allocator inserts. It leaves the processor's flags alone. */
@unmanaged
export class Move {
  next: Move | null;
  source: Location;
  target: Location;
  type: Type;
}
