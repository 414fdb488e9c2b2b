// A host that is linked with `/guard:cf` lets the system call, through a pointer, only the functions that its objects list.
// The system calls the runtime's adapters so: its handlers of faults, its timers, the starts of its threads.

import { ByteWriter } from "../../../support/byte-writer";
import { Role } from "../../code-layout";
import { CODE_ADDRESS, Image } from "../../image";
import { adapterName } from "../../names";
import { Patchwork } from "../../patchwork";
import { CoffFile, Section, SectionFlags } from "./coff";
import { ABSOLUTE_SECTION, SymbolInfo } from "./symbol-table";

/** The bit of `@feat.00` by which a linker trusts the list. */
const LISTS_CALL_TARGETS: u32 = 0x800;

export function listCallTargets(file: CoffFile, image: Image, text: Section): void {
  const layout = image.layout;
  const symbols = new ByteWriter();
  for (let i = 0; i < layout.placements.length; i++) {
    const placement = layout.placements[i];
    if (placement.role !== Role.Adapter) continue;
    const name = adapterName(layout, placement.index);
    symbols.write<u32>(
      file.symbols.add(name, SymbolInfo.LocalFunction, text.ordinal, placement.address - CODE_ADDRESS),
    );
  }
  file.addAligned(".gfids$y", SectionFlags.ReadOnly, sizeof<u32>(), Patchwork.of(symbols));
  file.symbols.add("@feat.00", SymbolInfo.Local, ABSOLUTE_SECTION, LISTS_CALL_TARGETS);
}
