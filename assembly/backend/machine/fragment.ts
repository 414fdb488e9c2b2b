// One compiled function, as a single run of bytes with no pointers in it, so that it can be copied to another
// instance of the compiler. The header is followed by the relocations, the code and the side tables.

import { SymbolId } from "../../model/abi/symbol";

/** A fragment's code expects to start at a multiple of this. */
export const CODE_ALIGNMENT: i32 = 16;

export const enum RelocationKind {
  /** x64: 32 bits that receive the symbol's distance from the end of the field. */
  Relative32,
  /** arm64: the distance in a `bl`. The linker adds a veneer where that does not reach. */
  Call26,
  /** arm64: the distance in pages in an `adrp`, and the rest of the address in the `add` that follows. */
  Page21,
  PageOffset12,
}

/** A `Relative32` may have up to so many bytes of its instruction behind the field. */
const MOST_TRAILING_BYTES: i32 = 4;
const FORM_BITS: u32 = 3;

/** A large program has millions, so the place and the form share a word. */
@unmanaged
export class Relocation {
  /** The offset, and below it the form: a number of trailing bytes, or past those a kind other than `Relative32`. */
  private placeAndForm: u32;
  symbol: SymbolId;

  describeField(offset: i32, kind: RelocationKind, trailingBytes: i32): void {
    const form = kind === RelocationKind.Relative32 ? trailingBytes : MOST_TRAILING_BYTES + kind;
    assert(trailingBytes <= MOST_TRAILING_BYTES && form < 1 << FORM_BITS && offset >> (32 - FORM_BITS) === 0);
    this.placeAndForm = (offset << FORM_BITS) | form;
  }

  /** Where the field lies in the code. */
  @inline
  get offset(): i32 {
    return this.placeAndForm >> FORM_BITS;
  }

  @inline
  get kind(): RelocationKind {
    return max(this.form - MOST_TRAILING_BYTES, RelocationKind.Relative32) as RelocationKind;
  }

  /** Added to the symbol's address, since a distance counts from the instruction's end. */
  get addend(): i32 {
    return this.form <= MOST_TRAILING_BYTES ? -this.form : 0;
  }

  @inline
  private get form(): i32 {
    return this.placeAndForm & ((1 << FORM_BITS) - 1);
  }
}

export const enum SideTableTag {
  /**
   * Unsigned LEB128 numbers. The first has a bit for each callee-saved register that the frame keeps, in order, below
   * the return address. Rows follow, the first for offset 0:
   *
   *   the step in the code offset, from where the row holds
   *   the frame's depth in 8-byte words, doubled, plus 1 if there is a landing
   *   the landing: the offset where an exception from the call here resumes
   *
   * The depth is the distance from the stack pointer to the stack pointer before the call. The return address is the
   * word below the latter, or, at depth 0, in the link register. After the return, the caller's stack pointer is
   * `poppedBytes` higher still, and the caller's row for the return address allows for that.
   */
  UnwindRows,
  /**
   * Pairs of unsigned LEB128 numbers, the first for offset 0: the step in the code offset; and, above a `FrameState`,
   * the words from the stack pointer to where it will be after the return. A tail call leaves that place as it is.
   */
  FrameRows,
  /**
   * Only where a reference lives across a safepoint. Unsigned LEB128 numbers: the first word, from the stack pointer, of
   * the locals that are kept in the frame; how many of those are references; and how many `externref`s. Then for each
   * such safepoint, until a step of 0:
   *
   *   the step in the code offset to its return address
   *   the size in bytes of the rest, or 0 if that is as for the safepoint before
   *   for references, and then for `externref`s if there are any: the general registers as a set, a count, and so many
   *   steps from one word of the frame to the next that holds one
   */
  StackMaps,
  /**
   * Only if the graph has an `OriginDetail`. LEB128 numbers: how far below the canonical frame address the frame base is
   * kept, or 0; the number of inlinings; and for each its function's index, its first origin and its call site. Rows
   * follow, the first for offset 0: the step in the code offset, doubled, plus 1 if the code may trap or call; and the
   * signed step in the origin.
   */
  Origins,
  /** In a JIT, in place of stack maps: a `FrameFacts`, and then a `SiteFacts` for each call, by ascending offset. */
  CallSites,
}

/** Facts about the code, which only their writer and their readers understand. The bytes follow this header. */
@unmanaged
export class SideTable {
  tag: SideTableTag;
  size: i32;

  get start(): usize {
    return changetype<usize>(this) + offsetof<SideTable>();
  }
}

@unmanaged
export class Fragment {
  relocationCount: i32;
  codeSize: i32;
  /** In the code, literals follow the instructions, and jump tables come last. */
  literalsOffset: i32;
  tablesOffset: i32;
  sideTablesSize: i32;
  /** The bytes of stack arguments, which the function pops as it returns. */
  poppedBytes: i32;

  relocation(index: i32): Relocation {
    return changetype<Relocation>(changetype<usize>(this) + offsetof<Fragment>() + index * offsetof<Relocation>());
  }

  get code(): usize {
    return changetype<usize>(this.relocation(this.relocationCount));
  }

  /** The size of the whole, a multiple of 4. */
  get byteSize(): i32 {
    return (this.sideTables + this.sideTablesSize - changetype<usize>(this)) as i32;
  }

  get sideTables(): usize {
    return this.code + padded(this.codeSize);
  }

  /** Whether it has the tables that the linker reads in every fragment. */
  get hasRequiredTables(): bool {
    return this.sideTable(SideTableTag.UnwindRows) !== null && this.sideTable(SideTableTag.FrameRows) !== null;
  }

  /** Null if the fragment has none of the kind. The search ends at a table that leaves the fragment. */
  sideTable(tag: SideTableTag): SideTable | null {
    const end = this.sideTables + this.sideTablesSize;
    for (let at = this.sideTables; end - at >= offsetof<SideTable>(); ) {
      const table = changetype<SideTable>(at);
      if ((table.size as usize) > end - table.start) break;
      if (table.tag === tag) return table;
      at = table.start + padded(table.size);
    }
    return null;
  }
}

/** @inline The code and each side table are followed by zeros up to this size. */
export function padded(size: i32): i32 {
  return (size + 3) & ~3;
}
