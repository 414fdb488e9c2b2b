// The first eight bytes of a module, and what to tell someone whose file starts with others.

import { FailureKind, fail } from "../../../support/failure";

export const PREAMBLE_BYTES: i32 = 8;

const MAGIC: string = "\0asm";
const BYTE_ORDER_MARK: string = "\xef\xbb\xbf";
const ZSTD_MAGIC: string = "(\xb5/\xfd";
const MODULE_VERSION: u32 = 1;
const COMPONENT_VERSION: u32 = 0x0001_000d;

/** Checks the input's first `size` bytes, which are fewer than a preamble only if they are all there is. */
export function checkPreamble(start: usize, size: i32): void {
  const text = latin1(start, size);
  if (size === 0) {
    fail(FailureKind.Malformed, "the input is empty; expected a WebAssembly module");
  } else if (!text.startsWith(MAGIC) && !MAGIC.startsWith(text)) {
    fail(FailureKind.Malformed, `not a WebAssembly module: ${describeForeignFile(text)}`, 0);
  } else if (size < PREAMBLE_BYTES) {
    failCutShort("its header", size);
  } else {
    checkVersion(load<u32>(start + MAGIC.length));
  }
}

/** `start` has `PREAMBLE_BYTES`. */
export function isComponentPreamble(start: usize): bool {
  return latin1(start, MAGIC.length) === MAGIC && load<u32>(start + MAGIC.length) === COMPONENT_VERSION;
}

export function failCutShort(place: string, offset: i32): void {
  fail(FailureKind.Malformed, `the module is cut short in ${place}; download or build it again`, offset);
}

function checkVersion(version: u32): void {
  if (version === COMPONENT_VERSION) {
    fail(FailureKind.Malformed, "this is a component, where only a core module can stand", MAGIC.length);
  } else if (version !== MODULE_VERSION) {
    fail(FailureKind.Malformed, `unknown binary version ${version}; expected ${MODULE_VERSION}`, MAGIC.length);
  }
}

function describeForeignFile(text: string): string {
  if (text.startsWith("\x1f\x8b")) return "this is gzip data; decompress it first";
  if (text.startsWith(ZSTD_MAGIC)) return "this is zstd data; decompress it first";
  if (text.startsWith("PK\x03\x04")) return "this is a zip archive; extract the module first";
  if (text.startsWith("\x7fELF")) return "this is native code; build the program for wasm32-wasip1";
  if (text.startsWith("!<arch>")) return "this is a static library; link it into a module first";
  if (text.startsWith("BC\xc0\xde")) return "this is LLVM bitcode, an unlinked object file; link it first";
  if (isUtf16(text)) return "this is UTF-16 text; save it as UTF-8";
  if (text.startsWith("version ")) return "this looks like a Git LFS pointer; run `git lfs pull`";
  const start = (text.startsWith(BYTE_ORDER_MARK) ? text.slice(BYTE_ORDER_MARK.length) : text).trimStart();
  if (start.startsWith("<")) return "this looks like a web page; check the address that it came from";
  if (start.startsWith("(") || start.startsWith(";;")) {
    return "this looks like module text, which Gyre reads only in JavaScript hosts; convert it to binary first";
  }
  if (start === "")
    return "it starts with white space, so it is blank or maybe a web page; check the address that it came from";
  return 'it starts with neither "\\0asm" nor the "(" of text';
}

/** It has a byte-order mark, or every other byte is 0. */
function isUtf16(text: string): bool {
  if (text.startsWith("\xff\xfe") || text.startsWith("\xfe\xff")) return true;
  let zeros = 0;
  for (let i = 0; i < text.length; i++) zeros |= i32(text.charCodeAt(i) === 0) << i;
  return zeros === 0b0101_0101 || zeros === 0b1010_1010;
}

function latin1(start: usize, size: i32): string {
  let text = "";
  for (let i = 0; i < size; i++) text += String.fromCharCode(load<u8>(start + i));
  return text;
}
