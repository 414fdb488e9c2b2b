// The constants that a function's code loads, which are written behind it.

import { allocate, unset } from "../../support/arena";
import { Vector } from "../../support/vector";
import { CodeBuffer, CodeLabel } from "./code-buffer";
import { WideBits } from "./instruction";
import { WORD_BYTES } from "./location";

/** Only so many of the latest are searched for an equal one. */
const SEARCH_DEPTH: i32 = 32;

@unmanaged
class Literal extends CodeLabel {
  bits: i64;
}

@unmanaged
class WideLiteral extends CodeLabel {
  bits: WideBits;
}

export class LiteralPool {
  private words: Vector<Literal> = unset<Vector<Literal>>();
  private vectors: Vector<WideLiteral> = unset<Vector<WideLiteral>>();

  /** Starts a function. */
  begin(): void {
    this.words = Vector.create<Literal>();
    this.vectors = Vector.create<WideLiteral>();
  }

  /** 16 bytes may be read there. */
  word(bits: i64): CodeLabel {
    const words = this.words;
    for (let i = max(0, words.length - SEARCH_DEPTH); i < words.length; i++)
      if (words[i].bits === bits) return words[i];
    const literal = allocate<Literal>();
    literal.bits = bits;
    words.push(literal);
    return literal;
  }

  vector(bits: WideBits): CodeLabel {
    const vectors = this.vectors;
    for (let i = max(0, vectors.length - SEARCH_DEPTH); i < vectors.length; i++) {
      if (vectors[i].bits.equals(bits)) return vectors[i];
    }
    const literal = allocate<WideLiteral>();
    literal.bits = bits;
    vectors.push(literal);
    return literal;
  }

  write(buffer: CodeBuffer): void {
    if (this.words.length + this.vectors.length === 0) return;
    buffer.align(this.vectors.length > 0 ? 2 * WORD_BYTES : WORD_BYTES);
    for (let i = 0; i < this.vectors.length; i++) {
      buffer.bind(this.vectors[i]);
      buffer.literalWord(this.vectors[i].bits.low);
      buffer.literalWord(this.vectors[i].bits.high);
    }
    for (let i = 0; i < this.words.length; i++) {
      buffer.bind(this.words[i]);
      buffer.literalWord(this.words[i].bits);
    }
    if (this.words.length > 0) buffer.literalWord(0);
  }
}
