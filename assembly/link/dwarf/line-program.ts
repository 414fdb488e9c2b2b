// Writes one unit's part of `.debug_line`, with a sequence for each function: DWARF 5, section 6.2.

import { ExtendedLineOpcode, Form, LineContent, LineOpcode } from "../../model/dwarf";
import { SourceUnit } from "../../model/source";
import { ByteWriter } from "../../support/byte-writer";
import { MOST_LEB_BYTES, putByte, putSigned, putUnsigned } from "../../support/leb";
import { ABSENT, keyOf, NumberMap } from "../../support/number-map";
import { NO_TEXT, Utf8Text } from "../../support/utf8-text";
import { ADDRESS_BYTES, beginLength, DWARF_VERSION, DwarfSection, DwarfSections, endLength } from "./sections";

// One byte advances the line by any of `LINE_RANGE` steps from `LINE_BASE` on, and the address by up to 16.
const LINE_BASE: i32 = -5;
const LINE_RANGE: i32 = 14;
const FIRST_SPECIAL: i32 = 13;
const MOST_SPECIAL_STEP: u32 = 16;
/** For each opcode from 1 up to `FIRST_SPECIAL`. */
const OPERAND_COUNTS: StaticArray<u8> = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];
/** Seven opcodes, of which four have an operand. */
const MOST_ROW_BYTES: i32 = 7 + 4 * MOST_LEB_BYTES;

export class LineProgram {
  /** It follows the table of files, which is complete only at the unit's end. */
  private readonly program: ByteWriter = new ByteWriter();
  private readonly addressFields: i32[] = [];
  private readonly files: Utf8Text[] = [];
  private readonly fileNumbers: NumberMap = new NumberMap();

  // The registers of the machine that will run it.
  private offset: u32 = 0;
  private file: Utf8Text = NO_TEXT;
  private line: u32 = 0;
  private column: u32 = 0;
  private isStatement: bool = true;
  /** The last line that was not 0, or 0 in a new file. */
  private statementLine: u32 = 0;

  get size(): i32 {
    return this.program.length;
  }

  /** The unit's own path is file 0, which also stands in where there is none. */
  begin(unit: SourceUnit): void {
    this.program.length = 0;
    this.addressFields.length = 0;
    this.files.length = 0;
    this.fileNumbers.clear();
    this.numberOf(unit.path);
  }

  numberOf(file: Utf8Text): i32 {
    const number = this.fileNumbers.get(keyOf(file));
    if (number !== ABSENT) return number;
    return file === NO_TEXT && this.files.length > 0 ? 0 : this.fileNumbers.add(keyOf(file), this.files.push(file) - 1);
  }

  beginSequence(address: u64): void {
    this.writeExtended(ExtendedLineOpcode.SetAddress, ADDRESS_BYTES);
    this.addressFields.push(this.program.length);
    this.program.write<u64>(address);
    this.offset = 0;
    this.line = 1;
    this.column = 0;
    this.isStatement = true;
  }

  /** A row that says nothing new is left out. Where the line changes, a statement begins. */
  addRow(offset: u32, file: Utf8Text, line: u32, column: u32, endsPrologue: bool): void {
    const isNewFile = offset === 0 || (file !== this.file && file !== NO_TEXT);
    if (!isNewFile && line === this.line && column === this.column && !endsPrologue) return;
    let at = this.program.room(MOST_ROW_BYTES);
    if (isNewFile) {
      at = putUnsigned(putByte(at, LineOpcode.SetFile), this.numberOf(file));
      this.file = file;
      this.statementLine = 0;
    }
    if (column !== this.column) at = putUnsigned(putByte(at, LineOpcode.SetColumn), column);
    const isStatement = line !== 0 && (line !== this.statementLine || endsPrologue);
    if (isStatement !== this.isStatement) at = putByte(at, LineOpcode.NegateStatement);
    if (endsPrologue) at = putByte(at, LineOpcode.SetPrologueEnd);
    let lineStep = (line as i64) - (this.line as i64);
    if (lineStep < LINE_BASE || lineStep >= LINE_BASE + LINE_RANGE) {
      at = putSigned(putByte(at, LineOpcode.AdvanceLine), lineStep);
      lineStep = 0;
    }
    let step = offset - this.offset;
    if (step > MOST_SPECIAL_STEP) {
      at = putUnsigned(putByte(at, LineOpcode.AdvancePc), step);
      step = 0;
    }
    this.program.endAt(putByte(at, FIRST_SPECIAL + (lineStep as i32) - LINE_BASE + LINE_RANGE * step));
    this.offset = offset;
    this.line = line;
    this.column = column;
    this.isStatement = isStatement;
    if (line !== 0) this.statementLine = line;
  }

  endSequence(size: u32): void {
    this.writeOperation(LineOpcode.AdvancePc, size - this.offset);
    this.writeExtended(ExtendedLineOpcode.EndSequence, 0);
  }

  writeTable(sections: DwarfSections, unit: SourceUnit): void {
    const out = sections.contents[DwarfSection.Lines];
    const length = beginLength(out);
    out.write<u16>(DWARF_VERSION);
    out.write<u16>(ADDRESS_BYTES as u16); // and no segments
    const headerLength = beginLength(out);
    out.byte(1); // addresses count in bytes
    out.byte(1); // one operation in an instruction
    out.byte(1); // a row is a statement by default
    out.byte(LINE_BASE);
    out.byte(LINE_RANGE);
    out.byte(FIRST_SPECIAL);
    out.bytes(changetype<usize>(OPERAND_COUNTS), OPERAND_COUNTS.length);
    beginPaths(out, 1);
    unit.directory.writeTo(out);
    beginPaths(out, this.files.length);
    for (let i = 0; i < this.files.length; i++) this.files[i].writeTo(out);
    endLength(out, headerLength);
    for (let i = 0; i < this.addressFields.length; i++)
      sections.noteFixup(DwarfSection.Lines, out.length + this.addressFields[i], DwarfSection.Code);
    out.bytes(this.program.start, this.program.length);
    endLength(out, length);
  }

  private writeOperation(opcode: LineOpcode, operand: u32): void {
    this.program.byte(opcode);
    this.program.unsignedLeb(operand);
  }

  private writeExtended(opcode: ExtendedLineOpcode, operandBytes: u32): void {
    this.writeOperation(LineOpcode.Extended, 1 + operandBytes);
    this.program.byte(opcode);
  }
}

/** A table of directories or files, whose one column is the path. */
function beginPaths(out: ByteWriter, count: i32): void {
  out.byte(1);
  out.byte(LineContent.Path);
  out.byte(Form.String);
  out.unsignedLeb(count);
}
