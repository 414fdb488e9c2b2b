// Reads the command line's input, and no more of it than a module may have.

import * as fs from "node:fs";
import { CHUNK_BYTES } from "../core.js";
import { inputProblem, PROFILE_TOO_LARGE } from "../entry/command-line/messages.js";
import { concatenate } from "../source.js";
import { MOST_LIST_BYTES } from "../support/list-limit.js";
import { CommandError, explainSystemError } from "./errors.js";

/** The compiler's own limit, which it can notice only once it has been fed that much. */
const MOST_BYTES = 1 << 30;

/** A file's chunks, each valid until the next; `-` is standard input. */
export async function* readInput(path: string): AsyncGenerator<Uint8Array> {
  let size = 0;
  try {
    for await (const chunk of path === "-" || path === "/dev/stdin" ? process.stdin : readChunks(path)) {
      size += chunk.length;
      checkSize(size, path);
      yield chunk;
    }
  } catch (error) {
    throw explainSystemError(error, `read ${path}`);
  }
}

/** For a command that needs the input twice, since a pipe can be read only once. */
export async function readWholeInput(path: string): Promise<Uint8Array[]> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of readInput(path)) chunks.push(new Uint8Array(chunk));
  return chunks;
}

export async function readProfile(path: string): Promise<Uint8Array> {
  const checkLimit = (size: number): void => {
    if (size > MOST_LIST_BYTES) throw new CommandError(inputProblem(path, PROFILE_TOO_LARGE));
  };
  checkLimit(sizeOfInput(path) ?? 0);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of readInput(path)) {
    size += chunk.length;
    checkLimit(size);
    chunks.push(new Uint8Array(chunk));
  }
  return concatenate(chunks);
}

/** Unknown for a stream, and for a file that cannot be read, which `readInput` reports. */
export function sizeOfInput(path: string): number | undefined {
  try {
    const file = path === "-" ? undefined : fs.statSync(path);
    return file?.isFile() ? file.size : undefined;
  } catch {
    return undefined;
  }
}

/** Unknown unless it is a file in the binary format, which each thread can read for itself. */
export function sizeOfBinaryFile(path: string): number | undefined {
  // These may be other names of a descriptor, whose position all readers share.
  const size = path.startsWith("/dev/") ? undefined : sizeOfInput(path);
  try {
    if (size) for (const chunk of readChunks(path, 1)) return chunk[0] === 0 ? size : undefined;
  } catch {
    // Reading it in earnest says what is wrong.
  }
  return undefined;
}

function* readChunks(path: string, chunkBytes: number = CHUNK_BYTES): Generator<Uint8Array> {
  const file = fs.openSync(path, "r");
  try {
    checkSize(fs.fstatSync(file).size, path);
    const buffer = Buffer.allocUnsafe(chunkBytes);
    for (let size = fs.readSync(file, buffer); size > 0; size = fs.readSync(file, buffer))
      yield buffer.subarray(0, size);
  } finally {
    fs.closeSync(file);
  }
}

function checkSize(size: number, path: string): void {
  if (size > MOST_BYTES) throw new CommandError(inputProblem(path, "the module is larger than the limit of 1 GiB"));
}
