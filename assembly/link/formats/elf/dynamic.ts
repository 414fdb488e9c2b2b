// What the dynamic loader reads in a shared library: the symbols with their GNU hash table, and a slot for each import.

import { ByteWriter } from "../../../support/byte-writer";
import { Image, SEGMENT_ALIGNMENT } from "../../image";
import { addDebuggerList } from "./debugger-list";
import { ElfFile, Permissions, Section, SectionFlags, SectionType, SegmentType, writeName } from "./file";
import { GnuHashTable } from "./gnu-hash";
import { machineOf, slotRelocationType } from "./relocation-types";
import { Home, RELOCATION_BYTES, SYMBOL_BYTES, SymbolInfo, SymbolTable, writeRelocation } from "./symbols";

const enum Tag {
  End = 0,
  Strings = 5,
  Symbols = 6,
  Relocations = 7,
  RelocationsSize = 8,
  RelocationBytes = 9,
  StringsSize = 10,
  SymbolBytes = 11,
  GnuHash = 0x6fff_fef5,
}

const ENTRY_BYTES: i32 = 16;
const SLOT_BYTES: i32 = 8;
const UNDEFINED_SECTION: u16 = 0;

export class DynamicLinking {
  private readonly entries: ByteWriter = new ByteWriter();
  debuggerList: Section | null = null;

  constructor(
    private readonly file: ElfFile,
    private readonly image: Image,
  ) {}

  /** Ends the read-only segment, and adds the writable one. */
  add(code: Home, constants: Home): void {
    const file = this.file;
    const image = this.image;
    const imports = image.importedNames;
    const names = new ByteWriter();
    const symbols = new SymbolTable(image);
    names.byte(0);
    for (let i = 0; i < imports.length; i++) {
      symbols.add(writeName(names, imports[i]), SymbolInfo.GlobalFunction, UNDEFINED_SECTION, 0, 0);
    }
    const table = new GnuHashTable(image.publicSymbols, symbols.count);
    for (let i = 0; i < table.order.length; i++) {
      const symbol = image.publicSymbols[table.order[i]];
      symbols.addPublic(writeName(names, symbol.name), symbol, code, constants);
    }

    const strings = this.addListed(Tag.Strings, ".dynstr", SectionType.Strings, names);
    const dynamicSymbols = this.addListed(Tag.Symbols, ".dynsym", SectionType.DynamicSymbols, symbols.bytes);
    dynamicSymbols.asTable(SYMBOL_BYTES, strings).info = 1;
    this.addListed(Tag.GnuHash, ".gnu.hash", SectionType.GnuHash, table.bytes).asTable(0, dynamicSymbols);
    this.list(Tag.StringsSize, strings.size);
    this.list(Tag.SymbolBytes, SYMBOL_BYTES);
    if (imports.length > 0) this.addRelocations(dynamicSymbols);
    this.list(Tag.End, 0);
    file.align(SLOT_BYTES);
    file.endLoadedSegment(Permissions.Read);
    this.addWritable(strings);
  }

  /** The slots come right behind, in the next segment. */
  private addRelocations(symbols: Section): void {
    const file = this.file;
    const count = this.image.importedNames.length;
    const type = slotRelocationType(machineOf(this.image));
    const relocations = new ByteWriter();
    file.align(SLOT_BYTES);
    const slots = file.nextAddress + count * RELOCATION_BYTES + SEGMENT_ALIGNMENT;
    for (let i = 0; i < count; i++) writeRelocation(relocations, slots + i * SLOT_BYTES - file.bias, type, i + 1, 0);
    this.addListed(Tag.Relocations, ".rela.dyn", SectionType.Relocations, relocations).asTable(
      RELOCATION_BYTES,
      symbols,
    );
    this.list(Tag.RelocationsSize, relocations.length);
    this.list(Tag.RelocationBytes, RELOCATION_BYTES);
    this.image.importSlotsAddress = slots;
  }

  private addWritable(strings: Section): void {
    const file = this.file;
    const slots = new ByteWriter();
    slots.zeros(this.image.importedNames.length * SLOT_BYTES);
    if (slots.length > 0) file.addBytes(".got", SectionType.Bits, SectionFlags.Writable, SLOT_BYTES, slots);
    const dynamic = file.addBytes(".dynamic", SectionType.Dynamic, SectionFlags.Writable, SLOT_BYTES, this.entries);
    if (this.image.debuggerHook !== 0) {
      this.debuggerList = addDebuggerList(file);
      this.image.layout.relocateInstance(this.debuggerList!.address);
    }
    file.endLoadedSegment(Permissions.ReadWrite);
    file.pointTo(SegmentType.Dynamic, Permissions.ReadWrite, dynamic.asTable(ENTRY_BYTES, strings));
  }

  private addListed(tag: Tag, name: string, type: SectionType, bytes: ByteWriter): Section {
    const section = this.file.addBytes(name, type, SectionFlags.ReadOnly, type === SectionType.Strings ? 1 : 8, bytes);
    this.list(tag, section.address - this.file.bias);
    return section;
  }

  private list(tag: Tag, value: u32): void {
    this.entries.write<u64>(tag);
    this.entries.write<u64>(value);
  }
}
