// A COFF object. It names nothing outside itself but functions of the system's DLLs, and asks for their libraries.

import { SYSTEM_DATA_BYTES } from "../../../model/abi/program";
import { ByteWriter } from "../../../support/byte-writer";
import { DWARF_SECTION_NAMES, DwarfSection, DwarfSections } from "../../dwarf/sections";
import { Fixups } from "../../fixups";
import { CODE_ADDRESS, CODE_LINE_BYTES, Image, PART_ALIGNMENT } from "../../image";
import { OutputFile, Patchwork } from "../../patchwork";
import { writeDebuggerList } from "../debugger-list";
import { CoffFile, RelocationType, Section, SectionFlags } from "./coff";
import { listCallTargets } from "./flow-guard";
import { writeFunctionTable } from "./function-table";
import { librariesOf, SLOT_BYTES, SLOT_PREFIX, systemLibraryOf } from "./imports";
import { SymbolInfo, UNDEFINED_SECTION } from "./symbol-table";
import { addCodeSymbols, addDebuggerSymbols } from "./symbols";
import { UnwindTable } from "./unwind";

/** A symbol that relocations name, and the address in the image at which what it stands for starts. */
class Anchor {
  constructor(
    readonly symbol: i32,
    readonly address: u32,
  ) {}
}

export function writeObject(image: Image): OutputFile {
  return new ObjectWriter(image).write();
}

class ObjectWriter {
  private readonly file: CoffFile = new CoffFile();
  /** By ascending address. What the image does not hold gets made-up ones behind it. */
  private readonly anchors: Anchor[] = [];
  private outerBytes: u32 = 0;

  constructor(private readonly image: Image) {}

  write(): OutputFile {
    const file = this.file;
    const image = this.image;
    const text = file.addAligned(".text", SectionFlags.Code, CODE_LINE_BYTES, image.layout.code);
    const rdata = file.addAligned(".rdata", SectionFlags.ReadOnly, PART_ALIGNMENT, image.readOnlyParts());
    this.anchors.push(new Anchor(this.symbolOf(text), CODE_ADDRESS));
    this.anchors.push(new Anchor(this.symbolOf(rdata), image.namesAddress));
    this.addUnwinding();
    if (image.dwarf) this.addDebugSections(image.dwarf!);
    this.addSystemData();
    if (image.debuggerHook !== 0) this.addDebuggerList(text);
    this.addImports();
    this.relocate(text, rdata);
    addCodeSymbols(file.symbols, image, text);
    listCallTargets(file, image, text);
    return file.finishObject(image.newFile());
  }

  private get codeSymbol(): i32 {
    return this.anchors[0].symbol;
  }

  private symbolOf(section: Section): i32 {
    return this.file.symbols.add(section.name, SymbolInfo.Local, section.ordinal, 0);
  }

  private addUnwinding(): void {
    const unwind = UnwindTable.of(this.image.layout);
    const table = writeFunctionTable(unwind, CODE_ADDRESS, 0);
    const xdata = this.file.addAligned(".xdata", SectionFlags.ReadOnly, sizeof<u32>(), Patchwork.of(unwind.infos));
    const pdata = this.file.addAligned(".pdata", SectionFlags.ReadOnly, sizeof<u32>(), table);
    const symbols = [this.codeSymbol, this.codeSymbol, this.symbolOf(xdata)];
    for (let i = 0; i < unwind.entries.length * symbols.length; i++)
      pdata.relocate(i * sizeof<u32>(), RelocationType.ImageOffset32, symbols[i % symbols.length]);
  }

  /** An object's DWARF already counts its addresses from the code. */
  private addDebugSections(dwarf: DwarfSections): void {
    const sections: Section[] = [];
    const symbols: i32[] = [];
    for (let i = 0; i < DwarfSection.Code; i++) {
      sections.push(
        this.file.addAligned(DWARF_SECTION_NAMES[i], SectionFlags.Unneeded, 1, Patchwork.of(dwarf.contents[i])),
      );
      symbols.push(this.symbolOf(sections[i]));
    }
    for (let i = 0; i < dwarf.fixups.length; i++) {
      const fixup = dwarf.fixups.at(i);
      const section = sections[fixup.section];
      if (fixup.target === DwarfSection.Code) section.relocate(fixup.field, RelocationType.Address64, this.codeSymbol);
      else section.relocate(fixup.field, RelocationType.SectionOffset32, symbols[fixup.target]);
    }
  }

  private addSystemData(): void {
    const section = this.file.addAligned(".bss", SectionFlags.Zeros, PART_ALIGNMENT, new Patchwork());
    section.zeroBytes = SYSTEM_DATA_BYTES;
    this.image.layout.systemDataAddress = this.addOuterAnchor(this.symbolOf(section), SYSTEM_DATA_BYTES);
  }

  private addDebuggerList(text: Section): void {
    const list = Patchwork.of(writeDebuggerList());
    const section = this.file.addAligned(".data", SectionFlags.Writable, sizeof<u64>(), list);
    this.image.layout.instanceAddress = this.addOuterAnchor(this.symbolOf(section), list.size as u32);
    addDebuggerSymbols(this.file.symbols, this.image, text, section);
  }

  private addImports(): void {
    const imports = this.image.layout.importedFunctions;
    for (let i = 0; i < imports.length; i++) {
      const symbol = this.file.symbols.add(SLOT_PREFIX + imports[i].name, SymbolInfo.Global, UNDEFINED_SECTION, 0);
      imports[i].slotAddress = this.addOuterAnchor(symbol, SLOT_BYTES);
    }
    const libraries = librariesOf(imports);
    // MinGW's ld would warn of these directives. It reads only the first such section, so that one is blank.
    this.addDirectives(" ");
    this.addDirectives(
      libraries.map<string>((name: string): string => ` /DEFAULTLIB:${systemLibraryOf(name)}`).join(""),
    );
  }

  private addDirectives(text: string): void {
    const directives = new ByteWriter();
    directives.ascii(text);
    this.file.addAligned(".drectve", SectionFlags.Directives, 1, Patchwork.of(directives));
  }

  /** Gives an address for `size` bytes that lie in neither part of the image. */
  private addOuterAnchor(symbol: i32, size: u32): u32 {
    const address = this.image.endAddress + PART_ALIGNMENT + this.outerBytes;
    this.outerBytes += size;
    this.anchors.push(new Anchor(symbol, address));
    return address;
  }

  private relocate(text: Section, rdata: Section): void {
    const image = this.image;
    const fixups = new Fixups(image, false);
    for (let i = 0; i < fixups.length; i++) {
      const fixup = fixups.at(i);
      const anchor = this.anchorOf(fixup.target);
      const isInCode = image.isInCode(fixup.field);
      const offset = fixup.field - (isInCode ? CODE_ADDRESS : image.namesAddress);
      (isInCode ? text : rdata).relocate(offset, RelocationType.Distance32, anchor.symbol);
      // COFF keeps the addend in the field, and counts from the field's end.
      store<u32>(fixup.place, fixup.target - anchor.address + fixup.addend + sizeof<u32>());
    }
  }

  private anchorOf(address: u32): Anchor {
    let index = 0;
    while (index + 1 < this.anchors.length && this.anchors[index + 1].address <= address) index++;
    return this.anchors[index];
  }
}
