// Reads the command line's input, and no more of it than a module may have.

import * as fs from "node:fs";
import { inputProblem, PROFILE_TOO_LARGE } from "../entry/command-line/messages.js";
import { readChunks } from "../node/file-chunks.js";
import { concatenate } from "../source.js";
import { MOST_LIST_BYTES } from "../support/list-limit.js";
import { CommandError, explainSystemError } from "./errors.js";

/** The compiler's own limit, which it can notice only once it has been fed that much. */
const MOST_BYTES = 1 << 30;

/** A file's chunks, each valid until the next; `-` is standard input. */
export async function* readInput(path: string): AsyncGenerator<Uint8Array> {
  const isStandardInput = path === "-" || path === "/dev/stdin";
  if (!isStandardInput) checkSize(sizeOfInput(path) ?? 0, path);
  let size = 0;
  try {
    for await (const chunk of isStandardInput ? process.stdin : readChunks(path)) {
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
  return statusOfInput(path)?.size;
}

/** Differs once a file has been written, replaced or removed. */
export function versionOfInput(path: string): string {
  const file = statusOfInput(path);
  return file ? `${file.ino} ${file.size} ${file.ctimeMs}` : "";
}

/** Whether it is a file in the binary format, which each thread can read for itself. */
export function isBinaryFile(path: string): boolean {
  // These may be other names of a descriptor, whose position all readers share.
  if (path.startsWith("/dev/") || !sizeOfInput(path)) return false;
  try {
    const [first] = readChunks(path, 1);
    return first?.[0] === 0;
  } catch {
    // Reading it in earnest says what is wrong.
    return false;
  }
}

function statusOfInput(path: string): fs.Stats | undefined {
  try {
    const file = path === "-" ? undefined : fs.statSync(path);
    return file?.isFile() ? file : undefined;
  } catch {
    return undefined;
  }
}

function checkSize(size: number, path: string): void {
  if (size > MOST_BYTES) throw new CommandError(inputProblem(path, "the module is larger than the limit of 1 GiB"));
}
