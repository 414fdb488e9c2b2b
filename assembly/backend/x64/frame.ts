// x64's frame. From the stack pointer up: outgoing words, spill slots, reserved bytes, kept registers, padding, saved
// registers, the return address, incoming words. Unwind rows give the depth at each instruction, so an anchor serves only
// the system's unwinder.

import { MachineCode } from "../machine/code";
import { FrameAreas, PROBE_BYTES } from "../machine/frame-areas";
import { FrameState } from "../machine/frame-rows";
import { Location, RegisterSet, WORD_BYTES } from "../machine/location";
import { Assembler } from "./assembler";
import {
  ADD,
  CMP,
  ConditionCode,
  Form,
  LEA,
  MOV,
  MOV_STORE,
  SUB,
  TEST,
  VMOVUPS,
  VMOVUPS_STORE,
  WIDE,
  withImmediate,
} from "./forms";
import {
  FIRST_KEPT_VECTOR,
  KEPT_GENERAL,
  KEPT_VECTOR_COUNT,
  KEPT_WORDS,
  offsetOfKeptGeneral,
  offsetOfKeptVector,
} from "./kept-registers";
import { at, indexed, Place } from "./place";
import { ANCHOR, RAX, RSP, SCRATCH } from "./registers";

export class Frame {
  private saved: RegisterSet = 0;
  private readonly areas: FrameAreas = new FrameAreas();
  /** All that lies below the saved registers. */
  private words: i32 = 0;
  private isAnchored: bool = false;
  private keepsForC: bool = false;

  constructor(private readonly assembler: Assembler) {}

  plan(code: MachineCode, keepsForC: bool): void {
    this.saved = code.savedGeneral;
    this.isAnchored = code.isAnchored;
    this.keepsForC = keepsForC;
    this.words = this.areas.plan(code);
    if (keepsForC) this.words += (this.words & 1) + KEPT_WORDS;
    if (code.hasCalls || keepsForC || code.schedule.graph.frameBytes > 0) this.words += this.depth(true) & 1;
  }

  @inline
  depth(isBuilt: bool): i32 {
    return isBuilt ? 1 + (popcnt(this.saved) as i32) + this.words : 1;
  }

  /** Of the whole frame. */
  get state(): FrameState {
    return this.keepsForC ? FrameState.KeepsForC : this.isAnchored ? FrameState.Anchored : FrameState.Regular;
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
    if (this.isAnchored) this.anchor();
  }

  drop(): void {
    const assembler = this.assembler;
    let depth = this.depth(true) - this.words;
    if (this.keepsForC) this.transferKept(MOV | WIDE, VMOVUPS);
    // An unwinder runs an epilogue itself, and must not start from a stack pointer that a callee has left wrong.
    if (this.isAnchored) assembler.encode(LEA | WIDE, RSP, at(ANCHOR, this.words * WORD_BYTES));
    else if (this.words > 0) assembler.apply(withImmediate(ADD | WIDE), RSP, this.words * WORD_BYTES);
    assembler.setDepth(depth);
    for (let rest = this.saved; rest !== 0; rest ^= 1 << (31 - clz(rest))) {
      assembler.pop(31 - clz(rest));
      assembler.setDepth(--depth);
    }
  }

  /** Takes back the words that a callee has just popped. */
  reclaim(bytes: i32): void {
    this.assembler.setDepth(this.depth(true) - bytes / WORD_BYTES);
    if (this.isAnchored) this.assembler.describeBody();
    this.assembler.apply(withImmediate(SUB | WIDE), RSP, bytes);
    this.assembler.setDepth(this.depth(true));
  }

  private anchor(): void {
    const assembler = this.assembler;
    const depth = this.depth(true);
    assembler.describeFrame(depth, FrameState.Regular);
    assembler.encode(MOV | WIDE, ANCHOR, RSP);
    assembler.describeFrame(depth, FrameState.Anchored);
    if (this.keepsForC) this.transferKept(MOV_STORE | WIDE, VMOVUPS_STORE);
    assembler.describeBody();
  }

  private transferKept(general: Form, vector: Form): void {
    for (let i = 0; i < KEPT_VECTOR_COUNT; i++)
      this.assembler.encode(vector, FIRST_KEPT_VECTOR + i, at(ANCHOR, offsetOfKeptVector(this.words, i)));
    for (let i = 0; i < KEPT_GENERAL.length; i++)
      this.assembler.encode(general, KEPT_GENERAL[i], at(ANCHOR, offsetOfKeptGeneral(this.words, i)));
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
