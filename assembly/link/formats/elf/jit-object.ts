// The object file through which a debugger learns of a JIT's code. It lies in memory behind that code, and holds none.
// Its addresses count from the code's start, until whoever places the code adds that to `addressFields`.

import { Fragment } from "../../../backend/machine/fragment";
import { FrameColumns } from "../../../backend/machine/frame-rows";
import { Architecture } from "../../../model/platform";
import { ByteWriter } from "../../../support/byte-writer";
import { Utf8Text } from "../../../support/utf8-text";
import { DwarfSection, DwarfSections } from "../../dwarf/sections";
import { FrameTable } from "../../frame-table";
import { OutputFile, Patchwork } from "../../patchwork";
import { addDebugSections } from "./debug";
import { ElfFile, FileType, Section, SectionFlags, SectionType } from "./file";
import { machineFor } from "./relocation-types";
import { SYMBOL_BYTES, SymbolInfo, writeSymbol } from "./symbols";

export class JitObject {
  /** The offsets in the file of the addresses, which have 64 bits. */
  readonly addressFields: u32[] = [];
  private readonly file: ElfFile;
  private readonly text: Section;
  private readonly frames: FrameTable;
  private readonly starts: u32[] = [];
  private readonly symbols: ByteWriter = new ByteWriter();
  private readonly names: ByteWriter = new ByteWriter();

  constructor(architecture: Architecture, columns: FrameColumns) {
    const file = new ElfFile(FileType.Relocatable, machineFor(architecture));
    this.file = file;
    this.text = file.add(".text", SectionType.Zeros, SectionFlags.Code, 1, new Patchwork());
    this.frames = new FrameTable(columns);
    this.symbols.zeros(SYMBOL_BYTES);
    this.names.byte(0);
  }

  /** By ascending start. */
  addFunction(name: Utf8Text, fragment: Fragment, start: u32): void {
    writeSymbol(this.symbols, this.names.length, SymbolInfo.GlobalFunction, this.text.index, start, fragment.codeSize);
    name.writeTo(this.names);
    this.frames.add(fragment);
    this.starts.push(start);
    this.text.size = start + fragment.codeSize;
  }

  /** `address`: where the file itself will lie. */
  finish(address: u32, dwarf: DwarfSections | null): OutputFile {
    const file = this.file;
    const frames = this.frames;
    file.align(sizeof<u64>());
    const framesAddress = address + file.nextAddress - file.bias;
    for (let i = 0; i < this.starts.length; i++) frames.locate(i, this.starts[i] - framesAddress);
    const ehFrame = file.addBytes(".eh_frame", SectionType.Bits, SectionFlags.ReadOnly, sizeof<u64>(), frames.bytes);
    ehFrame.address = file.bias + framesAddress;
    const debugSections = addDebugSections(file, dwarf);
    for (let i = 0; dwarf !== null && i < dwarf.fixups.length; i++) {
      const fixup = dwarf.fixups.at(i);
      if (fixup.target === DwarfSection.Code)
        this.addressFields.push(debugSections[fixup.section].offset + fixup.field);
    }
    const strings = file.addBytes(".strtab", SectionType.Strings, SectionFlags.Unloaded, 1, this.names);
    const symbols = file.addBytes(".symtab", SectionType.Symbols, SectionFlags.Unloaded, sizeof<u64>(), this.symbols);
    symbols.asTable(SYMBOL_BYTES, strings).info = 1;
    const output = file.finish(new OutputFile(), 0);
    this.addressFields.push(file.addressFieldOf(this.text));
    this.addressFields.push(file.addressFieldOf(ehFrame));
    return output;
  }
}
