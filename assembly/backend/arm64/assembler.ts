// Encodes arm64 instructions, and the short sequences for immediates and offsets that do not fit into one.

import { SymbolId } from "../../model/abi/symbol";
import { CodeBuffer, CodeLabel } from "../machine/code-buffer";
import { RelocationKind } from "../machine/fragment";
import { Register } from "../machine/location";
import {
  ADD,
  ADRP,
  B,
  BL,
  Extension,
  extended,
  Field,
  Form,
  MOVK,
  MOVN,
  MOVZ,
  NOP,
  ORR,
  STP_Q,
  SUBS,
  sizeLogarithm,
  WIDE,
  Writeback,
  withRegisters,
} from "./forms";
import { countPieces, NO_FORM, withArithmeticImmediate, withLogicalImmediate } from "./immediates";
import { INSTRUCTION_BYTES, sizeToReach, writeReaching } from "./reach";
import { SCRATCH, ZERO } from "./registers";

/** Two immediates of 12 bits add up to less than this. */
export const TWO_ADDITIONS_LIMIT: i64 = 1 << 24;
const SCALED_OFFSET: Form = 1 << 24;
const REGISTER_OFFSET: Form = 0x0020_0800;

/** @inline */
function fitsScaled(form: Form, offset: i64): bool {
  return (offset & ~((0xfff << sizeLogarithm(form)) as i64)) === 0;
}

/** @inline */
function fitsUnscaled(offset: i64): bool {
  return offset >= -256 && offset < 256;
}

/** @inline Whether a load or store can hold the offset itself. */
export function fitsOffset(form: Form, offset: i64): bool {
  return fitsScaled(form, offset) || fitsUnscaled(offset);
}

/** @inline `madd`, `msub` and their long forms with a 64-bit result, unless they add the zero register. */
function isWideMultiplyAdd(word: u32): bool {
  return (word & 0xff40_0000) === 0x9b00_0000 && ((word >> Field.Addend) & 31) !== ZERO;
}

function isAccess(word: u32): bool {
  return (word & 0x0a00_0000) === 0x0800_0000;
}

export class Assembler extends CodeBuffer {
  @inline
  plain(form: Form): void {
    this.bytes.write<u32>(form);
  }

  encode(form: Form, result: Register, left: Register, right: Register = 0): void {
    this.plain(withRegisters(form, result, left, right));
  }

  /**
   * Like `plain`, for any arithmetic. A Cortex-A53 may get a 64-bit multiply-add wrong right behind a load or a store
   * (erratum 835769), so a `nop` keeps them apart.
   */
  @inline
  compute(word: u32): void {
    if (isWideMultiplyAdd(word) && this.followsAccess()) this.plain(NOP);
    this.plain(word);
  }

  private followsAccess(): bool {
    const length = this.bytes.length;
    return (
      isAccess(this.detailOfLastJump) || (length > 0 && isAccess(this.bytes.read<u32>(length - INSTRUCTION_BYTES)))
    );
  }

  /** Not for the stack pointer. */
  move(target: Register, source: Register): void {
    this.encode(ORR | WIDE, target, ZERO, source);
  }

  moveImmediate(register: Register, bits: i64): void {
    const width = bits >>> 32 === 0 ? 0 : WIDE;
    const complement = width ? ~bits : bits ^ 0xffff_ffff;
    const inverts = countPieces(complement) < countPieces(bits);
    let rest = inverts ? complement : bits;
    const logical = countPieces(rest) > 1 ? withLogicalImmediate(ORR | width, bits) : NO_FORM;
    if (logical !== NO_FORM) {
      this.encode(logical, register, ZERO);
      return;
    }
    let form = inverts ? MOVN : MOVZ;
    do {
      const shift = ctz(rest) & 48;
      const piece = (((form === MOVK ? bits : rest) >> shift) & 0xffff) as u32;
      this.plain(form | width | ((shift as u32) << 17) | (piece << 5) | register);
      rest &= ~((0xffff as i64) << shift);
      form = MOVK;
    } while (rest !== 0);
  }

  /** `form` is a sized `ADD`. Register 31 is the stack pointer. A value beyond two additions goes through `SCRATCH`. */
  addImmediate(form: Form, result: Register, left: Register, value: i64): void {
    const whole = withArithmeticImmediate(form, value);
    if (whole !== NO_FORM) {
      this.encode(whole, result, left);
    } else if (value > -TWO_ADDITIONS_LIMIT && value < TWO_ADDITIONS_LIMIT) {
      const low = value % 0x1000;
      this.encode(withArithmeticImmediate(form, value - low), result, left);
      this.encode(withArithmeticImmediate(form, low), result, result);
    } else {
      this.moveImmediate(SCRATCH, value);
      this.encode(extended(form, form & WIDE ? Extension.None : Extension.Unsigned32, 0), result, left, SCRATCH);
    }
  }

  /** Compares 32 bits. May change `SCRATCH`. */
  compareImmediate(left: Register, value: i32): void {
    const form = withArithmeticImmediate(SUBS, value);
    if (form === NO_FORM) this.moveImmediate(SCRATCH, value as u32);
    this.encode(form === NO_FORM ? SUBS | (SCRATCH << Field.Right) : form, ZERO, left);
  }

  /** A load or store. Changes `temporary` unless `fitsOffset`. */
  access(form: Form, register: Register, base: Register, offset: i64, temporary: Register): void {
    if (fitsScaled(form, offset)) {
      this.encode(form | (((offset as u32) >> sizeLogarithm(form)) << 10), register, base);
    } else if (fitsUnscaled(offset)) {
      this.encode((form ^ SCALED_OFFSET) | (((offset as u32) & 0x1ff) << 12), register, base);
    } else if (offset > 0 && offset < TWO_ADDITIONS_LIMIT && fitsOffset(form, offset & 0xfff)) {
      this.addImmediate(ADD | WIDE, temporary, base, offset & ~0xfff);
      this.access(form, register, temporary, offset & 0xfff, temporary);
    } else {
      this.moveImmediate(temporary, offset);
      this.accessIndexed(form, register, base, temporary, Extension.None, false);
    }
  }

  /** `isScaled`: the index counts in units of the access's size. */
  accessIndexed(
    form: Form,
    register: Register,
    base: Register,
    index: Register,
    extension: Extension,
    isScaled: bool,
  ): void {
    const mode = REGISTER_OFFSET | (extension << 13) | (u32(isScaled) << 12);
    this.encode((form ^ SCALED_OFFSET) | mode, register, base, index);
  }

  /** The offset is at most 63 registers' sizes. */
  accessPair(
    form: Form,
    first: Register,
    second: Register,
    base: Register,
    offset: i32,
    writeback: Writeback = Writeback.Never,
  ): void {
    const units = offset >> (form >> 26 === STP_Q >> 26 ? 4 : 3);
    assert(units >= -64 && units < 64);
    const mode = (writeback << 23) | ((units & 0x7f) << 15);
    this.encode((form ^ SCALED_OFFSET) | mode | (second << Field.Addend), first, base);
  }

  /** A branch, `adr` or literal load that is complete but for its distance. It grows until it reaches. */
  @inline
  reach(form: Form, target: CodeLabel): void {
    this.addJump(target, form, INSTRUCTION_BYTES);
  }

  /** The linker may send it through a veneer, which changes `SCRATCH`. */
  call(symbol: SymbolId, isTail: bool = false): void {
    this.referToSymbol(RelocationKind.Call26, symbol);
    this.plain(isTail ? B : BL);
  }

  /** No access comes between the two, so they never start the sequence of Cortex-A53 erratum 843419. */
  loadAddress(register: Register, symbol: SymbolId): void {
    this.referToSymbol(RelocationKind.Page21, symbol);
    this.plain(ADRP | register);
    this.referToSymbol(RelocationKind.PageOffset12, symbol);
    this.addImmediate(ADD | WIDE, register, register, 0);
  }

  protected jumpSize(form: u32, distance: i32): i32 {
    return sizeToReach(form, distance);
  }

  protected writeJump(at: usize, form: u32, size: i32, distance: i32): void {
    writeReaching(at, form, size, distance);
  }

  protected writePadding(at: usize, size: i32): void {
    for (let done = 0; done < size; done += INSTRUCTION_BYTES) store<u32>(at + done, NOP);
  }

  /** No field is wide enough for every distance, so all references to labels are elastic. */
  protected writeReference(_at: usize, _distance: i32): void {
    unreachable();
  }
}
