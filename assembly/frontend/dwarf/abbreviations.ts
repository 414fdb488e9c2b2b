// `.debug_abbrev`: the tag and the attributes of each kind of entry.

import { Attribute, Form, Tag } from "../../model/dwarf";
import { RecordList } from "../../support/record-list";
import { ReadingBudget } from "./budget";
import { Cursor } from "./cursor";
import { sizeOfForm, VARIABLE_SIZE } from "./forms";
import { DebugSection, DebugSections } from "./sections";

/** All attributes that Gyre reads lie below this. */
export const ATTRIBUTE_LIMIT: u32 = 0x80;
/** Producers count codes from 1, if with gaps. */
const CODE_LIMIT: u64 = 1 << 16;

@unmanaged
export class AttributeSpecification {
  /** 0 for one from `ATTRIBUTE_LIMIT` on. */
  attribute!: Attribute;
  form!: Form;
  size!: i32;
  implicitValue!: u32;
}

@unmanaged
export class Abbreviation {
  code!: u32;
  tag!: Tag;
  firstAttribute!: i32;
  endAttribute!: i32;
  /** Of all the values together, or `VARIABLE_SIZE`. */
  size!: i32;
  hasChildren!: bool;
  hasAddresses!: bool;
  /** It has neither, and is no function, as most entries are. */
  isPlain!: bool;
  protected padding!: u8;
}

export class Abbreviations {
  readonly list: RecordList<Abbreviation> = new RecordList<Abbreviation>();
  readonly attributes: RecordList<AttributeSpecification> = new RecordList<AttributeSpecification>();
  private readonly tables: Map<u64, StaticArray<i32>> = new Map<u64, StaticArray<i32>>();
  private readonly cursor: Cursor;

  constructor(
    sections: DebugSections,
    private readonly budget: ReadingBudget,
  ) {
    this.cursor = new Cursor(sections);
  }

  /** By code: an index of `list` plus 1, or 0. */
  tableAt(offset: u32, addressBytes: u32): StaticArray<i32> {
    const key = ((offset as u64) << 8) | addressBytes;
    if (!this.tables.has(key)) this.tables.set(key, this.readTable(offset, addressBytes));
    return this.tables.get(key);
  }

  private readTable(offset: u32, addressBytes: u32): StaticArray<i32> {
    const cursor = this.cursor.open(DebugSection.Abbreviations, offset);
    const first = this.list.length;
    let highest: u32 = 0;
    for (let code = cursor.unsigned(); code !== 0 && code < CODE_LIMIT; code = cursor.unsigned()) {
      if (!this.budget.admitsRecord()) break;
      this.readAbbreviation(code as u32, addressBytes);
      highest = max(highest, code as u32);
    }
    if (!this.budget.spend(highest * sizeof<i32>())) return new StaticArray<i32>(0);
    const table = new StaticArray<i32>(highest + 1);
    for (let i = first; i < this.list.length; i++) table[this.list.at(i).code] = i + 1;
    return table;
  }

  private readAbbreviation(code: u32, addressBytes: u32): void {
    const cursor = this.cursor;
    const abbreviation = this.list.add();
    abbreviation.code = code;
    abbreviation.tag = cursor.unsigned() as Tag;
    abbreviation.hasChildren = cursor.byte() !== 0;
    abbreviation.hasAddresses = false;
    abbreviation.firstAttribute = this.attributes.length;
    abbreviation.size = 0;
    while (this.budget.admitsRecord()) {
      const attribute = cursor.unsigned();
      const form = cursor.unsigned() as Form;
      if (attribute === 0) break;
      const specification = this.attributes.add();
      const size = sizeOfForm(form, addressBytes);
      specification.attribute = (attribute < ATTRIBUTE_LIMIT ? attribute : 0) as Attribute;
      specification.form = form;
      specification.size = size;
      specification.implicitValue = form === Form.ImplicitConstant ? (cursor.signed() as u32) : 0;
      abbreviation.size =
        size === VARIABLE_SIZE || abbreviation.size === VARIABLE_SIZE ? VARIABLE_SIZE : abbreviation.size + size;
      if (attribute === Attribute.LowPc || attribute === Attribute.Ranges) abbreviation.hasAddresses = true;
    }
    abbreviation.endAttribute = this.attributes.length;
    abbreviation.isPlain =
      !abbreviation.hasChildren && !abbreviation.hasAddresses && abbreviation.tag !== Tag.Subprogram;
  }
}
