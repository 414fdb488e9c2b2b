// What the demanglers share: reading a name's bytes, within limits. A name that is not understood stays as it is.

import { isDigit } from "../../support/text/ascii";

/** Grammars nest, and are followed by recursion. */
const MOST_DEPTH: i32 = 128;
/** A name may refer back to its own parts, and so stand for far more than its length. */
const STEPS_PER_BYTE: i32 = 64;
const MOST_STEPS: i32 = 1 << 16;

/** @inline The code of a character. */
export function code(character: string): i32 {
  return load<u16>(changetype<usize>(character));
}

/** Negative unless it is one, in lower case. */
export function hexadecimalDigit(character: i32): i32 {
  if (isDigit(character)) return character - code("0");
  return character >= code("a") && character <= code("f") ? character - code("a") + 10 : -1;
}

export function mayBeMangled(start: usize, size: i32): bool {
  return (
    size > 2 &&
    load<u8>(start) === code("_") &&
    (load<u8>(start + 1) === code("Z") || load<u8>(start + 1) === code("R"))
  );
}

export class Scanner {
  at: usize = 0;
  end: usize = 0;
  hasFailed: bool = false;
  private depth: i32 = 0;
  private steps: i32 = 0;

  open(start: usize, size: i32): void {
    this.at = start;
    this.end = start + size;
    this.hasFailed = false;
    this.depth = 0;
    this.steps = min(size, MOST_STEPS / STEPS_PER_BYTE) * STEPS_PER_BYTE;
  }

  /** Only a suffix may be left, such as `.llvm.123`, which tells apart copies of one function. */
  get isComplete(): bool {
    return !this.hasFailed && (this.at === this.end || this.peek() === code("."));
  }

  /** 0 at the end, and after a failure. */
  @inline
  peek(distance: i32 = 0): i32 {
    return this.at + distance < this.end && !this.hasFailed ? (load<u8>(this.at + distance) as i32) : 0;
  }

  next(): i32 {
    const next = this.peek();
    if (next === 0) this.hasFailed = true;
    else this.at++;
    return next;
  }

  /** Passes the text if it comes next. */
  @inline
  takes(text: string): bool {
    return this.peek() === code(text) && this.takesRest(text);
  }

  private takesRest(text: string): bool {
    for (let i = 1; i < text.length; i++) if (this.peek(i) !== text.charCodeAt(i)) return false;
    this.at += text.length;
    return true;
  }

  expect(text: string): void {
    if (!this.takes(text)) this.hasFailed = true;
  }

  /** For a list that ends with `E`. */
  hasItem(): bool {
    return !this.takes("E") && this.spend(1);
  }

  decimal(): i32 {
    if (!isDigit(this.peek())) this.hasFailed = true;
    if (this.takes("0")) return 0;
    let value = 0;
    while (isDigit(this.peek()) && value < MOST_STEPS) value = value * 10 + this.next() - code("0");
    return value;
  }

  /** Passes so many bytes, and returns whether they are there. */
  skip(count: i32): bool {
    if ((count as usize) > this.end - this.at) this.hasFailed = true;
    if (this.spend(count)) this.at += count;
    return !this.hasFailed;
  }

  /** Returns whether all is still well. */
  spend(steps: i32): bool {
    this.steps -= steps;
    if (this.steps < 0) this.hasFailed = true;
    return !this.hasFailed;
  }

  /** Likewise. If it is, `leave` must follow. */
  enter(): bool {
    if (++this.depth > MOST_DEPTH) this.hasFailed = true;
    return this.spend(1);
  }

  leave(): void {
    this.depth--;
  }
}
