// Compiles a module's functions on this thread and on workers, through the public interface of the component.

import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { type Failure, GyreError } from "../error.js";
import type { Linked } from "../library.js";
import type { CompileOptions } from "../options.js";
import { type Batch, claim } from "./batches.js";

export interface Assignment {
  /** The module, in shared memory. */
  chunks: Uint8Array[];
  options: CompileOptions;
  counter: Int32Array;
}

export type Report = { fragments: Uint8Array; weight: number } | { failure: Failure };

export interface Plan extends Omit<Assignment, "counter"> {
  batches: Batch[];
  workerCount: number;
  /** Called with the weight of each batch that is done. */
  advance(weight: number): void;
}

/** The compilation has been analyzed. */
export async function compileInParallel({ core, compilation }: Linked, plan: Plan): Promise<void> {
  const { batches, options, advance } = plan;
  const counter = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const inbox: Report[] = [];
  let wake = (): void => {};
  const receive = (report: Report): void => {
    inbox.push(report);
    wake();
  };
  const chunks = plan.chunks.splice(0);
  const workers = Array.from({ length: plan.workerCount }, () => startWorker({ chunks, options, counter }, receive));
  chunks.length = 0;

  let left = batches.length;
  const finishBatch = (weight: number): void => {
    left--;
    advance(weight);
  };
  const readInbox = (): void => {
    for (const report of inbox.splice(0)) {
      if ("failure" in report) throw new GyreError(report.failure);
      core.call(() => compilation.importFragments(report.fragments));
      finishBatch(report.weight);
    }
  };
  try {
    for (const { first, count, weight } of claim(batches, counter)) {
      core.call(() => compilation.compileFunctions(first, count));
      finishBatch(weight);
      await setImmediate();
      readInbox();
    }
    while (left > 0) {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
      readInbox();
    }
  } finally {
    for (const worker of workers) void worker.terminate();
  }
}

/** A worker lives until it is told to end, so any exit before that is a failure. */
function startWorker(assignment: Assignment, receive: (report: Report) => void): Worker {
  const worker = new Worker(new URL("../workers/worker.js", import.meta.url));
  const died = (cause: string): void =>
    receive({ failure: { kind: "internal", message: `a worker thread died (${cause}); --jobs 1 needs none` } });
  worker.on("message", receive);
  worker.on("error", (error: Error) => died(error.message));
  worker.on("exit", (code) => died(`exit code ${code}`));
  worker.postMessage(assignment);
  return worker;
}
