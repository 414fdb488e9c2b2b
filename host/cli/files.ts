// Streams the command line's input and output, so that neither is ever in memory whole.

import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { BAD_USAGE, outputIsDirectory, outputIsInput, outputLacksDirectory } from "../command-line/messages.js";
import { CHUNK_BYTES } from "../core.js";
import { CommandError, explainSystemError } from "./errors.js";
import { IS_DENO } from "./library.js";

const EXECUTABLE_MODE = 0o755;

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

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

/** Writes a file whole or not at all. A device or a pipe cannot be replaced, and is written in place. */
export async function writeExecutable(path: string, chunks: Chunks): Promise<void> {
  try {
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) await writeChunks(path, "w", chunks);
    else await replaceFile(destinationOf(path), chunks);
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

async function replaceFile(path: string, chunks: Chunks): Promise<void> {
  const temporary = join(dirname(path), `.gyre-${Math.random().toString(36).slice(2)}`);
  try {
    await writeChunks(temporary, "wx", chunks);
    fs.chmodSync(temporary, EXECUTABLE_MODE);
    fs.renameSync(temporary, path);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

/** Opens the file only at the first chunk, so that a build killed while it compiles leaves nothing behind. */
async function writeChunks(path: string, mode: string, chunks: Chunks): Promise<void> {
  let file: number | undefined;
  try {
    for await (const chunk of chunks) {
      file ??= fs.openSync(path, mode);
      fs.writeFileSync(file, chunk);
    }
  } finally {
    if (file !== undefined) fs.closeSync(file);
  }
}
