// Turns the instructions that Gyre emits back into text, for listings. It makes no strings on the way: nothing is
// collected during a link, and a listing may have millions of lines.

import { ByteWriter } from "../../support/byte-writer";

/** @inline */
export function letter(text: string): i32 {
  return text.charCodeAt(0);
}

/** Says what an instruction's operand stands for. */
export abstract class Labels {
  /** Whether the instruction from `start` to `end` has a field for the linker. */
  abstract hasSymbol(start: usize, end: usize): bool;
  /** Writes the symbol that `hasSymbol` found. */
  abstract writeSymbol(): void;
  /** Writes the label of a place in the same function. */
  abstract writeLabel(place: usize): void;
}

export abstract class Disassembler {
  constructor(
    protected readonly text: ByteWriter,
    protected readonly labels: Labels,
    /** What an assembler needs to be told first. */
    readonly preamble: string,
  ) {}

  /** Writes the instruction at `start` in the GNU assembler's syntax, and returns where it ends. */
  abstract write(start: usize): usize;

  protected writeTarget(start: usize, end: usize, place: usize): void {
    if (this.labels.hasSymbol(start, end)) this.labels.writeSymbol();
    else this.labels.writeLabel(place);
  }

  /** Small numbers read best in decimal, and masks in hexadecimal. */
  protected writeNumber(value: i64): void {
    const magnitude = abs(value) as u64;
    if (value < 0) this.text.ascii("-");
    if (magnitude < 4096) this.text.digits(magnitude, 10);
    else this.writeHexadecimal(magnitude);
  }

  protected writeHexadecimal(value: u64): void {
    this.text.ascii("0x");
    this.text.digits(value, 16);
  }
}
