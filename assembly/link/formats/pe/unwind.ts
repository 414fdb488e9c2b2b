// `.pdata` and `.xdata`, from the fragments' frame rows: see Microsoft's "x64 exception handling".
//
// The format knows one prologue for a range of code, and finds epilogues by reading the code. Gyre's functions may
// build their frames in several places, or not at all on some paths. So a function gets an entry for each range in which
// its frame only grows. An entry that starts in a frame has codes with the offset 0, and code with no frame needs none.

import { Fragment, SideTableTag } from "../../../backend/machine/fragment";
import { FRAME_STATE_BITS, FrameState } from "../../../backend/machine/frame-rows";
import { WORD_BYTES } from "../../../backend/machine/location";
import {
  FIRST_KEPT_VECTOR,
  KEPT_GENERAL,
  KEPT_VECTOR_COUNT,
  offsetOfKeptGeneral,
  offsetOfKeptVector,
} from "../../../backend/x64/kept-registers";
import { ANCHOR, CALLEE_SAVED } from "../../../backend/x64/registers";
import { ByteReader } from "../../../support/byte-reader";
import { ByteWriter } from "../../../support/byte-writer";
import { RecordList } from "../../../support/record-list";
import { CodeLayout } from "../../code-layout";

const VERSION: u8 = 1;
const MOST_PROLOGUE_BYTES: u32 = 255;
const MOST_SMALL_WORDS: i32 = 16;

/** One of the `Far` kind has an operand of 32 bits in bytes, in place of one of 16 bits that is scaled. */
const enum Operation {
  Push = 0,
  AllocateLarge = 1,
  AllocateSmall = 2,
  SetFrameRegister = 3,
  Save = 4,
  SaveFar = 5,
  SaveVector = 8,
  SaveVectorFar = 9,
}

/** What a frame has beyond its pushes and its words. Each includes those before it. */
const enum Finish {
  None,
  Anchor,
  KeptRegisters,
}

@unmanaged
export class UnwindEntry {
  start!: u32;
  end!: u32;
  infoOffset!: u32;
}

export class UnwindTable {
  /** By ascending address. */
  readonly entries: RecordList<UnwindEntry> = new RecordList<UnwindEntry>();
  readonly infos: ByteWriter = new ByteWriter();
  /** Most functions have one of a few prologues. */
  private readonly infoOffsets: Map<string, u32> = new Map<string, u32>();
  private readonly reader: ByteReader = new ByteReader();

  // The entry at hand: where it starts, the frame that it describes so far, and its codes, the last slot first.
  private start: u32 = 0;
  private pushCount: i32 = 0;
  private words: i32 = 0;
  private finish: Finish = Finish.None;
  private readonly slots: u16[] = [];

  static of(layout: CodeLayout): UnwindTable {
    const table = new UnwindTable();
    const placements = layout.placements;
    for (let i = 0; i < placements.length; i++) table.add(placements[i].fragment, placements[i].address);
    return table;
  }

  /** By ascending address. */
  add(fragment: Fragment, address: u32): void {
    const reader = this.reader;
    const unwindRows = fragment.sideTable(SideTableTag.UnwindRows)!;
    const saved = reader.open(unwindRows.start, unwindRows.size, 0).unsigned32();
    const rows = fragment.sideTable(SideTableTag.FrameRows)!;
    const size = fragment.literalsOffset as u32;
    reader.open(rows.start, rows.size, 0);
    this.start = address;
    for (let offset = reader.unsigned32(); offset < size; ) {
      const row = reader.unsigned32();
      const next = reader.atEnd ? size : min(offset + reader.unsigned32(), size);
      const first = offset + epilogueBytes(fragment.code + offset, size - offset);
      const depth = ((row >> FRAME_STATE_BITS) as i32) - fragment.poppedBytes / WORD_BYTES;
      if (first < next) this.addRow(address + first, depth, row & ((1 << FRAME_STATE_BITS) - 1), saved);
      offset = next;
    }
    this.endEntry(address + size);
  }

  private addRow(address: u32, depth: i32, state: FrameState, saved: u32): void {
    assert(depth > 0 && state !== FrameState.Leaving && state !== FrameState.Outermost);
    const pushCount = min(depth - 1, popcnt(saved) as i32);
    const words = depth - 1 - pushCount;
    const finish =
      state === FrameState.Regular ? Finish.None : state === FrameState.Anchored ? Finish.Anchor : Finish.KeptRegisters;
    if (pushCount === this.pushCount && words === this.words && finish === this.finish) return;
    if (!this.growsInto(pushCount, words, finish) || address - this.start > MOST_PROLOGUE_BYTES) this.endEntry(address);

    const offset = address - this.start;
    for (let rest = saved, i = 0; i < pushCount; rest &= rest - 1, i++)
      if (i >= this.pushCount) this.addCode(offset, Operation.Push, CALLEE_SAVED[ctz(rest)]);
    if (words > this.words) this.addAllocation(offset, words);
    if (finish >= Finish.Anchor && this.finish < Finish.Anchor) this.addCode(offset, Operation.SetFrameRegister, 0);
    if (finish === Finish.KeptRegisters) this.addKeptRegisters(offset, words);
    this.pushCount = pushCount;
    this.words = words;
    this.finish = finish;
  }

  /** Whether more steps of a prologue lead from the frame at hand to this one. */
  private growsInto(pushCount: i32, words: i32, finish: Finish): bool {
    if (this.words === 0 && this.finish === Finish.None) return pushCount >= this.pushCount;
    return pushCount === this.pushCount && words === this.words && finish > this.finish;
  }

  private addAllocation(offset: u32, words: i32): void {
    if (words <= MOST_SMALL_WORDS) this.addCode(offset, Operation.AllocateSmall, words - 1);
    else this.addCode(offset, Operation.AllocateLarge, this.addOperand(words * WORD_BYTES, WORD_BYTES) ? 0 : 1);
  }

  private addKeptRegisters(offset: u32, words: i32): void {
    for (let i = 0; i < KEPT_VECTOR_COUNT; i++) {
      const isNear = this.addOperand(offsetOfKeptVector(words, i), 2 * WORD_BYTES);
      this.addCode(offset, isNear ? Operation.SaveVector : Operation.SaveVectorFar, FIRST_KEPT_VECTOR + i);
    }
    for (let i = 0; i < KEPT_GENERAL.length; i++) {
      const isNear = this.addOperand(offsetOfKeptGeneral(words, i), WORD_BYTES);
      this.addCode(offset, isNear ? Operation.Save : Operation.SaveFar, KEPT_GENERAL[i]);
    }
  }

  /** For the code that is added next. Returns whether it fits in one slot. */
  private addOperand(bytes: u32, scale: u32): bool {
    const isNear = bytes / scale <= u16.MAX_VALUE;
    if (!isNear) this.slots.push((bytes >> 16) as u16);
    this.slots.push((isNear ? bytes / scale : bytes) as u16);
    return isNear;
  }

  private addCode(offset: u32, operation: Operation, detail: i32): void {
    this.slots.push((offset | (operation << 8) | (detail << 12)) as u16);
  }

  /** The next starts there, with no frame. */
  private endEntry(end: u32): void {
    if (this.slots.length > 0) {
      const key = this.slots.join();
      if (!this.infoOffsets.has(key)) this.infoOffsets.set(key, this.writeInfo());
      const entry = this.entries.add();
      entry.start = this.start;
      entry.end = end;
      entry.infoOffset = this.infoOffsets.get(key);
    }
    this.start = end;
    this.pushCount = 0;
    this.words = 0;
    this.finish = Finish.None;
    this.slots.length = 0;
  }

  /** Returns its offset. */
  private writeInfo(): u32 {
    const infos = this.infos;
    const slots = this.slots;
    const start = infos.length;
    infos.byte(VERSION);
    // The prologue ends with its last code.
    infos.byte(slots[slots.length - 1] & 0xff);
    infos.byte(slots.length);
    infos.byte(this.finish === Finish.None ? 0 : ANCHOR);
    for (let i = slots.length - 1; i >= 0; i--) infos.write<u16>(slots[i]);
    infos.align(sizeof<u32>());
    return start;
  }
}

/** Of the pops and the return that start here, if any. An unwinder runs those itself, whatever an entry says. */
function epilogueBytes(code: usize, room: u32): u32 {
  for (let at: u32 = 0; at < room; at++) {
    if (load<u8>(code + at) === 0xc3) return at + 1;
    if (load<u8>(code + at) === 0xc2) return at + 3;
    if (load<u8>(code + at) === 0x41) at++;
    if ((load<u8>(code + at) & 0xf8) !== 0x58) break;
  }
  return 0;
}
