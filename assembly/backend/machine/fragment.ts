// One compiled function, as a single stretch of bytes with no pointers in it, so that it can be copied to another
// instance of the compiler. The header is followed by the relocations, the code, the unwind rows and the
// frame rows.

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

@unmanaged
export class Relocation {
  /** Where the field lies in the code. */
  offset: i32;
  kind: RelocationKind;
  symbol: SymbolId;
}

@unmanaged
export class Fragment {
  relocationCount: i32;
  codeSize: i32;
  /** In the code, literals follow the instructions, and jump tables come last. */
  literalsOffset: i32;
  tablesOffset: i32;
  unwindSize: i32;
  frameRowsSize: i32;
  /** The bytes of stack arguments, which the function pops as it returns. */
  poppedBytes: i32;

  relocation(index: i32): Relocation {
    return changetype<Relocation>(changetype<usize>(this) + offsetof<Fragment>() + index * offsetof<Relocation>());
  }

  get code(): usize {
    return changetype<usize>(this.relocation(this.relocationCount));
  }

  /**
   * Unsigned LEB128 numbers. The first has a bit for each callee-saved register that the frame keeps, in order, below
   * the return address. Rows follow, the first for offset 0:
   *
   *   the step in the code offset, from where the row holds
   *   the frame's depth in 8-byte words, doubled, plus 1 if there is a landing
   *   the landing: the offset where an exception from the call here resumes
   *   the indices of the functions inlined here, innermost first
   *
   * All but the step are then doubled, plus 1 if the row goes on. The depth is the distance from the stack pointer to
   * the stack pointer before the call. The return address is the word below the latter, or, at depth 0, in the link
   * register. After the return, the caller's stack pointer is `poppedBytes` higher still, and the caller's row for the
   * return address allows for that.
   */
  get unwindRows(): usize {
    return this.code + this.codeSize;
  }

  /**
   * Pairs of unsigned LEB128 numbers, the first for offset 0: the step in the code offset; and, above a `FrameState`,
   * the words from the stack pointer to where it will be after the return. A tail call leaves that place as it is.
   */
  get frameRows(): usize {
    return this.unwindRows + this.unwindSize;
  }

  /** The size of the whole, a multiple of 4. */
  get byteSize(): i32 {
    return ((this.frameRows + this.frameRowsSize - changetype<usize>(this) + 3) & ~3) as i32;
  }
}
