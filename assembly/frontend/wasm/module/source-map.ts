// Leads from an offset in the code that Gyre compiles back to the module that a producer wrote. The two differ where
// modules have been fused.

import { RecordList } from "../../../support/record-list";
import { DebugInfo } from "../../dwarf/debug-info";
import { DebugSections } from "../../dwarf/sections";

/** A module as it was given. */
export class Source {
  /** Of the content of its code section, in its file. */
  codeOffset: i32 = 0;
  codeSize: u32 = 0;
  readonly sections: DebugSections = new DebugSections();
  private debugInfo: DebugInfo | null = null;

  /** Null if it has no lines. It is read on the first call, which only the linker makes. */
  readDebugInfo(findsVariables: bool): DebugInfo | null {
    if (!this.debugInfo && this.sections.hasLines)
      this.debugInfo = DebugInfo.read(this.sections, this.codeSize, findsVariables);
    return this.debugInfo;
  }
}

/** The code from `start` on comes from one module. */
@unmanaged
class Portion {
  start!: i32;
  /** What that module's first memory has become. */
  memory!: i32;
}

/** From `start` on, offsets in the file are larger by this. */
@unmanaged
class Shift {
  start!: i32;
  distance!: i32;
}

export class SourceMap {
  /** Whether any source has. */
  hasLines: bool = false;
  /** The offsets between these two have moved as far as the one that `fileOffsetOf` was last given. */
  alikeStart: i32 = 0;
  alikeEnd: i32 = i32.MAX_VALUE;
  private readonly portions: RecordList<Portion> = new RecordList<Portion>();
  /** By portion. Null for what Gyre has written, and for all if the output is stripped. */
  private readonly sources: (Source | null)[] = [];
  private readonly shifts: RecordList<Shift> = new RecordList<Shift>();
  private nextShift: i32 = 0;

  /** By ascending offset, from 0. */
  addPortion(start: i32, source: Source | null, memory: i32): void {
    const portion = this.portions.add();
    portion.start = start;
    portion.memory = memory;
    this.sources.push(source);
    if (source !== null && source.sections.hasLines) this.hasLines = true;
  }

  /** The instruction at `offset` stood at `fileOffset`. By ascending offset. */
  @inline
  align(offset: i32, fileOffset: i32): void {
    const shifts = this.shifts;
    if (shifts.length > 0 && shifts.last.distance === fileOffset - offset) return;
    const shift = shifts.add();
    shift.start = offset;
    shift.distance = fileOffset - offset;
  }

  sourceAt(offset: i32): Source | null {
    return this.sources[this.portions.search(offset, 0)];
  }

  memoryAt(offset: i32): i32 {
    return this.portions.at(this.portions.search(offset, 0)).memory;
  }

  /** For an offset that has a source. */
  fileOffsetOf(offset: i32): i32 {
    const shifts = this.shifts;
    if (shifts.length === 0) return offset;
    const index = max(shifts.search(offset, this.nextShift), 0);
    this.nextShift = index + 1;
    this.alikeStart = index > 0 ? shifts.at(index).start : 0;
    this.alikeEnd = index + 1 < shifts.length ? shifts.at(index + 1).start : i32.MAX_VALUE;
    return offset + shifts.at(index).distance;
  }
}
