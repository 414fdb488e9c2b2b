// The sections of a module's DWARF that Gyre reads.

export const enum DebugSection {
  Info,
  Abbreviations,
  Lines,
  Strings,
  LineStrings,
  StringOffsets,
  Addresses,
  Ranges,
  RangeLists,
  Count,
}

/** By `DebugSection`. */
export const DEBUG_SECTION_NAMES: string[] = [
  ".debug_info",
  ".debug_abbrev",
  ".debug_line",
  ".debug_str",
  ".debug_line_str",
  ".debug_str_offsets",
  ".debug_addr",
  ".debug_ranges",
  ".debug_rnglists",
];

export class DebugSections {
  readonly starts: StaticArray<usize> = new StaticArray<usize>(DebugSection.Count);
  readonly sizes: StaticArray<u32> = new StaticArray<u32>(DebugSection.Count);

  get hasLines(): bool {
    return this.sizes[DebugSection.Info] > 0 && this.sizes[DebugSection.Lines] > 0;
  }

  get size(): u32 {
    return this.sizes.reduce<u32>((sum: u32, size: u32): u32 => sum + size, 0);
  }

  /** The caller keeps the bytes alive. */
  set(section: DebugSection, start: usize, size: u32): void {
    let kept = size;
    if (section === DebugSection.Strings || section === DebugSection.LineStrings) {
      while (kept > 0 && load<u8>(start + kept - 1) !== 0) kept--;
    }
    this.starts[section] = start;
    this.sizes[section] = kept;
  }

  /** The address of a string that is ended by NUL, or 0. */
  stringAt(section: DebugSection, offset: u64): usize {
    return offset < (this.sizes[section] as u64) ? this.starts[section] + (offset as usize) : 0;
  }

  /** An item of a table of numbers, or all ones if the section ends before it. */
  itemAt(section: DebugSection, base: u32, index: u64, bytes: u32): u64 {
    const offset = (base as u64) + min<u64>(index, u32.MAX_VALUE) * bytes;
    if (offset + bytes > (this.sizes[section] as u64)) return u64.MAX_VALUE;
    const item = this.starts[section] + (offset as usize);
    return bytes === 4 ? (load<u32>(item) as u64) : load<u64>(item);
  }
}
