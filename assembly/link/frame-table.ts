// `.eh_frame` and its index, from the fragments' frame rows: the LSB's "Exception Frames", and DWARF 5, section 6.4.
//
// A callee pops its stack arguments, and may hand over to one that has more. So the canonical frame address is where the
// stack pointer will be after the return, which no tail call changes.

import { Fragment, SideTableTag } from "../backend/machine/fragment";
import { FRAME_STATE_BITS, FrameColumns, FrameState } from "../backend/machine/frame-rows";
import { WORD_BYTES } from "../backend/machine/location";
import { ByteWriter } from "../support/byte-writer";
import { CodeLayout, Placement } from "./code-layout";

const ADVANCE: u8 = 0x40;
const OFFSET: u8 = 0x80;
const RESTORE: u8 = 0xc0;
const ADVANCE_1: u8 = 0x02;
const ADVANCE_4: u8 = 0x04;
const OFFSET_EXTENDED: u8 = 0x05;
const RESTORE_EXTENDED: u8 = 0x06;
const UNDEFINED: u8 = 0x07;
const SAME_VALUE: u8 = 0x08;
const REGISTER: u8 = 0x09;
const DEFINE_CFA: u8 = 0x0c;
const DEFINE_CFA_OFFSET: u8 = 0x0e;
/** The first three operations hold an operand below this. */
const INLINE_LIMIT: u32 = 0x40;

const UNSIGNED_32: u8 = 0x03;
const RELATIVE_TO_FIELD_32: u8 = 0x1b;
const RELATIVE_TO_INDEX_32: u8 = 0x3b;
const INDEX_HEADER_BYTES: i32 = 12;
const INDEX_ENTRY_BYTES: i32 = 8;
/** In an entry, past its length and the way back to the common entry. */
const START_FIELD: i32 = 8;
/** More than most modules need, by function and by code: room that stays unused costs less than a table that is outgrown. */
const USUAL_ENTRY_BYTES: i32 = 32;
const CODE_BYTES_PER_RULE_BYTE: u64 = 16;

// Where the return address is, if not so many words below the frame address.
const IN_LINK: i32 = 0;
const NOWHERE: i32 = -1;

export class FrameTable {
  readonly bytes: ByteWriter = new ByteWriter();
  /** By fragment: the offset of the field that leads to its code, which starts as 0. */
  readonly startFields: i32[] = [];

  // The rules in force.
  private base: u8 = 0;
  private words: i32 = 0;
  private returnSlot: i32 = 0;
  private storedCount: i32 = 0;

  private cursor: usize = 0;

  constructor(private readonly columns: FrameColumns) {
    this.writeCommonEntry();
  }

  static of(layout: CodeLayout): FrameTable {
    const table = new FrameTable(layout.runtime.target.frameColumns());
    const ruleBytes = (layout.code.size / CODE_BYTES_PER_RULE_BYTE) as i32;
    table.bytes.expect(layout.placements.length * USUAL_ENTRY_BYTES + ruleBytes);
    for (let i = 0; i < layout.placements.length; i++) table.add(layout.placements[i].fragment);
    return table;
  }

  get indexSize(): i32 {
    return INDEX_HEADER_BYTES + this.startFields.length * INDEX_ENTRY_BYTES;
  }

  add(fragment: Fragment): void {
    const bytes = this.bytes;
    const start = bytes.length;
    this.startFields.push(start + START_FIELD);
    bytes.write<u32>(0);
    bytes.write<u32>(bytes.length);
    bytes.write<u32>(0);
    bytes.write<u32>(fragment.codeSize);
    bytes.byte(0); // no augmentation

    this.base = this.columns.stackPointer;
    this.words = this.columns.entryDepth;
    this.returnSlot = this.columns.entryDepth;
    this.storedCount = 0;
    this.cursor = fragment.sideTable(SideTableTag.UnwindRows)!.start;
    const saved = this.readNumber();
    const rows = fragment.sideTable(SideTableTag.FrameRows)!;
    this.cursor = rows.start;
    for (let offset: u32 = 0, end = this.cursor + rows.size; this.cursor < end; ) {
      const step = this.readNumber();
      const row = this.readNumber();
      offset += step;
      if (offset >= (fragment.codeSize as u32)) break;
      this.advance(step);
      const state = (row & ((1 << FRAME_STATE_BITS) - 1)) as FrameState;
      this.writeRow(row >> FRAME_STATE_BITS, state, saved, fragment.poppedBytes / WORD_BYTES);
    }
    this.endEntry(start);
  }

  /** Tells an entry where its code starts, counted from the table's own start. */
  locate(entry: i32, distance: u32): void {
    this.bytes.patch<u32>(this.startFields[entry], distance - this.startFields[entry]);
  }

  /** Ends a table that no linker will add to, and returns its index, `.eh_frame_hdr`, which lies right before it. */
  resolve(indexAddress: u32, placements: Placement[]): ByteWriter {
    const address = indexAddress + this.indexSize;
    const index = new ByteWriter();
    index.reserve(this.indexSize);
    index.byte(1); // version
    index.byte(RELATIVE_TO_FIELD_32);
    index.byte(UNSIGNED_32);
    index.byte(RELATIVE_TO_INDEX_32);
    index.write<u32>(this.indexSize - index.length);
    index.write<u32>(placements.length);
    for (let i = 0; i < placements.length; i++) {
      const field = this.startFields[i];
      this.locate(i, placements[i].address - address);
      index.write<u32>(placements[i].address - indexAddress);
      index.write<u32>(this.indexSize + field - START_FIELD);
    }
    this.bytes.write<u32>(0);
    return index;
  }

  private writeCommonEntry(): void {
    const bytes = this.bytes;
    const columns = this.columns;
    bytes.write<u64>(0); // the length, and the mark of a common entry
    bytes.write<u32>(0x0052_7a01); // version 1, "zR": the encoding of addresses follows
    bytes.byte(1); // code counts in bytes
    bytes.byte(-WORD_BYTES & 0x7f); // data in words, downwards
    bytes.byte(columns.returnAddress);
    bytes.byte(1);
    bytes.byte(RELATIVE_TO_FIELD_32);
    this.defineFrameAddress(columns.stackPointer, columns.entryDepth);
    if (columns.entryDepth > 0) this.store(columns.returnAddress, columns.entryDepth);
    this.endEntry(0);
  }

  private writeRow(words: i32, state: FrameState, saved: u32, poppedWords: i32): void {
    const columns = this.columns;
    this.defineFrameAddress(state === FrameState.Anchored ? columns.outerStack : columns.stackPointer, words);
    const depth = words - poppedWords;
    const filled = state === FrameState.Leaving ? 0 : state === FrameState.Opening ? 2 : depth;
    this.placeReturnAddress(state === FrameState.Outermost ? NOWHERE : filled > 0 ? poppedWords + 1 : IN_LINK);
    const storedCount = min(max(filled - 1, 0), popcnt(saved) as i32);
    for (let rest = saved, i = 0; rest !== 0; rest &= rest - 1, i++) {
      const column = columns.calleeSaved[ctz(rest)];
      if (i >= this.storedCount && i < storedCount) this.store(column, poppedWords + 2 + i);
      else if (i >= storedCount && i < this.storedCount) this.operate(RESTORE, RESTORE_EXTENDED, column);
    }
    this.storedCount = storedCount;
  }

  private defineFrameAddress(base: u8, words: i32): void {
    if (base === this.base && words === this.words) return;
    this.bytes.byte(base === this.base ? DEFINE_CFA_OFFSET : DEFINE_CFA);
    if (base !== this.base) this.bytes.byte(base);
    this.bytes.unsignedLeb(words * WORD_BYTES);
    this.base = base;
    this.words = words;
  }

  private placeReturnAddress(slot: i32): void {
    const column = this.columns.returnAddress;
    if (slot === this.returnSlot) return;
    this.returnSlot = slot;
    if (slot > 0) {
      this.store(column, slot);
      return;
    }
    const operation = slot === NOWHERE ? UNDEFINED : column === this.columns.link ? SAME_VALUE : REGISTER;
    this.bytes.byte(operation);
    this.bytes.byte(column);
    if (operation === REGISTER) this.bytes.byte(this.columns.link);
  }

  private store(column: u8, slot: i32): void {
    this.operate(OFFSET, OFFSET_EXTENDED, column);
    this.bytes.unsignedLeb(slot);
  }

  private advance(step: u32): void {
    if (step > u8.MAX_VALUE) {
      this.bytes.byte(ADVANCE_4);
      this.bytes.write<u32>(step);
    } else if (step > 0) {
      this.operate(ADVANCE, ADVANCE_1, step);
    }
  }

  private operate(short: u8, long: u8, operand: u32): void {
    if (operand >= INLINE_LIMIT) this.bytes.byte(long);
    this.bytes.byte(operand < INLINE_LIMIT ? short | operand : operand);
  }

  /** Zeros are instructions that do nothing. */
  private endEntry(start: i32): void {
    this.bytes.align(sizeof<u32>());
    this.bytes.patch<u32>(start, this.bytes.length - start - sizeof<u32>());
  }

  private readNumber(): u32 {
    let value: u32 = 0;
    for (let shift: u32 = 0, byte: u32 = 0x80; byte >= 0x80; shift += 7) {
      byte = load<u8>(this.cursor++);
      value |= (byte & 0x7f) << shift;
    }
    return value;
  }
}
