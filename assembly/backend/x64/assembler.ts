// Encodes x64 instructions: any form with any operands, and the few instructions that have no ModRM byte.

import { SymbolId, SymbolKind, symbolFor } from "../../model/abi/symbol";
import { CodeBuffer, CodeLabel } from "../machine/code-buffer";
import { RelocationKind } from "../machine/fragment";
import { Register } from "../machine/location";
import {
  BYTE_REGISTER,
  BYTE_RM,
  ConditionCode,
  DIGIT,
  Form,
  IMMEDIATE_8,
  IMMEDIATE_8_OR_32,
  IMMEDIATE_16,
  IMMEDIATE_32,
  MAP_SHIFT,
  MOV_IMMEDIATE,
  P66,
  PREFIX_SHIFT,
  VEX,
  WIDE,
} from "./forms";
import {
  AT_LABEL,
  displacementOf,
  fits32,
  fitsByte,
  HAS_BASE,
  HAS_INDEX,
  IN_INSTANCE,
  IN_SEGMENT,
  INDEX_SHIFT,
  isMemory,
  MEMORY,
  Place,
  SCALE_SHIFT,
} from "./place";
import { RBP, RSP } from "./registers";

/** The longest instruction, and room to write its last field as a whole word. */
const ROOM_PER_INSTRUCTION: i32 = 24;
const SHORT_JUMP_BYTES: i32 = 2;
const REX: u32 = 0x40;
const CODE_SEGMENT_PREFIX: u32 = 0x2e;
const LOCK_PREFIX: u32 = 0xf0;
const OPERAND_SIZE_PREFIX: u32 = 0x66;
/** The gs and address-size prefixes. */
const SEGMENT_PREFIXES: u16 = 0x6765;
/** By a form's prefix field. */
const PREFIX_BYTES: u32 = 0xf2f3_6600;
/** The recommended sequences of one to eight bytes that do nothing. */
const NO_OPERATIONS: StaticArray<u64> = [0x90, 0x9066, 0x1f0f, 0x40_1f0f, 0x44_1f0f, 0x441f_0f66, 0x80_1f0f, 0x84_1f0f];

/** @inline */
function put(at: usize, byte: u32): usize {
  store<u8>(at, byte as u8);
  return at + 1;
}

export class Assembler extends CodeBuffer {
  /**
   * Windows takes a `jmp` out of the range of one unwind entry for a tail call. So where a function has several entries,
   * its jumps get a prefix that means nothing to the processor.
   */
  marksJumps: bool = false;

  /** Of the code so far, less its jumps and padding. */
  @inline
  get fixedSize(): i32 {
    return this.bytes.length;
  }

  /** `register` is 0 for a form with a digit, and so is `extra` for a VEX form without a third operand. */
  encode(form: Form, register: Register, place: Place, extra: Register = 0, immediate: i32 = 0): void {
    const bytes = this.bytes;
    const fields = place as u32;
    const isShort = (form & IMMEDIATE_8_OR_32) === IMMEDIATE_8_OR_32 && fitsByte(immediate);
    let at = bytes.extend(ROOM_PER_INSTRUCTION);
    if (fields & IN_SEGMENT) {
      store<u16>(at, SEGMENT_PREFIXES);
      at += 2;
    }
    const extensions = (((register >> 3) << 2) | ((fields >> (INDEX_SHIFT + 2)) & 2) | ((fields >> 3) & 1)) as u32;
    at = form & VEX ? writeVex(at, form, extensions, extra) : writePrefixes(at, form, extensions, register, fields);
    at = put(at, isShort ? form | 2 : form);
    at = writeOperands(at, (register | (form / DIGIT)) & 7, place);
    const immediateBytes = isShort ? 1 : form & IMMEDIATE_32 ? 4 : form & IMMEDIATE_16 ? 2 : form & IMMEDIATE_8 ? 1 : 0;
    if (fields & AT_LABEL) {
      const target = displacementOf(place);
      bytes.length = (at - bytes.start - sizeof<i32>()) as i32;
      if (!(fields & IN_INSTANCE)) this.refer(changetype<CodeLabel>(target));
      else this.referToSymbol(RelocationKind.Relative32, symbolFor(SymbolKind.Instance, target), immediateBytes);
    }
    store<i32>(at, immediate);
    bytes.length = ((at - bytes.start) as i32) + immediateBytes;
  }

  /** With the prefixes in the order that other assemblers give them, so that a listing makes the same bytes. */
  encodeLocked(form: Form, register: Register, place: Place): void {
    if (form & P66) this.bytes.byte(OPERAND_SIZE_PREFIX);
    this.bytes.byte(LOCK_PREFIX);
    this.encode(form & ~P66, register, place);
  }

  /** For a form that has a digit and an immediate. */
  @inline
  apply(form: Form, place: Place, immediate: i32 = 0): void {
    this.encode(form, 0, place, 0, immediate);
  }

  /** Leaves the flags alone. */
  moveImmediate(register: Register, bits: i64): void {
    if (bits >>> 32 === 0) {
      this.withRegister(0xb8, register);
      this.bytes.write<u32>(bits as u32);
    } else if (fits32(bits)) {
      this.apply(MOV_IMMEDIATE | WIDE, register, bits as i32);
    } else {
      this.bytes.byte(REX | 8 | (register >> 3));
      this.bytes.byte(0xb8 | (register & 7));
      this.bytes.write<i64>(bits);
    }
  }

  push(register: Register): void {
    this.withRegister(0x50, register);
  }

  pop(register: Register): void {
    this.withRegister(0x58, register);
  }

  swapBytes(register: Register, isWide: bool): void {
    if (isWide || register >= 8) this.bytes.byte(REX | (isWide ? 8 : 0) | (register >> 3));
    this.bytes.byte(0x0f);
    this.bytes.byte(0xc8 | (register & 7));
  }

  /** An instruction without operands, first byte lowest. None ends in a zero. */
  plain(code: u32): void {
    for (let rest = code; rest !== 0; rest >>= 8) this.bytes.byte(rest);
  }

  return(poppedBytes: i32): void {
    this.bytes.byte(poppedBytes === 0 ? 0xc3 : 0xc2);
    if (poppedBytes !== 0) this.bytes.write<u16>(poppedBytes as u16);
  }

  call(symbol: SymbolId, isTail: bool = false): void {
    this.bytes.byte(isTail ? 0xe9 : 0xe8);
    this.symbolDistance(symbol);
  }

  /** `lea` of a symbol. */
  loadAddress(register: Register, symbol: SymbolId): void {
    this.bytes.byte(REX | 8 | ((register >> 3) << 2));
    this.bytes.byte(0x8d);
    this.bytes.byte(((register & 7) << 3) | RBP);
    this.symbolDistance(symbol);
  }

  jump(condition: ConditionCode, target: CodeLabel): void {
    if (condition === ConditionCode.NotEqualOrUnordered) {
      this.jump(ConditionCode.NotEqual, target);
      this.jump(ConditionCode.Parity, target);
    } else if (condition === ConditionCode.EqualAndOrdered) {
      const unordered = this.jumpAhead(ConditionCode.Parity);
      this.jump(ConditionCode.Equal, target);
      this.bind(unordered);
    } else {
      if (this.marksJumps && condition === ConditionCode.Always) this.bytes.byte(CODE_SEGMENT_PREFIX);
      this.addJump(target, condition, SHORT_JUMP_BYTES);
    }
  }

  /** Jumps to a new label, for the caller to bind. */
  jumpAhead(condition: ConditionCode): CodeLabel {
    const label = this.newLabel();
    this.jump(condition, label);
    return label;
  }

  protected jumpSize(condition: u32, distance: i32): i32 {
    return fitsByte(distance - SHORT_JUMP_BYTES) ? SHORT_JUMP_BYTES : condition === ConditionCode.Always ? 5 : 6;
  }

  protected writeJump(at: usize, condition: u32, size: i32, distance: i32): void {
    const isAlways = condition === ConditionCode.Always;
    if (size === SHORT_JUMP_BYTES) put(put(at, isAlways ? 0xeb : 0x70 | condition), distance - size);
    else store<i32>(isAlways ? put(at, 0xe9) : put(put(at, 0x0f), 0x80 | condition), distance - size);
  }

  protected writePadding(at: usize, size: i32): void {
    for (let done = 0; done < size; done += 8) store<u64>(at + done, NO_OPERATIONS[min(size - done, 8) - 1]);
  }

  protected writeReference(at: usize, distance: i32): void {
    store<i32>(at, distance - (sizeof<i32>() as i32));
  }

  private withRegister(opcode: u32, register: Register): void {
    if (register >= 8) this.bytes.byte(REX | 1);
    this.bytes.byte(opcode | (register & 7));
  }

  private symbolDistance(symbol: SymbolId): void {
    this.referToSymbol(RelocationKind.Relative32, symbol);
    this.bytes.write<i32>(0);
  }
}

/** @inline `extensions` has the fourth bits of register, index and base, as REX orders them. */
function writePrefixes(start: usize, form: Form, extensions: u32, register: Register, fields: u32): usize {
  const prefix = (form >> PREFIX_SHIFT) & 3;
  const map = (form >> MAP_SHIFT) & 3;
  const rex = extensions | (form & WIDE ? 8 : 0);
  const hasHighByte =
    ((form & BYTE_REGISTER) !== 0 && register >= 4) || ((form & BYTE_RM) !== 0 && fields >= 4 && fields < MEMORY);
  let at = start;
  if (prefix !== 0) at = put(at, PREFIX_BYTES >> (8 * prefix));
  if (rex !== 0 || hasHighByte) at = put(at, REX | rex);
  assert(map <= 1);
  return map === 0 ? at : put(at, 0x0f);
}

function writeVex(at: usize, form: Form, extensions: u32, extra: Register): usize {
  const map = (form >> MAP_SHIFT) & 3;
  const last = ((~extra & 15) << 3) | ((form >> PREFIX_SHIFT) & 3);
  if (map === 1 && (extensions & 3) === 0 && !(form & WIDE)) return put(put(at, 0xc5), ((~extensions & 4) << 5) | last);
  return put(put(put(at, 0xc4), (~extensions << 5) | map), (form & WIDE ? 0x80 : 0) | last);
}

/** @inline ModRM, SIB and displacement. As a base rsp means "see SIB" and rbp "none"; as an index rsp means "none". */
function writeOperands(start: usize, register: u32, place: Place): usize {
  const fields = place as u32;
  const displacement = displacementOf(place);
  const hasBase = (fields & HAS_BASE) !== 0;
  if (!isMemory(place)) return put(start, 0xc0 | (register << 3) | (fields & 7));
  const base = hasBase ? fields & 7 : (RBP as u32);
  const mode: u32 = !hasBase || (displacement === 0 && base !== RBP) ? 0 : fitsByte(displacement) ? 1 : 2;
  const hasSib = (fields & HAS_INDEX) !== 0 || base === RSP || (fields & (HAS_BASE | AT_LABEL)) === 0;
  let at = put(start, (mode << 6) | (register << 3) | (hasSib ? (RSP as u32) : base));
  const index = fields & HAS_INDEX ? (fields >> INDEX_SHIFT) & 7 : (RSP as u32);
  if (hasSib) at = put(at, (((fields >> SCALE_SHIFT) & 3) << 6) | (index << 3) | base);
  store<i32>(at, displacement);
  return at + (mode === 2 || !hasBase ? 4 : mode);
}
