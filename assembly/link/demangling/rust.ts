// Rust's mangled names. The legacy scheme looks like a nested name of C++, whose last part is a hash.

import { ByteWriter } from "../../support/byte-writer";
import { EACH_BYTE } from "../../support/utf8-text";
import { RustV0 } from "./rust-v0";
import { code, hexadecimalDigit, mayBeMangled, Scanner } from "./scanner";

/** An `h` and 16 digits. */
const HASH_BYTES: i32 = 17;
/** Each stands between two dollar signs for the character in its place in `ESCAPED`. */
const ESCAPES: string[] = ["SP", "BP", "RF", "LT", "GT", "LP", "RP", "C"];
const ESCAPED: string = "@*&<>(),";
const DOLLAR: i32 = 0x24;
const DOT: i32 = 0x2e;
const UNDERSCORE: i32 = 0x5f;
const TWO_COLONS: u16 = 0x3a3a;
const WORD_BYTES: i32 = 8;
const HIGHEST_CODE_POINT: i32 = 0x10_ffff;

const scanner = new Scanner();
const v0 = new RustV0(scanner);

/** Appends the readable name, without hashes, if it is one of Rust's. That may hold controls. */
export function demangleRust(start: usize, size: i32, out: ByteWriter): bool {
  if (!mayBeMangled(start, size)) return false;
  const length = out.length;
  scanner.open(start, size);
  if (scanner.takes("_R")) v0.writeName(out);
  else writeLegacyName(out);
  if (!scanner.isComplete) out.length = length;
  return scanner.isComplete;
}

function writeLegacyName(out: ByteWriter): void {
  const end = scanner.end;
  scanner.expect("_ZN");
  for (let count = 0; !scanner.hasFailed; count++) {
    const size = scanner.decimal();
    const start = scanner.at;
    if (!scanner.skip(size)) return;
    if (scanner.takes("E")) {
      if (count === 0 || !isHash(start, size)) scanner.hasFailed = true;
      return;
    }
    // The hash is still to come, so words may be read past the end of this part.
    if (end - scanner.at < (HASH_BYTES as usize)) {
      scanner.hasFailed = true;
      return;
    }
    if (count > 0) out.write<u16>(TWO_COLONS);
    scanner.end = scanner.at;
    scanner.at = start;
    writeLegacyPart(out);
    scanner.end = end;
  }
}

/** The scanner ends where the part does. */
function writeLegacyPart(out: ByteWriter): void {
  if (scanner.peek() === UNDERSCORE && scanner.peek(1) === DOLLAR) scanner.at++;
  for (copyPlainRun(out); scanner.at < scanner.end && !scanner.hasFailed; copyPlainRun(out)) {
    if (scanner.next() === DOLLAR) writeEscape(out);
    else out.ascii(scanner.takes(".") ? "::" : ".");
  }
}

/** @inline Up to the next dollar sign or dot. Names are many, so this goes by words, and without the scanner's checks. */
function copyPlainRun(out: ByteWriter): void {
  const start = scanner.at;
  const size = (scanner.end - start) as i32;
  const target = out.room(size + WORD_BYTES);
  let count = 0;
  for (let plain = WORD_BYTES; plain === WORD_BYTES && count < size; count += plain) {
    const word = load<u64>(start + count);
    store<u64>(target + count, word);
    plain = (ctz(markFirst(word, DOLLAR) | markFirst(word, DOT)) >> 3) as i32;
  }
  count = min(count, size);
  out.endAt(target + count);
  scanner.at = start + count;
}

/** @inline The lowest bit that is set lies in the first of a word's bytes that is `byte`. */
function markFirst(word: u64, byte: i32): u64 {
  const differences = word ^ (EACH_BYTE * byte);
  return (differences - EACH_BYTE) & ~differences & (0x80 * EACH_BYTE);
}

function writeEscape(out: ByteWriter): void {
  if (scanner.takes("u")) {
    let point = 0;
    while (hexadecimalDigit(scanner.peek()) >= 0 && point <= HIGHEST_CODE_POINT)
      point = point * 16 + hexadecimalDigit(scanner.next());
    if (point < 0x80) out.byte(point);
    else if (point <= HIGHEST_CODE_POINT) writeCharacter(out, point);
    else scanner.hasFailed = true;
  } else {
    let index = 0;
    while (index < ESCAPES.length && !scanner.takes(ESCAPES[index])) index++;
    if (index < ESCAPES.length) out.byte(ESCAPED.charCodeAt(index));
    else scanner.hasFailed = true;
  }
  scanner.expect("$");
}

function writeCharacter(out: ByteWriter, point: i32): void {
  const bytes = String.UTF8.encode(String.fromCodePoint(point));
  out.bytes(changetype<usize>(bytes), bytes.byteLength);
}

function isHash(start: usize, size: i32): bool {
  if (size !== HASH_BYTES || load<u8>(start) !== code("h")) return false;
  for (let i = 1; i < size; i++) if (hexadecimalDigit(load<u8>(start + i)) < 0) return false;
  return true;
}
