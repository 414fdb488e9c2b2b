// Fills in the templates of arm64/syntax.ts.

import { ByteWriter } from "../../support/byte-writer";
import { Disassembler, Labels, letter } from "../machine/disassembler";
import { Extension, Field, sizeLogarithm, Writeback } from "./forms";
import { INSTRUCTION_BYTES } from "./reach";
import { findSyntax } from "./syntax";

const CONDITIONS: string[] = [
  "eq",
  "ne",
  "hs",
  "lo",
  "mi",
  "pl",
  "vs",
  "vc",
  "hi",
  "ls",
  "ge",
  "lt",
  "gt",
  "le",
  "al",
  "nv",
];
const SHIFTS: string[] = [", lsl ", ", lsr ", ", asr ", ", ror "];
const EXTENSIONS: string[] = [", uxtb", ", uxth", ", uxtw", ", uxtx", ", sxtb", ", sxth", ", sxtw", ", sxtx"];
const LANES: string[] = ["b", "h", "s", "d", "q"];

export class Arm64Disassembler extends Disassembler {
  private start: usize = 0;
  private word: u32 = 0;

  constructor(text: ByteWriter, labels: Labels) {
    super(text, labels, ".arch armv8-a");
  }

  write(start: usize): usize {
    this.start = start;
    this.word = load<u32>(start);
    const syntax = findSyntax(this.word);
    const template = syntax ? syntax.template : ".inst %#w";
    for (let i = 0; i < template.length; i++) {
      if (template.charCodeAt(i) !== letter("%")) {
        this.text.byte(template.charCodeAt(i));
        continue;
      }
      const kind = template.charCodeAt(++i);
      const which = template.charCodeAt(++i);
      if (kind === letter(".")) this.writeArrangement(which);
      else if (kind !== letter("#")) this.writeRegister(kind, which);
      else if (!this.writeImmediate(which) && !this.writeAddress(which)) this.writeModifier(which);
    }
    return start + INSTRUCTION_BYTES;
  }

  private bits(lowest: i32, count: i32): i32 {
    return ((this.word >> lowest) as i32) & ((1 << count) - 1);
  }

  private signedBits(lowest: i32, count: i32): i32 {
    return ((this.word as i32) << (32 - lowest - count)) >> (32 - count);
  }

  private writeRegister(kind: i32, which: i32): void {
    const text = this.text;
    const field =
      which === letter("d")
        ? Field.Result
        : which === letter("n")
          ? Field.Left
          : which === letter("m")
            ? Field.Right
            : Field.Addend;
    const register = this.bits(field, 5);
    const isSized = kind === letter("r") || kind === letter("p");
    const isGeneral = isSized || kind === letter("x") || kind === letter("w") || kind === letter("B");
    const isWide = isSized ? this.bits(31, 1) === 1 : kind !== letter("w");
    if (isGeneral && register === 31) {
      if (kind === letter("p") || kind === letter("B")) text.ascii(isWide ? "sp" : "wsp");
      else text.ascii(isWide ? "xzr" : "wzr");
      return;
    }
    if (isGeneral) text.ascii(isWide ? "x" : "w");
    else if (kind === letter("f")) text.ascii(LANES[2 + this.bits(22, 1)]);
    else if (kind === letter("e")) text.ascii(LANES[this.bits(22, 2)]);
    else text.byte(kind);
    text.digits(register, 10);
  }

  /** False for another letter. */
  private writeImmediate(which: i32): bool {
    const shiftField = this.bits(16, 7);
    const laneBits = 1 << (31 - clz(shiftField));
    if (which === letter("w")) this.writeHexadecimal(this.word);
    else if (which === letter("z")) this.immediate(this.bits(0, 16));
    else if (which === letter("r")) this.immediate(this.bits(16, 6));
    else if (which === letter("s")) this.immediate(this.bits(10, 6));
    else if (which === letter("u")) this.immediate(this.signedBits(12, 9));
    else if (which === letter("b")) this.immediate((this.bits(16, 3) << 5) | this.bits(5, 5));
    else if (which === letter("E")) this.immediate(this.bits(11, 4));
    else if (which === letter("<")) this.immediate(shiftField - laneBits);
    else if (which === letter(">")) this.immediate(2 * laneBits - shiftField);
    else if (which === letter("a")) this.writeAddend();
    else if (which === letter("h")) this.shiftedImmediate(this.bits(5, 16), 16 * this.bits(21, 2));
    else if (which === letter("l")) this.writeMask();
    else if (which === letter("f")) this.writeBitField();
    else if (which === letter("d")) this.writeFloat();
    else return false;
    return true;
  }

  /** False for another letter. */
  private writeAddress(which: i32): bool {
    if (which === letter("J")) this.target(this.signedBits(0, 26) * INSTRUCTION_BYTES);
    else if (which === letter("j")) this.target(this.signedBits(5, 19) * INSTRUCTION_BYTES);
    else if (which === letter("A")) this.target((this.signedBits(5, 19) << 2) | this.bits(29, 2));
    else if (which === letter("t")) this.writeBitTest();
    else if (which === letter("o")) this.offset(this.bits(10, 12) << sizeLogarithm(this.word));
    else if (which === letter("x")) this.writeIndex();
    else if (which === letter("p")) this.writePairAddress();
    else return false;
    return true;
  }

  private writeModifier(which: i32): void {
    const text = this.text;
    if (which === letter("c")) text.ascii(CONDITIONS[this.bits(12, 4)]);
    else if (which === letter("C")) text.ascii(CONDITIONS[this.bits(12, 4) ^ 1]);
    else if (which === letter("k")) text.ascii(CONDITIONS[this.bits(0, 4)]);
    else if (which === letter("P")) text.ascii(this.bits(22, 1) ? "ldp" : "stp");
    else if (which === letter("F")) text.ascii(this.bits(10, 6) < this.bits(16, 6) ? "bfiz" : "bfx");
    else if (which === letter("e")) this.writeExtended();
    else if (this.bits(10, 6) !== 0) {
      text.ascii(SHIFTS[this.bits(22, 2)]);
      this.immediate(this.bits(10, 6));
    }
  }

  private writeArrangement(which: i32): void {
    const size = this.bits(22, 2);
    const bytes = 8 << this.bits(30, 1);
    const shiftedSize = 31 - clz(this.bits(19, 4));
    const laneSize = ctz(this.bits(16, 5));
    if (which === letter("2")) this.text.ascii(bytes === 16 ? "2" : "");
    else if (which === letter("b")) this.lanes(0, bytes);
    else if (which === letter("i")) this.lanes(size, bytes);
    else if (which === letter("f")) this.lanes(2 + (size & 1), bytes);
    else if (which === letter("p")) this.lanes(size + 1, bytes);
    else if (which === letter("w")) this.lanes(size + 1, 16);
    else if (which === letter("s")) this.lanes(shiftedSize, bytes);
    else if (which === letter("S")) this.lanes(shiftedSize + 1, 16);
    else if (which === letter("l")) this.lanes(laneSize, bytes);
    else if (which === letter("e")) this.lane(laneSize, this.bits(16, 5) >> (laneSize + 1));
    else if (which === letter("o")) this.lane(laneSize, this.bits(11, 4) >> laneSize);
    else this.writeRegister(letter(LANES[laneSize]), letter("d"));
  }

  private writeAddend(): void {
    if (!this.labels.hasSymbol(this.start, this.start + INSTRUCTION_BYTES)) {
      this.shiftedImmediate(this.bits(10, 12), 12 * this.bits(22, 1));
      return;
    }
    this.text.ascii(":lo12:");
    this.labels.writeSymbol();
  }

  /** The manual's `DecodeBitMasks`. */
  private writeMask(): void {
    const size = 1 << (31 - clz((this.bits(22, 1) << 6) | (~this.bits(10, 6) & 63)));
    let mask = u64.MAX_VALUE >> (63 - (this.bits(10, 6) & (size - 1)));
    for (let filled = size; filled < 64; filled *= 2) mask |= mask << filled;
    mask = rotr<u64>(mask, this.bits(16, 6));
    this.text.ascii("#");
    this.writeHexadecimal(this.bits(31, 1) ? mask : mask >> 32);
  }

  /** Its lowest bit and its width. */
  private writeBitField(): void {
    const rotation = this.bits(16, 6);
    const top = this.bits(10, 6);
    this.immediate(top < rotation ? (32 << this.bits(31, 1)) - rotation : rotation);
    this.text.ascii(", ");
    this.immediate(top < rotation ? top + 1 : top + 1 - rotation);
  }

  /** The manual's `VFPExpandImm`. */
  private writeFloat(): void {
    const magnitude = (((16 + this.bits(13, 4)) << (this.bits(17, 3) ^ 4)) as f64) / 128;
    this.text.ascii(`#${this.bits(20, 1) ? -magnitude : magnitude}`);
  }

  private writeBitTest(): void {
    this.immediate((this.bits(31, 1) << 5) | this.bits(19, 5));
    this.text.ascii(", ");
    this.target(this.signedBits(5, 14) * INSTRUCTION_BYTES);
  }

  private writeExtended(): void {
    const extension = this.bits(13, 3);
    this.writeRegister(letter((extension & 3) === Extension.None ? "r" : "w"), letter("m"));
    this.text.ascii(EXTENSIONS[extension]);
    this.count(this.bits(10, 3));
  }

  private writeIndex(): void {
    const extension = this.bits(13, 3);
    const isScaled = this.bits(12, 1) === 1;
    this.writeRegister(letter(extension & 1 ? "x" : "w"), letter("m"));
    this.text.ascii(extension !== Extension.None ? EXTENSIONS[extension] : isScaled ? ", lsl" : "");
    if (!isScaled) return;
    this.text.ascii(" ");
    this.immediate(sizeLogarithm(this.word));
  }

  private writePairAddress(): void {
    const writeback = this.bits(23, 2);
    const offset = this.signedBits(15, 7) << (this.bits(26, 1) && this.bits(31, 1) ? 4 : 3);
    this.text.ascii("[");
    this.writeRegister(letter("B"), letter("n"));
    if (writeback === Writeback.After) this.text.ascii("]");
    this.offset(offset);
    this.text.ascii(writeback === Writeback.After ? "" : writeback === Writeback.Before ? "]!" : "]");
  }

  private target(distance: i32): void {
    this.writeTarget(this.start, this.start + INSTRUCTION_BYTES, this.start + distance);
  }

  private immediate(value: i32): void {
    this.text.ascii("#");
    this.writeNumber(value);
  }

  private shiftedImmediate(value: i32, shift: i32): void {
    this.immediate(value);
    if (shift !== 0) this.text.ascii(", lsl");
    this.count(shift);
  }

  private count(value: i32): void {
    if (value === 0) return;
    this.text.ascii(" ");
    this.immediate(value);
  }

  private offset(value: i32): void {
    if (value !== 0) this.text.ascii(",");
    this.count(value);
  }

  private lanes(size: i32, bytes: i32): void {
    this.text.ascii(".");
    this.text.digits(bytes >> size, 10);
    this.text.ascii(LANES[size]);
  }

  private lane(size: i32, index: i32): void {
    this.text.ascii(".");
    this.text.ascii(LANES[size]);
    this.text.ascii("[");
    this.text.digits(index, 10);
    this.text.ascii("]");
  }
}
