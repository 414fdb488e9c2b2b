// `.debug_info`: its units, and a reader that holds one entry at a time.

import { Attribute, COMPILE_UNIT_TYPE, Form, Tag } from "../../model/dwarf";
import { SourceUnit } from "../../model/source";
import { RecordList } from "../../support/record-list";
import { Abbreviation, Abbreviations, ATTRIBUTE_LIMIT } from "./abbreviations";
import { ReadingBudget } from "./budget";
import { Cursor } from "./cursor";
import { givesAddress, isAddressIndex, isStringIndex, readValue, VARIABLE_SIZE } from "./forms";
import { DebugSection, DebugSections } from "./sections";

/** No entry lies there, since a unit's header does. */
export const NO_ENTRY: u32 = 0;

export class Unit {
  /** Offsets in the section. */
  start: u32 = 0;
  firstEntry: u32 = 0;
  end: u32 = 0;
  version: u32 = 0;
  addressBytes: u32 = 0;
  abbreviations: StaticArray<i32> | null = null;

  // From its first entry.
  stringOffsetsBase: u32 = 0;
  addressBase: u32 = 0;
  rangeListsBase: u32 = 0;
  baseAddress: u64 = 0;
  /** The addresses of strings, or 0. */
  name: usize = 0;
  directory: usize = 0;
  language: u32 = 0;

  /** Its files lie from here on among those of all units. */
  firstFile: u32 = 0;
  fileCount: u32 = 0;
  /** Made when it is first asked for. */
  described: SourceUnit | null = null;
}

@unmanaged
class UnitStart {
  offset!: u32;
}

@unmanaged
class Value {
  bits!: u64;
  form!: Form;
  stamp!: u32;
}

export class EntryReader {
  readonly units: Unit[] = [];
  readonly cursor: Cursor;
  unit: Unit = new Unit();
  /** Of the entry at hand. */
  offset: u32 = 0;
  private readonly unitStarts: RecordList<UnitStart> = new RecordList<UnitStart>();
  private lastUnit: i32 = 0;
  private readonly abbreviations: Abbreviations;
  /** By attribute. One holds for the entry at hand if its stamp is the latest. */
  private readonly values: RecordList<Value> = new RecordList<Value>();
  private stamp: u32 = 1;

  constructor(
    readonly sections: DebugSections,
    readonly budget: ReadingBudget,
  ) {
    this.cursor = new Cursor(sections);
    this.abbreviations = new Abbreviations(sections, budget);
    for (let i: u32 = 0; i < ATTRIBUTE_LIMIT; i++) {
      const value = this.values.add();
      value.bits = 0;
      value.stamp = 0;
    }
  }

  /** Goes to the next unit that Gyre can read, and reads its first entry. Returns whether there is one. */
  nextUnit(): bool {
    const cursor = this.cursor;
    const base = this.sections.starts[DebugSection.Info];
    for (let start = this.unit.end; this.budget.spend(1); start = (cursor.end - base) as u32) {
      cursor.open(DebugSection.Info, start).enterTable();
      if (cursor.isBroken) break;
      if (this.readUnit(start)) return true;
    }
    return false;
  }

  /** Null at the end of a list of children, and where the cursor breaks. Then `read` or `skip` must follow. */
  @inline
  begin(): Abbreviation | null {
    const cursor = this.cursor;
    const table = this.unit.abbreviations!;
    this.offset = (cursor.at - this.sections.starts[DebugSection.Info]) as u32;
    const code = cursor.unsigned();
    if (code === 0) return null;
    if (code < (table.length as u64) && table[code as i32] !== 0)
      return this.abbreviations.list.at(table[code as i32] - 1);
    cursor.abandon();
    return null;
  }

  @inline
  skip(abbreviation: Abbreviation): void {
    if (abbreviation.size !== VARIABLE_SIZE) this.cursor.skip(abbreviation.size);
    else this.skipValues(abbreviation);
  }

  read(abbreviation: Abbreviation): void {
    const cursor = this.cursor;
    const attributes = this.abbreviations.attributes;
    const values = this.values;
    const start = cursor.at;
    const stamp = ++this.stamp;
    for (let i = abbreviation.firstAttribute, end = abbreviation.endAttribute; i < end; i++) {
      const specification = attributes.at(i);
      const value = values.at(specification.attribute);
      const size = specification.size;
      value.form = specification.form;
      value.stamp = stamp;
      if (size > 0) value.bits = cursor.fixed(size);
      else if (size === 0) value.bits = specification.implicitValue;
      else this.readVariableSize(value);
    }
    this.payFor(abbreviation, start);
  }

  /** Reads the entry at an offset, and returns its tag. That is 0, and there are no attributes, if there is none. */
  readAt(offset: u32): Tag {
    this.stamp++;
    const index = this.unitStarts.search(offset, this.lastUnit);
    if (index < 0 || offset < this.units[index].firstEntry || offset >= this.units[index].end) return 0 as Tag;
    this.lastUnit = index;
    this.unit = this.units[index];
    this.cursor.open(DebugSection.Info, offset).end = this.sections.starts[DebugSection.Info] + this.unit.end;
    const abbreviation = this.begin();
    if (!abbreviation) return 0 as Tag;
    this.read(abbreviation);
    return abbreviation.tag;
  }

  @inline
  has(attribute: Attribute): bool {
    return this.values.at(attribute).stamp === this.stamp;
  }

  formOf(attribute: Attribute): Form {
    return this.has(attribute) ? this.values.at(attribute).form : (0 as Form);
  }

  /** 0 if it is missing, or is no number of 32 bits. */
  number(attribute: Attribute): u32 {
    const value = this.values.at(attribute);
    // No output may depend on an address in the compiler.
    return value.stamp === this.stamp && value.bits <= u32.MAX_VALUE && !givesAddress(value.form)
      ? (value.bits as u32)
      : 0;
  }

  /** All ones if it is no address. */
  address(attribute: Attribute): u64 {
    const form = this.formOf(attribute);
    if (isAddressIndex(form)) return this.addressAt(this.values.at(attribute).bits);
    return form === Form.Address ? this.values.at(attribute).bits : u64.MAX_VALUE;
  }

  addressAt(index: u64): u64 {
    return this.sections.itemAt(DebugSection.Addresses, this.unit.addressBase, index, this.unit.addressBytes);
  }

  /** The offset of an entry, or `NO_ENTRY`. */
  reference(attribute: Attribute): u32 {
    const form = this.formOf(attribute);
    if (form < Form.ReferenceAddress || form > Form.ReferenceUnsigned) return NO_ENTRY;
    return this.number(attribute) + (form === Form.ReferenceAddress ? 0 : this.unit.start);
  }

  /** The address of a string, or 0. */
  string(attribute: Attribute): usize {
    return this.stringOf(this.formOf(attribute), this.values.at(attribute).bits);
  }

  stringOf(form: Form, value: u64): usize {
    const sections = this.sections;
    if (form === Form.String) return value as usize;
    if (form === Form.StringOffset) return sections.stringAt(DebugSection.Strings, value);
    if (form === Form.LineStringOffset) return sections.stringAt(DebugSection.LineStrings, value);
    if (!isStringIndex(form)) return 0;
    const offset = sections.itemAt(DebugSection.StringOffsets, this.unit.stringOffsetsBase, value, sizeof<u32>());
    return sections.stringAt(DebugSection.Strings, offset);
  }

  /** An index among the files of all units, where 0 stands for none. */
  file(attribute: Attribute): u32 {
    const number = this.number(attribute);
    return this.has(attribute) && number < this.unit.fileCount ? this.unit.firstFile + number : 0;
  }

  /** Sets a cursor on an expression, which is empty if the attribute is none. */
  openExpression(attribute: Attribute, cursor: Cursor): Cursor {
    const isExpression = this.formOf(attribute) === Form.Expression;
    cursor.isBroken = false;
    cursor.at = isExpression ? (this.values.at(attribute).bits as usize) : this.cursor.end;
    cursor.end = this.cursor.end;
    const size = cursor.unsigned() as usize;
    cursor.end = cursor.at + size;
    return cursor;
  }

  private readVariableSize(value: Value): void {
    if (value.form === Form.Indirect) value.form = this.cursor.unsigned() as Form;
    value.bits = readValue(this.cursor, value.form, this.unit.addressBytes);
  }

  private skipValues(abbreviation: Abbreviation): void {
    const cursor = this.cursor;
    const attributes = this.abbreviations.attributes;
    const ignored = this.values.at(0);
    const start = cursor.at;
    let fixedBytes: u64 = 0;
    for (let i = abbreviation.firstAttribute, end = abbreviation.endAttribute; i < end; i++) {
      const specification = attributes.at(i);
      if (specification.size !== VARIABLE_SIZE) {
        fixedBytes += specification.size;
        continue;
      }
      cursor.skip(fixedBytes);
      fixedBytes = 0;
      ignored.form = specification.form;
      this.readVariableSize(ignored);
    }
    cursor.skip(fixedBytes);
    this.payFor(abbreviation, start);
  }

  /** For the values that began at `start`. None of them holds if the cursor has broken. */
  @inline
  private payFor(abbreviation: Abbreviation, start: usize): void {
    const cursor = this.cursor;
    const steps = abbreviation.endAttribute - abbreviation.firstAttribute + ((cursor.at - start) as u32);
    if (!this.budget.spend(steps)) cursor.abandon();
    if (cursor.isBroken) this.stamp++;
  }

  /** The cursor stands behind its length. */
  private readUnit(start: u32): bool {
    const cursor = this.cursor;
    const base = this.sections.starts[DebugSection.Info];
    const version = cursor.fixed(2) as u32;
    if (version !== 4 && (version !== 5 || cursor.byte() !== COMPILE_UNIT_TYPE)) return false;
    let addressBytes = version === 5 ? cursor.byte() : 0;
    const abbreviationsOffset = cursor.fixed(4) as u32;
    if (version === 4) addressBytes = cursor.byte();
    if ((addressBytes !== 4 && addressBytes !== 8) || !this.budget.admitsRecord()) return false;
    const unit = new Unit();
    unit.start = start;
    unit.firstEntry = (cursor.at - base) as u32;
    unit.end = (cursor.end - base) as u32;
    unit.version = version;
    unit.addressBytes = addressBytes;
    unit.abbreviations = this.abbreviations.tableAt(abbreviationsOffset, addressBytes);
    this.unit = unit;
    const abbreviation = this.begin();
    if (!abbreviation || abbreviation.tag !== Tag.CompileUnit) return false;
    this.read(abbreviation);
    unit.stringOffsetsBase = this.number(Attribute.StringOffsetsBase);
    unit.addressBase = this.number(Attribute.AddressBase);
    unit.rangeListsBase = this.number(Attribute.RangeListsBase);
    unit.baseAddress = this.has(Attribute.LowPc) ? this.address(Attribute.LowPc) : 0;
    unit.name = this.string(Attribute.Name);
    unit.directory = this.string(Attribute.Directory);
    unit.language = this.number(Attribute.Language);
    this.units.push(unit);
    this.unitStarts.add().offset = start;
    return true;
  }
}
