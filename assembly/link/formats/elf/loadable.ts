// An executable or a shared library. Either loads at any address, and an executable has no relocation and no interpreter.
//
//   headers, .note.gnu.build-id, .text                  read and execute
//   .gyre.names, .rodata, .eh_frame_hdr, .eh_frame      read only
//   .dynstr, .dynsym, .gnu.hash, .rela.dyn              the same; these and the next only in a shared library
//   .got, .dynamic                                      written by the loader alone
//   .data, .bss                                         an executable's static instance, or a JIT's list for debuggers
//   .debug_*, .strtab, .symtab, .shstrtab               not loaded; a stripped file has only the last

import { INSTANCE_HEADER_BYTES } from "../../../model/abi/instance";
import { FrameTable } from "../../frame-table";
import { CODE_LINE_BYTES, Image, PART_ALIGNMENT } from "../../image";
import { OutputFile } from "../../patchwork";
import { addDebugSections } from "./debug";
import { DynamicLinking } from "./dynamic";
import { ElfFile, FileType, Permissions, SectionFlags, SectionType, SegmentType } from "./file";
import { machineOf } from "./relocation-types";
import { Home, SymbolTable } from "./symbols";

export function writeLoadable(image: Image, type: FileType): OutputFile {
  const layout = image.layout;
  const file = new ElfFile(type, machineOf(image));
  const buildId = file.addBuildId();
  const text = file.add(".text", SectionType.Bits, SectionFlags.Code, CODE_LINE_BYTES, layout.code);
  file.endLoadedSegment(Permissions.ReadExecute);
  const names = file.add(".gyre.names", SectionType.Bits, SectionFlags.ReadOnly, PART_ALIGNMENT, image.names.bytes);
  const rodata = file.add(".rodata", SectionType.Bits, SectionFlags.ReadOnly, PART_ALIGNMENT, image.constants);
  assert(rodata.address === image.constantsAddress);
  const code = new Home(text, file.bias);
  const constants = new Home(rodata, file.bias);

  const frames = FrameTable.of(layout);
  const frameIndex = frames.resolve(file.nextAddress, layout.placements);
  const indexSection = file.addBytes(".eh_frame_hdr", SectionType.Bits, SectionFlags.ReadOnly, 4, frameIndex);
  file.addBytes(".eh_frame", SectionType.Bits, SectionFlags.ReadOnly, 4, frames.bytes);
  const dynamic = new DynamicLinking(file, image);
  if (type === FileType.Shared) dynamic.add(code, constants);
  else addInstance(file, image);
  file.pointTo(SegmentType.FrameIndex, Permissions.Read, indexSection);
  file.pointTo(SegmentType.Note, Permissions.Read, buildId);
  file.forbidCodeOnStack();

  addDebugSections(file, image.dwarf);
  if (!image.names.isStripped) new SymbolTable(image).addTo(file, code, constants, names, dynamic.debuggerList);
  return file.finish(image.newFile(), image.entry);
}

/** Ends the read-only segment. A script's runner may have no static instance, but no other may get that address. */
function addInstance(file: ElfFile, image: Image): void {
  file.endLoadedSegment(Permissions.Read);
  image.layout.relocateInstance(file.addZeros(max(image.instanceBytes, INSTANCE_HEADER_BYTES)));
}
