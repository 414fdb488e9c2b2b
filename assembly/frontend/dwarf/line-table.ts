// `.debug_line`: runs the units' programs, and keeps the rows of the code that the linker has kept. DWARF 5, section 6.2.

import { ExtendedLineOpcode, Form, LineContent, LineOpcode } from "../../model/dwarf";
import { RecordList } from "../../support/record-list";
import { Cursor } from "./cursor";
import { EntryReader, Unit } from "./entries";
import { Files } from "./files";
import { readValue } from "./forms";
import { DebugSection } from "./sections";

const HIGHEST_OPCODE: u32 = 255;
/** Of the table, and of the code. Room that stays untouched costs less than outgrown lists do. */
const LEAST_USUAL_ROW_BYTES: u32 = 4;

@unmanaged
export class LineRow {
  address!: u32;
  file!: u32;
  line!: u32;
  /** 0 if it would not fit. */
  column!: u16;
  endsPrologue!: bool;
  protected padding!: u8;
}

/** Rows that ascend, and cover the addresses from `start` up to `end`. */
@unmanaged
class Sequence {
  start!: u32;
  end!: u32;
  firstRow!: i32;
  endRow!: i32;
  unit!: i32;
}

/** What a table's header says of its program. */
class Encoding {
  addressUnit: u32 = 0;
  lineBase: i32 = 0;
  lineRange: u32 = 0;
  firstSpecial: u32 = 0;
  /** A byte for each opcode from 1 up to `firstSpecial`. */
  operandCounts: usize = 0;
}

export class LineTable {
  readonly files: Files;
  private readonly rows: RecordList<LineRow> = new RecordList<LineRow>();
  private sequences: RecordList<Sequence> = new RecordList<Sequence>();
  private lastSequence: i32 = 0;
  private lastRow: i32 = 0;

  private readonly cursor: Cursor;
  private readonly encoding: Encoding = new Encoding();
  private readonly directories: usize[] = [];

  constructor(
    private readonly entries: EntryReader,
    private readonly codeSize: u32,
  ) {
    this.files = new Files(entries.budget);
    this.cursor = new Cursor(entries.sections);
    this.rows.expect(min(entries.sections.sizes[DebugSection.Lines], codeSize) / LEAST_USUAL_ROW_BYTES);
  }

  /** For the unit at hand. */
  readTable(offset: u32): void {
    const cursor = this.cursor.open(DebugSection.Lines, offset);
    const unit = this.entries.unit;
    cursor.enterTable();
    if (!this.entries.budget.spend((cursor.end - cursor.at) as u32)) return;
    unit.firstFile = this.files.count;
    if (!this.readHeader(unit)) return;
    unit.fileCount = this.files.count - unit.firstFile;
    while (cursor.hasMore) this.readSequence(unit);
  }

  /** Once all tables are read. */
  sort(): void {
    const order = this.sequences.order();
    const sorted = new RecordList<Sequence>();
    sorted.expect(order.length);
    for (let i = 0; i < order.length; i++)
      memory.copy(
        changetype<usize>(sorted.add()),
        changetype<usize>(this.sequences.at(order[i])),
        offsetof<Sequence>(),
      );
    this.sequences = sorted;
  }

  rowAt(address: u32): LineRow | null {
    const index = this.sequences.search(address, this.lastSequence);
    if (index < 0 || address >= this.sequences.at(index).end) return null;
    const sequence = this.sequences.at(index);
    this.lastSequence = index;
    this.lastRow = this.rows.searchBetween(address, this.lastRow, sequence.firstRow, sequence.endRow);
    return this.rows.at(this.lastRow);
  }

  /** For the function between two addresses. Null if it has no rows. */
  unitOf(start: u32, end: u32): Unit | null {
    const sequence = this.sequenceOf(start, end);
    if (!sequence) return null;
    return this.entries.units[sequence.unit];
  }

  /** Likewise where its prologue ends, or 0 if no row says so. */
  endOfPrologue(start: u32, end: u32): u32 {
    const rows = this.rows;
    const sequence = this.sequenceOf(start, end);
    if (!sequence) return 0;
    const first = rows.searchBetween(start - 1, this.lastRow, sequence.firstRow, sequence.endRow) + 1;
    for (let i = first; i < sequence.endRow && rows.at(i).address < end; i++)
      if (rows.at(i).endsPrologue) return rows.at(i).address;
    return 0;
  }

  private sequenceOf(start: u32, end: u32): Sequence | null {
    const index = this.sequences.search(end - 1, this.lastSequence);
    if (index < 0 || this.sequences.at(index).end <= start) return null;
    return this.sequences.at(index);
  }

  /** Leaves the cursor at the program, and returns whether that can be run. */
  private readHeader(unit: Unit): bool {
    const cursor = this.cursor;
    const encoding = this.encoding;
    const version = cursor.fixed(2);
    if (version !== 4 && version !== 5) return false;
    if (version === 5) cursor.skip(2); // the sizes of an address and a segment
    const headerBytes = cursor.fixed(4);
    const headerStart = cursor.at;
    encoding.addressUnit = cursor.byte();
    cursor.skip(2); // the operations in an instruction, and whether rows are statements
    encoding.lineBase = cursor.byte() as i8;
    encoding.lineRange = cursor.byte();
    encoding.firstSpecial = cursor.byte();
    encoding.operandCounts = cursor.at;
    cursor.skip(encoding.firstSpecial - 1);
    this.directories.length = 0;
    if (version === 4) {
      this.readPlainPaths(unit);
    } else {
      this.readDescribedPaths(unit, false);
      this.readDescribedPaths(unit, true);
    }
    cursor.at = headerStart;
    cursor.skip(headerBytes);
    return !cursor.isBroken && encoding.lineRange !== 0;
  }

  /** Version 4 counts both from 1. */
  private readPlainPaths(unit: Unit): void {
    const cursor = this.cursor;
    this.directories.push(unit.directory);
    for (let path = cursor.string(); path !== 0 && load<u8>(path) !== 0; path = cursor.string())
      this.directories.push(path);
    this.addFile(unit, 0, 0);
    for (let name = cursor.string(); name !== 0 && load<u8>(name) !== 0; name = cursor.string()) {
      this.addFile(unit, cursor.unsigned(), name);
      cursor.unsigned(); // its time
      cursor.unsigned(); // its size
    }
  }

  /** Version 5 first says which columns the table has. */
  private readDescribedPaths(unit: Unit, areFiles: bool): void {
    const cursor = this.cursor;
    const columnCount = cursor.byte();
    const columns = cursor.at;
    for (let i: u32 = 0; i < 2 * columnCount; i++) cursor.unsigned();
    for (let left = cursor.unsigned(); left > 0 && !cursor.isBroken; left--) {
      let path: usize = 0;
      let directory: u64 = 0;
      for (let i: u32 = 0, column = columns; i < columnCount; i++) {
        const cell = cursor.at;
        cursor.at = column;
        const content = cursor.unsigned();
        const form = cursor.unsigned() as Form;
        column = cursor.at;
        cursor.at = cell;
        const value = readValue(cursor, form, unit.addressBytes);
        const isNumber = form === Form.Unsigned || form === Form.Data1 || form === Form.Data2;
        if (content === LineContent.Path) path = this.entries.stringOf(form, value);
        else if (content === LineContent.DirectoryIndex && isNumber) directory = value;
      }
      if (!this.entries.budget.spend(columnCount) || !this.entries.budget.admitsRecord()) cursor.abandon();
      else if (areFiles) this.addFile(unit, directory, path);
      else this.directories.push(path);
    }
  }

  /** The first directory is the unit's own. */
  private addFile(unit: Unit, directory: u64, name: usize): void {
    const path = directory < (this.directories.length as u64) ? this.directories[directory as i32] : 0;
    if (this.entries.budget.admitsRecord()) this.files.add(directory === 0 ? 0 : unit.directory, path, name);
    else this.cursor.abandon();
  }

  /** A linker marks the code that it drops with an address of 0, or one past all code. */
  private readSequence(unit: Unit): void {
    const rows = this.rows;
    const firstRow = rows.length;
    const end = this.runProgram(unit);
    if (rows.length === firstRow || end < (rows.last.address as u64) || end > (this.codeSize as u64)) {
      rows.truncate(firstRow);
      return;
    }
    const sequence = this.sequences.add();
    sequence.start = rows.at(firstRow).address;
    sequence.end = end as u32;
    sequence.firstRow = firstRow;
    sequence.endRow = rows.length;
    sequence.unit = this.entries.units.length - 1;
  }

  /** Adds the rows of a sequence, and returns the address where it ends, or 0 if it is of no use. */
  private runProgram(unit: Unit): u64 {
    const cursor = this.cursor;
    const encoding = this.encoding;
    const rows = this.rows;
    const firstRow = rows.length;
    let address: u64 = 0;
    let lowest: u64 = 1;
    let file: u64 = 1;
    let line: u32 = 1;
    let column: u64 = 0;
    let endsPrologue = false;
    let isUseful: bool = true;
    while (cursor.hasMore) {
      const opcode = cursor.byte();
      if (opcode >= encoding.firstSpecial) {
        const steps = opcode - encoding.firstSpecial;
        address += (steps / encoding.lineRange) * encoding.addressUnit;
        line += encoding.lineBase + (steps % encoding.lineRange);
      } else if (opcode !== LineOpcode.Copy) {
        switch (opcode) {
          case LineOpcode.Extended: {
            const size = cursor.unsigned();
            const extended = cursor.byte();
            if (extended === ExtendedLineOpcode.EndSequence) return isUseful ? address : 0;
            if (extended === ExtendedLineOpcode.SetAddress) address = cursor.fixed((size - 1) as u32);
            else cursor.skip(size - 1);
            // Steps would wrap a 64-bit mark round to real addresses.
            if (address > (this.codeSize as u64)) isUseful = false;
            break;
          }
          case LineOpcode.AdvancePc:
            address += cursor.unsigned() * encoding.addressUnit;
            break;
          case LineOpcode.AdvanceLine:
            line += cursor.signed() as u32;
            break;
          case LineOpcode.SetFile:
            file = cursor.unsigned();
            break;
          case LineOpcode.SetColumn:
            column = cursor.unsigned();
            break;
          case LineOpcode.ConstantAddPc:
            address += ((HIGHEST_OPCODE - encoding.firstSpecial) / encoding.lineRange) * encoding.addressUnit;
            break;
          case LineOpcode.FixedAdvancePc:
            address += cursor.fixed(2);
            break;
          case LineOpcode.SetPrologueEnd:
            endsPrologue = true;
            break;
          default:
            for (let left = load<u8>(encoding.operandCounts + opcode - 1); left > 0; left--) cursor.unsigned();
        }
        continue;
      }
      isUseful =
        isUseful && address >= lowest && address <= (this.codeSize as u64) && this.entries.budget.admitsRecord();
      if (!isUseful) continue;
      // Of the rows for one address, the last holds.
      const isRepeated = rows.length > firstRow && address === lowest;
      const row = isRepeated ? rows.last : rows.add();
      row.address = address as u32;
      row.file = file < (unit.fileCount as u64) ? unit.firstFile + (file as u32) : 0;
      row.line = line;
      row.column = column <= u16.MAX_VALUE ? (column as u16) : 0;
      row.endsPrologue = endsPrologue || (isRepeated && row.endsPrologue);
      lowest = address;
      endsPrologue = false;
    }
    return 0;
  }
}
