// Reads prefixes, opcode and operands as volume 2, chapter 2 of Intel's manual lays them out.

import { ByteWriter } from "../../support/byte-writer";
import { Disassembler, Labels, letter } from "../machine/disassembler";
import { Form, MAP_SHIFT, PREFIX_SHIFT, VEX, WIDE } from "./forms";
import { RBP, RSP } from "./registers";
import { findSyntax, Syntax } from "./syntax";

const STEMS: string[] = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"];
const LOW_BYTES: string[] = ["al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil"];
/** These two by the logarithm of a size. */
const SUFFIXES: string[] = ["b", "w", "d", ""];
const POINTERS: string[] = ["byte ptr ", "word ptr ", "dword ptr ", "qword ptr ", "xmmword ptr "];
/** The letters of x64/syntax.ts that mean a ModRM byte. `_` is one that is part of the opcode. */
const IN_MODRM = "mzbwdeaq_";
const NO_REGISTER: i32 = -1;

export class X64Disassembler extends Disassembler {
  private start: usize = 0;
  private cursor: usize = 0;
  private form: Form = 0;
  /** The fourth bits of register, index and base, as REX orders them. */
  private extensions: i32 = 0;
  private extra: i32 = 0;
  private size: i32 = 0;
  private isLocked: bool = false;
  private isInSegment: bool = false;
  private hasShortAddress: bool = false;

  private register: i32 = 0;
  private isMemory: bool = false;
  /** Or the r/m's register. */
  private base: i32 = 0;
  private index: i32 = 0;
  private scale: i32 = 0;
  private displacement: i32 = 0;
  private isRelative: bool = false;

  constructor(text: ByteWriter, labels: Labels) {
    super(text, labels, ".intel_syntax noprefix");
  }

  write(start: usize): usize {
    this.start = start;
    this.cursor = start;
    this.readOpcode();
    const syntax = findSyntax(this.form, (load<u8>(this.cursor) >> 3) & 7);
    if (!syntax) {
      this.text.ascii(".byte ");
      this.writeHexadecimal(load<u8>(start));
      return start + 1;
    }
    const operands = syntax.operands;
    this.isMemory = false;
    for (let i = 0; i < IN_MODRM.length; i++) if (hasLetter(operands, IN_MODRM.charCodeAt(i))) this.readModRm();
    if (this.isLocked) this.text.ascii("lock ");
    this.text.ascii(this.isMemory && syntax.name === "vmovlhps" ? "vmovhps" : syntax.name);
    for (let i = 0; i < operands.length; i++) {
      const operand = operands.charCodeAt(i);
      if (operand === letter("_") || (operand === letter("Y") && this.isMemory)) continue;
      this.text.ascii(i === 0 ? " " : ", ");
      if (!this.writeRegisterOrMemory(operand, syntax)) this.writeImmediate(operand);
    }
    return this.cursor;
  }

  private readOpcode(): void {
    this.form = 0;
    this.extensions = 0;
    this.size = 4;
    this.isLocked = false;
    this.isInSegment = false;
    this.hasShortAddress = false;
    let byte = this.next<u8>();
    for (; ; byte = this.next<u8>()) {
      if (byte === 0x65) this.isInSegment = true;
      else if (byte === 0x67) this.hasShortAddress = true;
      else if (byte === 0x66) this.size = 2;
      else if (byte === 0xf0) this.isLocked = true;
      else if (byte === 0xf3) this.form = 2 << PREFIX_SHIFT;
      else break;
    }
    if (byte >> 4 === 4) {
      this.extensions = byte & 7;
      if (byte & 8) this.form |= WIDE;
      byte = this.next<u8>();
    }
    if (byte === 0xc4 || byte === 0xc5) this.readVex(byte === 0xc4);
    else this.form |= byte === 0x0f ? (1 << MAP_SHIFT) | this.next<u8>() : byte;
    if (this.form & WIDE) this.size = 8;
  }

  private readVex(isLong: bool): void {
    const first = this.next<u8>();
    const last = isLong ? this.next<u8>() : first & 0x7f;
    this.extensions = (~first >> 5) & (isLong ? 7 : 4);
    this.extra = (~last >> 3) & 15;
    const map = isLong ? first & 3 : 1;
    this.form = VEX | (last & 0x80 ? WIDE : 0) | ((last & 3) << PREFIX_SHIFT) | (map << MAP_SHIFT) | this.next<u8>();
  }

  private readModRm(): void {
    const modRm = this.next<u8>();
    const mode = modRm >> 6;
    const hasSib = mode !== 3 && (modRm & 7) === RSP;
    const sib = hasSib ? this.next<u8>() : (RSP << 3) | (modRm & 7);
    const index = ((sib >> 3) & 7) | ((this.extensions & 2) << 2);
    const hasBase = mode !== 0 || (sib & 7) !== RBP;
    this.register = ((modRm >> 3) & 7) | ((this.extensions & 4) << 1);
    this.isMemory = mode !== 3;
    this.base = hasBase ? (sib & 7) | ((this.extensions & 1) << 3) : NO_REGISTER;
    this.index = hasSib && index !== RSP ? index : NO_REGISTER;
    this.scale = 1 << (sib >> 6);
    this.isRelative = !hasBase && !hasSib;
    this.displacement = mode === 1 ? this.next<i8>() : mode === 2 || !hasBase ? this.next<i32>() : 0;
  }

  /** False for another kind of operand. */
  private writeRegisterOrMemory(operand: i32, syntax: Syntax): bool {
    const inOpcode = ((this.form & 7) as i32) | ((this.extensions & 1) << 3);
    if (operand === letter("r")) this.writeRegister(this.register, this.size);
    else if (operand === letter("l")) this.writeRegister(this.register, 1);
    else if (operand === letter("x")) this.writeRegister(this.register, 16);
    else if (operand === letter("v")) this.writeRegister(this.extra, this.size);
    else if (operand === letter("y") || operand === letter("Y")) this.writeRegister(this.extra, 16);
    else if (operand === letter("o")) this.writeRegister(inOpcode, this.size);
    else if (operand === letter("p")) this.writeRegister(inOpcode, 8);
    else if (operand === letter("m")) this.writeRm(this.size, this.size, syntax);
    else if (operand === letter("b")) this.writeRm(1, 1, syntax);
    else if (operand === letter("w")) this.writeRm(2, 2, syntax);
    else if (operand === letter("d")) this.writeRm(4, 4, syntax);
    else if (operand === letter("q")) this.writeRm(8, 8, syntax);
    else if (operand === letter("z")) this.writeRm(16, syntax.bytes, syntax);
    else if (operand === letter("e")) this.writeRm(this.size, syntax.bytes, syntax);
    else if (operand === letter("a")) this.writeAddress(syntax);
    else return false;
    return true;
  }

  private writeImmediate(operand: i32): void {
    if (operand === letter("j") || operand === letter("J")) {
      const distance = operand === letter("j") ? this.next<i8>() : this.next<i32>();
      this.writeTarget(this.start, this.cursor, this.cursor + distance);
    } else if (operand === letter("L") && this.size === 8) {
      this.writeHexadecimal(load<u64>(this.cursor));
      this.cursor += 8;
    } else if (operand === letter("i") || operand === letter("u")) {
      this.writeNumber(operand === letter("i") ? this.next<i8>() : this.next<u8>());
    } else {
      this.writeNumber(operand === letter("k") || this.size === 2 ? this.next<u16>() : this.next<i32>());
    }
  }

  private writeRm(registerBytes: i32, memoryBytes: i32, syntax: Syntax): void {
    if (!this.isMemory) {
      this.writeRegister(this.base, registerBytes);
      return;
    }
    this.text.ascii(POINTERS[ctz(memoryBytes)]);
    this.writeAddress(syntax);
  }

  private writeAddress(syntax: Syntax): void {
    const text = this.text;
    const size = this.hasShortAddress ? 4 : 8;
    text.ascii(this.isInSegment ? "gs:[" : "[");
    if (this.base !== NO_REGISTER) this.writeRegister(this.base, size);
    if (this.index !== NO_REGISTER) {
      if (this.base !== NO_REGISTER) text.ascii(" + ");
      this.writeRegister(this.index, size);
      if (this.scale > 1 || this.base === NO_REGISTER) text.ascii("*");
      if (this.scale > 1 || this.base === NO_REGISTER) text.digits(this.scale, 10);
    }
    if (this.isRelative) {
      const end = this.cursor + this.immediateBytes(syntax);
      text.ascii("rip + ");
      this.writeTarget(this.start, end, end + this.displacement);
    } else if (this.base === NO_REGISTER && this.index === NO_REGISTER) {
      this.writeNumber(this.displacement);
    } else if (this.displacement !== 0) {
      text.ascii(this.displacement < 0 ? " - " : " + ");
      this.writeNumber(abs(this.displacement as i64));
    }
    text.ascii("]");
  }

  private immediateBytes(syntax: Syntax): i32 {
    if (hasLetter(syntax.operands, letter("I"))) return min(this.size, 4);
    return i32(hasLetter(syntax.operands, letter("i")) || hasLetter(syntax.operands, letter("u")));
  }

  private writeRegister(register: i32, bytes: i32): void {
    const text = this.text;
    if (bytes === 16 || register >= 8) {
      text.ascii(bytes === 16 ? "xmm" : "r");
      text.digits(register, 10);
      if (bytes < 8) text.ascii(SUFFIXES[ctz(bytes)]);
    } else {
      text.ascii(bytes === 8 ? "r" : bytes === 4 ? "e" : "");
      text.ascii(bytes === 1 ? LOW_BYTES[register] : STEMS[register]);
    }
  }

  private next<T>(): i32 {
    this.cursor += sizeof<T>();
    return i32(load<T>(this.cursor - sizeof<T>()));
  }
}

function hasLetter(text: string, operand: i32): bool {
  for (let i = 0; i < text.length; i++) if (text.charCodeAt(i) === operand) return true;
  return false;
}
