// The words of one line of a graph's text. A bad word records a failure and ends the line.

import { FailureKind, fail } from "../../../support/failure";

const SPACE: i32 = 0x20;
const PUNCTUATION = "()[]";
const DIGITS = "0123456789abcdef";

export class Line {
  private readonly words: string[] = [];
  private position: i32 = 0;

  constructor(
    text: string,
    private readonly number: i32,
  ) {
    const comment = text.indexOf(";;");
    const length = comment < 0 ? text.length : comment;
    let start = 0;
    for (let i = 0; i <= length; i++) {
      const isSpace = i === length || text.charCodeAt(i) <= SPACE;
      if (!isSpace && !PUNCTUATION.includes(text.charAt(i))) continue;
      if (i > start) this.words.push(text.substring(start, i));
      if (!isSpace) this.words.push(text.charAt(i));
      start = i + 1;
    }
  }

  get atEnd(): bool {
    return this.position === this.words.length;
  }

  /** Whether the next word is a node's name. */
  get atName(): bool {
    return this.peek().startsWith("%");
  }

  /** Empty at the end. */
  peek(): string {
    return this.atEnd ? "" : this.words[this.position];
  }

  next(): string {
    return this.atEnd ? "" : this.words[this.position++];
  }

  accept(word: string): bool {
    if (this.peek() !== word) return false;
    this.position++;
    return true;
  }

  expect(word: string): void {
    if (!this.accept(word)) this.rejectNext(`"${word}"`);
  }

  expectEnd(): void {
    if (!this.atEnd) this.rejectNext("the end of the line");
  }

  name(): string {
    if (!this.atName) this.rejectNext("a node");
    return this.next();
  }

  /** The position of the next word among `words`. */
  oneOf(words: StaticArray<string>, what: string): i32 {
    const index = words.indexOf(this.peek());
    if (index < 0) this.rejectNext(what);
    this.next();
    return max(index, 0);
  }

  /** Decimal or hexadecimal, of up to 64 bits. */
  integer(): i64 {
    const word = this.peek();
    const isNegative = word.startsWith("-");
    const isHexadecimal = word.startsWith("0x");
    const radix: u64 = isHexadecimal ? 16 : 10;
    const start = isHexadecimal ? 2 : i32(isNegative);
    let value: u64 = 0;
    let isValid = word.length > start;
    for (let i = start; i < word.length && isValid; i++) {
      const digit = DIGITS.indexOf(word.charAt(i)) as u64;
      isValid = digit < radix && value <= (u64.MAX_VALUE - digit) / radix;
      value = value * radix + digit;
    }
    if (!isValid) this.rejectNext("a number");
    this.next();
    return isNegative ? -(value as i64) : (value as i64);
  }

  /** An integer from 0 to `limit`. */
  natural(limit: i32 = i32.MAX_VALUE): i32 {
    const value = this.integer();
    if ((value as u64) <= (limit as u64)) return value as i32;
    this.reject(`${value} is out of range`);
    return 0;
  }

  reject(problem: string): void {
    fail(FailureKind.Malformed, `line ${this.number}: ${problem}`);
    this.position = this.words.length;
  }

  private rejectNext(expected: string): void {
    this.reject(`expected ${expected}, found ${this.atEnd ? "the end of the line" : `"${this.peek()}"`}`);
  }
}
