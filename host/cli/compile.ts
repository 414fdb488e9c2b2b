// Takes the command line's input to a linked compilation, on as many threads as it is worth.

import { availableParallelism } from "node:os";
import type { Linked } from "../library.js";
import { binaryChunks, type Source } from "../source.js";
import { batchesOf } from "../workers/batches.js";
import { finishFor } from "./driver.js";
import type { Job } from "./job.js";
import { IS_DENO, library } from "./library.js";
import { Progress } from "./terminal.js";

/** A worker takes about as long to start as this much code takes to compile. */
const LEAST_BYTES_PER_THREAD = 512 << 10;
/** Each worker holds the module, and linking is not shared. */
const MOST_DEFAULT_THREADS = 8;

export async function compile({ options, invocation }: Job, source: Source): Promise<Linked> {
  if (invocation.showsTimings || invocation.dumpedFunction)
    return library.link(source, options, { finish: finishFor(invocation) });
  const mostThreads = invocation.jobs || defaultThreads();
  const chunks: Uint8Array[] = [];
  const input = mostThreads > 1 ? sharing(source, chunks) : source;
  const linked = await library.link(input, options, { finish: (core, own) => core.call(() => own.analyze()) });
  const { core, compilation } = linked;
  const batches = batchesOf(core.call(() => compilation.functionSizes()));
  const total = batches.reduce((sum, { weight }) => sum + weight, 0);
  const useful = invocation.jobs ? batches.length : Math.floor(total / LEAST_BYTES_PER_THREAD);
  const workerCount = Math.min(mostThreads, useful) - 1;
  const progress = new Progress(total, invocation.isQuiet);
  try {
    if (workerCount > 0) {
      const { compileInParallel } = await import("../workers/pool.js");
      const advance = (weight: number): void => progress.advance(weight);
      await compileInParallel(linked, { chunks: [...chunks], options, batches, workerCount, advance }).catch(
        async (error: unknown) => {
          // Threads meet faults in any order. A check finds the first.
          await library.check(chunks);
          throw error;
        },
      );
    } else {
      for (const { first, count, weight } of batches) {
        core.call(() => compilation.compileFunctions(first, count));
        progress.advance(weight);
      }
    }
    core.call(() => compilation.link());
    return linked;
  } finally {
    progress.end();
  }
}

/** Under Deno a worker needs a permission, so there it is only had for the asking. */
function defaultThreads(): number {
  return IS_DENO ? 1 : Math.min(availableParallelism(), MOST_DEFAULT_THREADS);
}

/** The source as a binary module, of which `copies` gets each chunk in shared memory. */
async function* sharing(source: Source, copies: Uint8Array[]): AsyncGenerator<Uint8Array> {
  for await (const chunk of binaryChunks(source, async (text) => (await library.textParser()).parse(text))) {
    const copy = new Uint8Array(new SharedArrayBuffer(chunk.length));
    copy.set(chunk);
    copies.push(copy);
    yield chunk;
  }
}
