// The section of a JIT's list for debuggers.

import { writeDebuggerList } from "../debugger-list";
import { ElfFile, Section, SectionFlags, SectionType } from "./file";

export function addDebuggerList(file: ElfFile): Section {
  return file.addBytes(".data", SectionType.Bits, SectionFlags.Writable, sizeof<u64>(), writeDebuggerList());
}
