// A function's source as lines of text. The printer of wasm-tools gives the words, and the compiler the offsets.

import { concatenate } from "../source.js";
import type { TextParser } from "../text-parser.js";
import type { BodyRecord, SourceLine } from "./record.js";

/** The preamble, one type, one function, a count of no data, and the code section's id. */
const MODULE_START = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 4, 1, 0x60, 0, 0, 3, 2, 1, 0, 12, 1, 0, 10);
const OPENS = /^(block|loop|if|else|try|try_table|catch|catch_all)\b/;
const CLOSES = /^(end|else|catch|catch_all|delegate)\b/;
const NAMES_FUNCTION = /^(?:call|return_call|ref\.func) (\d+)$/;

const PADDED_NUMBER_BYTES = 5;

/** LEB128 at its longest. */
export function paddedNumber(value: number, size: number = PADDED_NUMBER_BYTES): Uint8Array {
  return Uint8Array.from({ length: size }, (_, i) => ((value >>> (7 * i)) & 0x7f) | (i < size - 1 ? 0x80 : 0));
}

/** The first line has the locals, and stands for what a function does on entry. */
export function listBody(body: BodyRecord, printer: TextParser, names: readonly string[]): SourceLine[] {
  // A module of this one body is not valid, but the printer does not mind.
  const bytes = Uint8Array.from(body.bytes.match(/../g) ?? [], (digits) => Number.parseInt(digits, 16));
  const section = [paddedNumber(1 + PADDED_NUMBER_BYTES + bytes.length), Uint8Array.of(1), paddedNumber(bytes.length)];
  const printed = printer
    .print(concatenate([MODULE_START, ...section, bytes]))
    .split("\n")
    .map((line) => line.trim());
  const locals = printed.find((line) => line.startsWith("(local"));
  const instructions = [...printed.filter((line) => /^[a-z]/.test(line)), "end"];
  const lines = [{ origin: 0, fileOffset: body.fileOffset, depth: 0, text: locals ? `func ${locals}` : "func" }];
  let depth = 1;
  for (const [i, origin] of body.starts.entries()) {
    const instruction = instructions[i] as string;
    const callee = names[Number(NAMES_FUNCTION.exec(instruction)?.[1])];
    if (CLOSES.test(instruction)) depth--;
    const text = callee ? `${instruction} ;; ${callee}` : instruction.replace(";; label = ", ";; ");
    lines.push({ origin, fileOffset: body.fileOffset + origin, depth, text });
    if (OPENS.test(instruction)) depth++;
  }
  return lines;
}
