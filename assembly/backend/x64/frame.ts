// x64's frame. From the stack pointer up: outgoing words, spill slots, reserved bytes, padding, saved registers, the
// return address, incoming words. There is no frame pointer; unwind rows give the depth at each instruction.

import { MachineCode } from "../machine/code";
import { FrameAreas, PROBE_BYTES } from "../machine/frame-areas";
import { Location, RegisterSet, WORD_BYTES } from "../machine/location";
import { Assembler } from "./assembler";
import { ADD, CMP, ConditionCode, SUB, TEST, WIDE, withImmediate } from "./forms";
import { at, indexed, Place } from "./place";
import { RAX, RSP, SCRATCH } from "./registers";

export class Frame {
  private saved: RegisterSet = 0;
  private readonly areas: FrameAreas = new FrameAreas();
  /** All that lies below the saved registers. */
  private words: i32 = 0;

  constructor(private readonly assembler: Assembler) {}

  plan(code: MachineCode): void {
    this.saved = code.savedGeneral;
    this.words = this.areas.plan(code);
    if (code.hasCalls || code.schedule.graph.frameBytes > 0) this.words += this.depth(true) & 1;
  }

  @inline
  depth(isBuilt: bool): i32 {
    return isBuilt ? 1 + (popcnt(this.saved) as i32) + this.words : 1;
  }

  /** For a location on the stack. */
  placeOf(location: Location, isBuilt: bool): Place {
    return at(RSP, this.areas.offsetOf(location, this.depth(isBuilt)));
  }

  reserved(offset: i32): Place {
    return at(RSP, this.areas.offsetOfReserved(offset));
  }

  build(): void {
    const assembler = this.assembler;
    const bytes = this.words * WORD_BYTES;
    let depth = 1;
    for (let rest = this.saved; rest !== 0; rest &= rest - 1) {
      assembler.push(ctz(rest));
      assembler.setDepth(++depth);
    }
    if (bytes >= PROBE_BYTES) this.probe(bytes);
    if (bytes > 0) assembler.apply(withImmediate(SUB | WIDE), RSP, bytes);
    assembler.setDepth(depth + this.words);
  }

  drop(): void {
    const assembler = this.assembler;
    let depth = this.depth(true) - this.words;
    if (this.words > 0) assembler.apply(withImmediate(ADD | WIDE), RSP, this.words * WORD_BYTES);
    assembler.setDepth(depth);
    for (let rest = this.saved; rest !== 0; rest ^= 1 << (31 - clz(rest))) {
      assembler.pop(31 - clz(rest));
      assembler.setDepth(--depth);
    }
  }

  /** Takes back the words that a callee has just popped. */
  reclaim(bytes: i32): void {
    this.assembler.setDepth(this.depth(true) - bytes / WORD_BYTES);
    this.assembler.apply(withImmediate(SUB | WIDE), RSP, bytes);
    this.assembler.setDepth(this.depth(true));
  }

  private probe(bytes: i32): void {
    const assembler = this.assembler;
    const again = assembler.newLabel();
    assembler.moveImmediate(SCRATCH, -PROBE_BYTES);
    assembler.bind(again);
    assembler.encode(TEST, RAX, indexed(at(RSP, 0), SCRATCH, 0));
    assembler.apply(withImmediate(SUB | WIDE), SCRATCH, PROBE_BYTES);
    assembler.apply(withImmediate(CMP | WIDE), SCRATCH, -bytes);
    assembler.jump(ConditionCode.GreaterOrEqual, again);
  }
}
