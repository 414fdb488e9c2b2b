// Streams the command line's outputs, so that none is ever in memory whole.

import * as fs from "node:fs";
import { devNull } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { BAD_USAGE, outputIsDirectory, outputIsInput, outputLacksDirectory } from "../entry/command-line/messages.js";
import { isStandardOutput } from "../entry/command-line/outputs.js";
import { IS_DENO } from "../local/library.js";
import { IS_WINDOWS } from "../machine.js";
import { CommandError, explainSystemError } from "./errors.js";

const STANDARD_INPUT = 0;
const STANDARD_OUTPUT = 1;
const RETRY_MILLISECONDS = 1;
const EXECUTABLE_MODE = 0o755;
/** Windows can neither catch nor send the others. */
const STOPPING_SIGNALS: NodeJS.Signals[] = IS_WINDOWS ? ["SIGINT"] : ["SIGINT", "SIGTERM", "SIGHUP"];

export interface Output {
  path: string;
  chunks: Iterable<Uint8Array>;
  isExecutable: boolean;
}

/** Refuses a hopeless output before the work of compiling rather than after it. */
export function checkOutput(path: string, inputPaths: string[]): void {
  if (isStandardOutput(path) || isNullDevice(path)) return;
  try {
    // A number would round Windows's ids of files.
    const existing = fs.statSync(path, { throwIfNoEntry: false, bigint: true });
    if (existing?.isDirectory() || path.endsWith("/") || path.endsWith(sep)) {
      throw new CommandError(outputIsDirectory(path));
    }
    if (existing?.isFile() && inputPaths.some((input) => isSameFile(existing, input))) {
      throw new CommandError(outputIsInput(path), BAD_USAGE);
    }
    if (!existing && !fs.existsSync(dirname(path))) {
      throw new CommandError(outputLacksDirectory(path, dirname(path)));
    }
    // Deno would want a permission for this early warning.
    if (IS_DENO) return;
    fs.accessSync(existing && !existing.isFile() ? path : dirname(destinationOf(path)), fs.constants.W_OK);
  } catch (error) {
    throw explainSystemError(error, `write ${path}`);
  }
}

/** A device or a pipe cannot be replaced. */
export function isWrittenInPlace(path: string): boolean {
  if (isStandardOutput(path) || isNullDevice(path)) return true;
  return fs.statSync(path, { throwIfNoEntry: false })?.isFile() === false;
}

/** Node would make a file of that name, which few programs can then remove. */
function isNullDevice(path: string): boolean {
  return IS_WINDOWS && path.toUpperCase() === "NUL";
}

/** Writes all the files whole, or none at all, and gives their sizes. A signal to stop waits until that is done. */
export async function writeOutputs(outputs: Output[]): Promise<number[]> {
  // The reader of a pipe may keep it waiting for ever.
  if (outputs.some(({ path }) => isWrittenInPlace(path))) return writeAll(outputs);
  let received: NodeJS.Signals | undefined;
  const defer = (signal: NodeJS.Signals): void => {
    received = signal;
  };
  for (const signal of STOPPING_SIGNALS) process.on(signal, defer);
  try {
    return writeAll(outputs);
  } finally {
    // The second turn of the event loop is sure to have polled for signals.
    await new Promise((wake) => setImmediate(() => setImmediate(wake)));
    for (const signal of STOPPING_SIGNALS) process.off(signal, defer);
    if (received) process.kill(process.pid, received);
  }
}

function writeAll(outputs: Output[]): number[] {
  const staged: { path: string; temporary: string }[] = [];
  const sizes: number[] = [];
  try {
    for (const { path, chunks, isExecutable } of outputs) {
      writing(path, () => {
        if (isWrittenInPlace(path)) return void sizes.push(writeChunks(path, "w", chunks));
        const temporary = join(dirname(destinationOf(path)), `.gyre-${Math.random().toString(36).slice(2)}`);
        staged.push({ path, temporary });
        sizes.push(writeChunks(temporary, "wx", chunks));
        if (isExecutable) fs.chmodSync(temporary, EXECUTABLE_MODE);
      });
    }
    for (const { path, temporary } of staged) writing(path, () => fs.renameSync(temporary, destinationOf(path)));
    return sizes;
  } catch (error) {
    for (const { temporary } of staged) fs.rmSync(temporary, { force: true });
    throw error;
  }
}

function writing(path: string, action: () => void): void {
  try {
    action();
  } catch (error) {
    throw explainSystemError(error, `write ${path}`);
  }
}

function isSameFile(file: fs.BigIntStats, inputPath: string): boolean {
  // There `fstat` may fail on a stream, and a file that is open as one cannot be replaced anyway.
  if (IS_WINDOWS && inputPath === "-") return false;
  const exact = { bigint: true } as const;
  const other =
    inputPath === "-" ? fs.fstatSync(STANDARD_INPUT, exact) : fs.existsSync(inputPath) && fs.statSync(inputPath, exact);
  return other && other.dev === file.dev && other.ino === file.ino;
}

/** A symbolic link stays one, and what it leads to is replaced or made. */
function destinationOf(path: string): string {
  if (fs.existsSync(path)) return fs.realpathSync(path);
  if (!fs.lstatSync(path, { throwIfNoEntry: false })) return path;
  return destinationOf(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}

function writeChunks(path: string, mode: string, chunks: Iterable<Uint8Array>): number {
  const file = isStandardOutput(path) ? STANDARD_OUTPUT : fs.openSync(isNullDevice(path) ? devNull : path, mode);
  let size = 0;
  try {
    for (const chunk of chunks) {
      for (let done = 0; done < chunk.length; ) done += writeSome(file, chunk.subarray(done));
      size += chunk.length;
    }
    return size;
  } finally {
    if (!isStandardOutput(path)) fs.closeSync(file);
  }
}

/** Standard output may have been left non-blocking, and Node has no call that waits for it. */
function writeSome(file: number, bytes: Uint8Array): number {
  try {
    return fs.writeSync(file, bytes);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)), 0, 0, RETRY_MILLISECONDS);
    return 0;
  }
}
