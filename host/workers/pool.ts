// Compiles a module's functions on this thread and on workers, through the public interface of the component. Workers
// may start before the module has been read, and then read and decode it while this thread does.

import { Worker } from "node:worker_threads";
import { type Failure, GyreError } from "../error.js";
import type { Linked } from "../library.js";
import type { CompileOptions } from "../options.js";
import { type Batch, claim } from "./batches.js";

/** The path of a binary file, or a module's chunks in shared memory. */
export type SharedInput = string | Uint8Array[];

export interface Assignment {
  input: SharedInput;
  options: CompileOptions;
  counter: Int32Array;
}

export type Report = { fragments: Uint8Array; weight: number } | { failure: Failure };

export class Pool {
  private readonly workers: Worker[] = [];
  private readonly counter = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  private readonly inbox: Report[] = [];
  private wake = (): void => {};

  constructor(private readonly options: CompileOptions) {}

  /** Brings the workers up to a number. */
  grow(workerCount: number, input: SharedInput): void {
    while (this.workers.length < workerCount) this.workers.push(this.startWorker(input));
  }

  /** The compilation has been analyzed. `advance` is called with the weight of each batch that is done. */
  async compile({ core, compilation }: Linked, batches: Batch[], advance: (weight: number) => void): Promise<void> {
    let left = batches.length;
    const finishBatch = (weight: number): void => {
      left--;
      advance(weight);
    };
    const readInbox = (): void => {
      for (const report of this.inbox.splice(0)) {
        if ("failure" in report) throw new GyreError(report.failure);
        core.call(() => compilation.importFragments(report.fragments));
        finishBatch(report.weight);
      }
    };
    for (const { first, count, weight } of claim(batches, this.counter)) {
      core.call(() => compilation.compileFunctions(first, count));
      finishBatch(weight);
      await new Promise((wake) => setImmediate(wake));
      readInbox();
    }
    for (readInbox(); left > 0; readInbox()) {
      await new Promise<void>((wake) => {
        this.wake = wake;
      });
    }
  }

  end(): void {
    for (const worker of this.workers.splice(0)) void worker.terminate();
  }

  /** A worker lives until it is told to end, so any exit before that is a failure. */
  private startWorker(input: SharedInput): Worker {
    const worker = new Worker(new URL("../workers/worker.js", import.meta.url));
    const receive = (report: Report): void => {
      this.inbox.push(report);
      this.wake();
    };
    const died = (cause: string): void =>
      receive({ failure: { kind: "internal", message: `a worker thread died (${cause}); --jobs 1 needs none` } });
    worker.on("message", receive);
    worker.on("error", (error: Error) => died(error.message));
    worker.on("exit", (code) => died(`exit code ${code}`));
    worker.postMessage({ input, options: this.options, counter: this.counter } satisfies Assignment);
    return worker;
  }
}
