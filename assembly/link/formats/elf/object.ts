// A relocatable object, which names nothing outside itself. Its relocations lead from one of its sections to another.

import { ByteWriter } from "../../../support/byte-writer";
import { FieldKind, Fixups } from "../../fixups";
import { FrameTable } from "../../frame-table";
import { CODE_ADDRESS, CODE_LINE_BYTES, Image, PART_ALIGNMENT } from "../../image";
import { OutputFile } from "../../patchwork";
import { addDebugSections, relocateDebugSections } from "./debug";
import { addDebuggerList } from "./debugger-list";
import { ElfFile, FileType, Section, SectionFlags, SectionType } from "./file";
import { machineOf, relocationType } from "./relocation-types";
import { Home, RELOCATION_BYTES, SymbolInfo, SymbolTable, writeRelocation } from "./symbols";

export function writeObject(image: Image): OutputFile {
  const machine = machineOf(image);
  const file = new ElfFile(FileType.Relocatable, machine);
  const frames = FrameTable.of(image.layout);
  const text = file.add(".text", SectionType.Bits, SectionFlags.Code, CODE_LINE_BYTES, image.layout.code);
  const rodata = file.add(".rodata", SectionType.Bits, SectionFlags.ReadOnly, PART_ALIGNMENT, image.readOnlyParts());
  const ehFrame = file.addBytes(".eh_frame", SectionType.Bits, SectionFlags.ReadOnly, 4, frames.bytes);
  let debuggerList: Section | null = null;
  if (image.debuggerHook !== 0) debuggerList = addDebuggerList(file);
  file.forbidCodeOnStack();
  const dwarf = image.dwarf;
  const debugSections = addDebugSections(file, dwarf);

  const code = new Home(text, CODE_ADDRESS);
  const constants = new Home(rodata, image.namesAddress);
  const symbols = new SymbolTable(image);
  const codeSymbol = symbols.add(0, SymbolInfo.Section, text.index, 0, 0);
  const constantsSymbol = symbols.add(0, SymbolInfo.Section, rodata.index, 0, 0);
  const debugSymbols: i32[] = [];
  for (let i = 0; i < debugSections.length; i++)
    debugSymbols.push(symbols.add(0, SymbolInfo.Section, debugSections[i].index, 0, 0));
  debugSymbols.push(codeSymbol);
  const listSymbol = debuggerList ? symbols.add(0, SymbolInfo.Section, debuggerList.index, 0, 0) : 0;
  const symbolSection = symbols.addTo(file, code, constants, null, debuggerList);
  // Any address will do that lies in neither part.
  const listAddress = image.endAddress + PART_ALIGNMENT;
  image.layout.instanceAddress = listAddress;

  const inCode = new ByteWriter();
  const inConstants = new ByteWriter();
  const fixups = new Fixups(image, true);
  for (let i = 0; i < fixups.length; i++) {
    const fixup = fixups.at(i);
    const isFromCode = image.isInCode(fixup.field);
    const isToCode = image.isInCode(fixup.target);
    const isToList = fixup.target === listAddress;
    writeRelocation(
      isFromCode ? inCode : inConstants,
      fixup.field - (isFromCode ? code : constants).bias,
      relocationType(machine, fixup.kind),
      isToList ? listSymbol : isToCode ? codeSymbol : constantsSymbol,
      ((fixup.target - (isToList ? listAddress : (isToCode ? code : constants).bias)) as i64) + fixup.addend,
    );
  }
  const inFrames = new ByteWriter();
  const distance = relocationType(machine, FieldKind.Distance32);
  for (let i = 0; i < frames.startFields.length; i++) {
    writeRelocation(
      inFrames,
      frames.startFields[i],
      distance,
      codeSymbol,
      image.layout.placements[i].address - code.bias,
    );
  }
  addRelocations(file, text, inCode, symbolSection);
  addRelocations(file, rodata, inConstants, symbolSection);
  addRelocations(file, ehFrame, inFrames, symbolSection);
  if (dwarf) {
    const inDebug = relocateDebugSections(dwarf, machine, debugSymbols);
    for (let i = 0; i < inDebug.length; i++)
      if (inDebug[i].length > 0) addRelocations(file, debugSections[i], inDebug[i], symbolSection);
  }
  return file.finish(image.newFile(), 0);
}

function addRelocations(file: ElfFile, subject: Section, relocations: ByteWriter, symbols: Section): void {
  const name = `.rela${subject.name}`;
  const section = file.addBytes(name, SectionType.Relocations, SectionFlags.AboutSection, 8, relocations);
  section.asTable(RELOCATION_BYTES, symbols).info = subject.index;
}
