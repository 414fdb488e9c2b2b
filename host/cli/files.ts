// Streams the command line's input and output, so that neither is ever in memory whole.

import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { BAD_USAGE, outputIsDirectory, outputIsInput, outputLacksDirectory } from "../command-line/messages.js";
import { CHUNK_BYTES } from "../core.js";
import { CommandError, explainSystemError } from "./errors.js";
import { IS_DENO } from "./library.js";

const EXECUTABLE_MODE = 0o755;
const STOPPING_SIGNALS: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP"];

export interface Output {
  path: string;
  chunks: Iterable<Uint8Array>;
  isExecutable: boolean;
}

/** A file's chunks, each valid until the next; `-` is standard input. */
export async function* readInput(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* path === "-" ? process.stdin : readChunks(path);
  } catch (error) {
    throw explainSystemError(error, `read ${path}`);
  }
}

/** Refuses a hopeless output before the work of compiling rather than after it. */
export function checkOutput(path: string, inputPath: string): void {
  try {
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory() || path.endsWith("/")) {
      throw new CommandError(outputIsDirectory(path));
    }
    if (existing?.isFile() && isSameFile(existing, inputPath)) {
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
  return fs.statSync(path, { throwIfNoEntry: false })?.isFile() === false;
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
    await setImmediate().then(() => setImmediate());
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

function* readChunks(path: string): Generator<Uint8Array> {
  const file = fs.openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let size = fs.readSync(file, buffer); size > 0; size = fs.readSync(file, buffer))
      yield buffer.subarray(0, size);
  } finally {
    fs.closeSync(file);
  }
}

function isSameFile(file: fs.Stats, path: string): boolean {
  const other = path !== "-" && fs.existsSync(path) ? fs.statSync(path) : undefined;
  return other?.dev === file.dev && other.ino === file.ino;
}

/** A symbolic link stays one, and what it leads to is replaced. */
function destinationOf(path: string): string {
  return fs.existsSync(path) ? fs.realpathSync(path) : path;
}

function writeChunks(path: string, mode: string, chunks: Iterable<Uint8Array>): number {
  const file = fs.openSync(path, mode);
  let size = 0;
  try {
    for (const chunk of chunks) {
      fs.writeFileSync(file, chunk);
      size += chunk.length;
    }
    return size;
  } finally {
    fs.closeSync(file);
  }
}
