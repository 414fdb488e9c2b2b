// Takes the command line's input to a linked compilation, on as many threads as it is worth.

import { availableParallelism } from "node:os";
import { inputProblem } from "../entry/command-line/messages.js";
import { ANALYZE_ONLY, type Linked } from "../library.js";
import { IS_DENO } from "../local/library.js";
import { library } from "../self-compiled/library.js";
import type { Source } from "../source.js";
import { batchesOf } from "../workers/batches.js";
import type { Pool, SharedInput } from "../workers/pool.js";
import { finishFor } from "./driver.js";
import { CommandError } from "./errors.js";
import { isBinaryFile, sizeOfInput, versionOfInput } from "./input.js";
import type { Job } from "./job.js";
import { Progress } from "./terminal.js";

/** A worker takes about as long to start as this much code takes to compile. */
const LEAST_BYTES_PER_THREAD = 512 << 10;
/** A file may be mostly data, so it takes more of it to start a worker before the amount of code is known. */
const FILE_BYTES_PER_EARLY_THREAD = 4 * LEAST_BYTES_PER_THREAD;
/** Each worker holds the module, and linking is not shared. */
const MOST_DEFAULT_THREADS = 8;

export async function compile(job: Job, source: Source): Promise<Linked> {
  const { options, invocation } = job;
  if (invocation.has("--timings") || invocation.has("--dump-func"))
    return library.link(source, options, { finish: finishFor(invocation) });
  const threads = new Threads(job);
  const linked = await threads.compile(source).finally(() => threads.end());
  linked.core.call(() => linked.compilation.link());
  return linked;
}

/** Under Deno a worker needs a permission, so there it is only had for the asking. */
function defaultThreads(): number {
  return IS_DENO ? 1 : Math.min(availableParallelism(), MOST_DEFAULT_THREADS);
}

class Threads {
  private readonly most: number;
  private pool: Pool | undefined;

  constructor(private readonly job: Job) {
    this.most = Number(job.invocation.textOf("--jobs")) || defaultThreads();
  }

  /** Compiles every function. */
  async compile(source: Source): Promise<Linked> {
    const [path] = this.job.operands;
    if (this.most === 1) return this.compileWith(source, []);
    if (isBinaryFile(path)) return this.compileFile(source, path);
    const chunks: Uint8Array[] = [];
    return this.compileWith(sharing(source, chunks), chunks);
  }

  private async compileFile(source: Source, path: string): Promise<Linked> {
    const version = versionOfInput(path);
    try {
      await this.growTo(Math.floor((sizeOfInput(path) ?? 0) / FILE_BYTES_PER_EARLY_THREAD), path);
      return await this.compileWith(source, path);
    } catch (error) {
      // A worker that has read other bytes fails, or has its fragments refused.
      if (!this.pool || versionOfInput(path) === version) throw error;
      throw new CommandError(inputProblem(path, "the file changed while it was being compiled; try again"));
    }
  }

  /** `input` is the same module for the workers, by the time that `source` has been read. */
  private async compileWith(source: Source, input: SharedInput): Promise<Linked> {
    const { options, invocation } = this.job;
    const linked = await library.link(source, options, ANALYZE_ONLY);
    const { core, compilation } = linked;
    core.call(() => compilation.forgoInspection());
    const batches = batchesOf(core.call(() => compilation.functionSizes()));
    const total = batches.reduce((sum, { weight }) => sum + weight, 0);
    const useful = invocation.has("--jobs") ? batches.length : Math.floor(total / LEAST_BYTES_PER_THREAD);
    await this.growTo(useful, input);
    const progress = new Progress(total, invocation.has("--quiet"));
    try {
      if (this.pool) {
        await this.pool.compile(linked, batches, (weight) => progress.advance(weight));
      } else {
        for (const { first, count, weight } of batches) {
          core.call(() => compilation.compileFunctions(first, count));
          progress.advance(weight);
        }
      }
      return linked;
    } finally {
      progress.end();
    }
  }

  end(): void {
    this.pool?.end();
  }

  private async growTo(useful: number, input: SharedInput): Promise<void> {
    const workerCount = Math.min(this.most, useful) - 1;
    if (workerCount <= 0) return;
    // Only the thread that links needs the embedded files.
    this.pool ??= new (await import("../workers/pool.js")).Pool({ ...this.job.options, embed: undefined });
    this.pool.grow(workerCount, input);
  }
}

/** The source as a binary module, of which `copies` gets each chunk in shared memory. */
async function* sharing(source: Source, copies: Uint8Array[]): AsyncGenerator<Uint8Array> {
  for await (const chunk of library.binaryChunks(source)) {
    const copy = new Uint8Array(new SharedArrayBuffer(chunk.length));
    copy.set(chunk);
    copies.push(copy);
    yield chunk;
  }
}
