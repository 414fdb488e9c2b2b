// arm64's frame. From the stack pointer up: outgoing words, spill slots, reserved bytes, padding, saved registers, the
// return address, incoming words. Any frame starts by pushing the return address, as the unwind rows expect.

import { MachineCode } from "../machine/code";
import { FrameAreas, PROBE_BYTES } from "../machine/frame-areas";
import { FrameState } from "../machine/frame-rows";
import { Location, RegisterSet, WORD_BYTES } from "../machine/location";
import { Assembler } from "./assembler";
import {
  ADD,
  B_CONDITION,
  ConditionCode,
  Extension,
  Form,
  LOAD,
  STP_D,
  STP_X,
  STR_D,
  STR_X,
  SUBS,
  WIDE,
  Writeback,
} from "./forms";
import { ADDRESS_SCRATCH, CONVENTION, LINK, SCRATCH, SP, ZERO } from "./registers";

const PAIR_BYTES: i32 = 2 * WORD_BYTES;
/** How far above its base a paired access can end. */
const PAIR_REACH: i32 = 512;
/** An addition holds 12 bits, which may be shifted by as many. */
const LOW_STEP_LIMIT: i32 = 1 << 12;

export class Frame {
  private exists: bool = false;
  /** Pushed together with the return address. */
  private companion: i32 = ZERO;
  /** The other saved registers. */
  private general: RegisterSet = 0;
  private vector: RegisterSet = 0;
  private readonly areas: FrameAreas = new FrameAreas();
  /** Below the first pair, the frame grows in two steps: to where the saves still reach, and then the rest. */
  private nearBytes: i32 = 0;
  private farBytes: i32 = 0;

  constructor(private readonly assembler: Assembler) {}

  plan(code: MachineCode): void {
    const words = this.areas.plan(code);
    // The unwinder expects no gap below the return address.
    if (code.savedVector !== 0 && code.savedGeneral === 0) code.savedGeneral = 1 << ctz(CONVENTION.general.calleeSaved);
    this.planSaves(code.savedGeneral, code.savedVector, words);
    this.exists = code.hasCalls || words > 0 || (code.savedGeneral | code.savedVector) !== 0;
  }

  /** A frame with so many words below the saved registers. */
  planSaves(general: RegisterSet, vector: RegisterSet, words: i32): void {
    this.exists = true;
    this.companion = general === 0 ? ZERO : (ctz(general) as i32);
    this.general = general & (general - 1);
    this.vector = vector;
    const savedBytes = ((popcnt(this.general) + popcnt(vector)) as i32) * WORD_BYTES;
    const bytes = (savedBytes + words * WORD_BYTES + PAIR_BYTES - 1) & -PAIR_BYTES;
    this.nearBytes = bytes <= PAIR_REACH ? bytes : (savedBytes + PAIR_BYTES - 1) & -PAIR_BYTES;
    this.farBytes = bytes - this.nearBytes;
  }

  @inline
  depth(isBuilt: bool): i32 {
    return isBuilt && this.exists ? (PAIR_BYTES + this.nearBytes + this.farBytes) / WORD_BYTES : 0;
  }

  /** From the stack pointer, for a location on the stack. */
  offsetOf(location: Location, isBuilt: bool): i32 {
    return this.areas.offsetOf(location, this.depth(isBuilt));
  }

  reserved(offset: i32): i32 {
    return this.areas.offsetOfReserved(offset);
  }

  build(): void {
    if (!this.exists) return;
    this.assembler.accessPair(STP_X, this.companion, LINK, SP, -PAIR_BYTES, Writeback.Before);
    this.assembler.setDepth(PAIR_BYTES / WORD_BYTES);
    this.moveStackPointer(-this.nearBytes, PAIR_BYTES + this.nearBytes);
    const nearDepth = (PAIR_BYTES + this.nearBytes) / WORD_BYTES;
    this.assembler.describeFrame(nearDepth, FrameState.Opening);
    this.transferSaved(0);
    this.assembler.describeFrame(nearDepth, FrameState.Regular);
    if (this.farBytes >= PROBE_BYTES - PAIR_BYTES) this.probe();
    this.moveStackPointer(-this.farBytes, this.depth(true) * WORD_BYTES);
  }

  drop(): void {
    if (!this.exists) return;
    this.moveStackPointer(this.farBytes, PAIR_BYTES + this.nearBytes);
    this.transferSaved(LOAD);
    this.moveStackPointer(this.nearBytes, PAIR_BYTES);
    this.assembler.accessPair(STP_X | LOAD, this.companion, LINK, SP, PAIR_BYTES, Writeback.After);
    this.assembler.setDepth(0);
  }

  /** Takes back the words that a callee has just popped. */
  reclaim(bytes: i32): void {
    this.assembler.setDepth(this.depth(true) - bytes / WORD_BYTES);
    this.moveStackPointer(-bytes, this.depth(true) * WORD_BYTES);
  }

  /** Pops words at `depth`, once the caller's registers are restored. */
  leave(depth: i32, words: i32): void {
    this.step(words * WORD_BYTES, (depth - words) * WORD_BYTES, FrameState.Leaving);
  }

  private moveStackPointer(bytes: i32, newDepthBytes: i32): void {
    if (bytes === 0) return;
    this.step(bytes, newDepthBytes, FrameState.Regular);
    this.assembler.setDepth(newDepthBytes / WORD_BYTES);
  }

  /** Each instruction that moves the stack pointer gets a row. */
  private step(bytes: i32, newDepthBytes: i32, state: FrameState): void {
    const low = bytes % LOW_STEP_LIMIT;
    if (bytes !== low) {
      this.assembler.addImmediate(ADD | WIDE, SP, SP, bytes - low);
      this.assembler.describeFrame((newDepthBytes + low) / WORD_BYTES, state);
    }
    if (low === 0) return;
    this.assembler.addImmediate(ADD | WIDE, SP, SP, low);
    this.assembler.describeFrame(newDepthBytes / WORD_BYTES, state);
  }

  /** `direction` is 0 or `LOAD`. */
  private transferSaved(direction: Form): void {
    const top = this.transfer(this.general, STP_X | direction, STR_X | direction, this.nearBytes);
    this.transfer(this.vector, STP_D | direction, STR_D | direction, top);
  }

  /** Works down from the offset `top`, and returns where it ends. */
  private transfer(registers: RegisterSet, paired: Form, single: Form, top: i32): i32 {
    let offset = top;
    for (let rest = registers; rest !== 0; rest &= rest - 1) {
      const first = ctz(rest) as i32;
      rest &= rest - 1;
      offset -= rest === 0 ? WORD_BYTES : PAIR_BYTES;
      if (rest === 0) this.assembler.access(single, first, SP, offset, SCRATCH);
      else this.assembler.accessPair(paired, ctz(rest), first, SP, offset);
    }
    return offset;
  }

  /** The stack pointer stays put meanwhile, so that one unwind row serves a fault at any step. */
  private probe(): void {
    const assembler = this.assembler;
    const again = assembler.newLabel();
    assembler.moveImmediate(ADDRESS_SCRATCH, -this.farBytes);
    assembler.moveImmediate(SCRATCH, -PAIR_BYTES);
    assembler.bind(again);
    assembler.accessIndexed(STR_X | LOAD, ZERO, SP, SCRATCH, Extension.None, false);
    assembler.addImmediate(ADD | WIDE, SCRATCH, SCRATCH, -PROBE_BYTES);
    assembler.encode(SUBS | WIDE, ZERO, SCRATCH, ADDRESS_SCRATCH);
    assembler.reach(B_CONDITION | ConditionCode.GreaterOrEqual, again);
  }
}
