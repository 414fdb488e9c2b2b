// Reads one of the system's files of settings, word by word. The file and its lines may have any length.

import { Bytes } from "../../../model/abi/record";
import { Address, load8, store8 } from "../../intrinsics";
import { lowerCase } from "../../support/text";
import { Handle, MOST_NAME_BYTES } from "../types";
import { fileCall } from "./system-calls";

const BATCH_BYTES: u32 = 16384;
const END_OF_FILE: i32 = -1;
const NEWLINE: i32 = 0x0a;
const SPACE: i32 = 0x20;
const HASH_SIGN: i32 = 0x23;
const SEMICOLON: i32 = 0x3b;

@unmanaged
export class WordReader {
  /** Negative once the file has ended. */
  handle!: Handle;
  /** Of the next batch in the file. */
  offset!: u64;
  /** What is left of the batch. */
  next!: Address;
  end!: Address;
  /** The last word, in lower case and ended by NUL. One that is longer than any name is cut. */
  word!: Bytes<typeof MOST_NAME_BYTES>;
  batch!: Bytes<typeof BATCH_BYTES>;
}

/** A file that cannot be read is taken as empty. */
export function beginWords(reader: WordReader, handle: Handle): void {
  reader.handle = handle;
  reader.offset = 0;
  reader.next = 0;
  reader.end = 0;
}

function peek(reader: WordReader): i32 {
  if (reader.next !== reader.end) return load8(reader.next);
  if (reader.handle < 0) return END_OF_FILE;
  const count = fileCall(17, 67, reader.handle, reader.batch, BATCH_BYTES, reader.offset);
  if (count <= 0) {
    reader.handle = -1;
    return END_OF_FILE;
  }
  reader.offset += count as u64;
  reader.next = reader.batch;
  reader.end = reader.batch + (count as u64);
  return load8(reader.next);
}

/** Gives its length, or 0 at a comment and at the line's end. */
export function readWord(reader: WordReader): u32 {
  let length: u32 = 0;
  while (true) {
    const byte = peek(reader);
    if (byte === END_OF_FILE || byte === NEWLINE || byte === HASH_SIGN || byte === SEMICOLON) break;
    if (byte <= SPACE && length !== 0) break;
    if (byte > SPACE && length < MOST_NAME_BYTES - 1) store8(reader.word + length++, lowerCase(byte));
    reader.next++;
  }
  store8(reader.word + length, 0);
  return length;
}

/** Skips the rest of the line. Returns false at the file's end. */
export function nextLine(reader: WordReader): bool {
  while (peek(reader) !== END_OF_FILE) {
    reader.next++;
    if ((load8(reader.next - 1) as i32) === NEWLINE) return true;
  }
  return false;
}
