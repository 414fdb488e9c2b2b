// Takes the command line's input to a linked compilation, on as many threads as it is worth.

import { availableParallelism } from "node:os";
import { ANALYZE_ONLY, type Linked } from "../library.js";
import { IS_DENO } from "../local/library.js";
import { library } from "../self-compiled/library.js";
import type { Source } from "../source.js";
import { batchesOf } from "../workers/batches.js";
import type { Delivery, Pool } from "../workers/pool.js";
import { finishFor } from "./driver.js";
import { sizeOfInput } from "./input.js";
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
  /** The module so far, in shared memory. */
  private readonly chunks: Uint8Array[] = [];

  constructor(private readonly job: Job) {
    this.most = Number(job.invocation.textOf("--jobs")) || defaultThreads();
  }

  /** Compiles every function. */
  async compile(source: Source): Promise<Linked> {
    const { operands, options, invocation } = this.job;
    await this.growTo(Math.floor((sizeOfInput(operands[0]) ?? 0) / FILE_BYTES_PER_EARLY_THREAD), []);
    const input = this.most > 1 ? this.sharing(source) : source;
    const linked = await library.link(input, options, ANALYZE_ONLY);
    const { core, compilation } = linked;
    const batches = batchesOf(core.call(() => compilation.functionSizes()));
    const total = batches.reduce((sum, { weight }) => sum + weight, 0);
    const useful = invocation.has("--jobs") ? batches.length : Math.floor(total / LEAST_BYTES_PER_THREAD);
    await this.growTo(useful, [...this.chunks, null]);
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
    this.chunks.length = 0;
  }

  private async growTo(useful: number, delivered: Delivery[]): Promise<void> {
    const workerCount = Math.min(this.most, useful) - 1;
    if (workerCount <= 0) return;
    // Only the thread that links needs the embedded files.
    this.pool ??= new (await import("../workers/pool.js")).Pool({ ...this.job.options, embed: undefined });
    this.pool.grow(workerCount, delivered);
  }

  /** The source as a binary module, of which the workers get each chunk too. */
  private async *sharing(source: Source): AsyncGenerator<Uint8Array> {
    for await (const chunk of library.binaryChunks(source)) {
      const copy = new Uint8Array(new SharedArrayBuffer(chunk.length));
      copy.set(chunk);
      this.chunks.push(copy);
      this.pool?.deliver(copy);
      yield chunk;
    }
    this.pool?.deliver(null);
  }
}
