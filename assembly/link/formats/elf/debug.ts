// DWARF's sections in an ELF file.

import { ByteWriter } from "../../../support/byte-writer";
import { DWARF_SECTION_NAMES, DwarfSection, DwarfSections } from "../../dwarf/sections";
import { ElfFile, Section, SectionFlags, SectionType } from "./file";
import { absoluteRelocationType } from "./relocation-types";
import { writeRelocation } from "./symbols";

/** Returns them by `DwarfSection`. */
export function addDebugSections(file: ElfFile, dwarf: DwarfSections | null): Section[] {
  const sections: Section[] = [];
  for (let i = 0; dwarf !== null && i < DwarfSection.Code; i++)
    sections.push(file.addBytes(DWARF_SECTION_NAMES[i], SectionType.Bits, SectionFlags.Unloaded, 1, dwarf.contents[i]));
  return sections;
}

/** Moves each field's value into a relocation, and returns those by `DwarfSection`. `symbols`: the sections', likewise. */
export function relocateDebugSections(dwarf: DwarfSections, machine: u16, symbols: i32[]): ByteWriter[] {
  const relocations = dwarf.contents.map<ByteWriter>((): ByteWriter => new ByteWriter());
  for (let i = 0; i < dwarf.fixups.length; i++) {
    const fixup = dwarf.fixups.at(i);
    const content = dwarf.contents[fixup.section];
    const type = absoluteRelocationType(machine, fixup.target === DwarfSection.Code);
    // An object's addresses count from its code, so their upper halves are 0.
    writeRelocation(
      relocations[fixup.section],
      fixup.field,
      type,
      symbols[fixup.target],
      content.read<u32>(fixup.field),
    );
    content.patch<u32>(fixup.field, 0);
  }
  return relocations;
}
