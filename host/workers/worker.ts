// A thread that analyzes the module for itself, and sends the code of the batches that it gets.

import { type MessagePort, parentPort } from "node:worker_threads";
import type { GyreError } from "../error.js";
import { readChunks } from "../node/file-chunks.js";
import { library } from "../self-compiled/library.js";
import { batchesOf, claim } from "./batches.js";
import type { Assignment, Report } from "./pool.js";

const port = parentPort as MessagePort;
const send = (report: Report, transfers: ArrayBuffer[] = []): void => port.postMessage(report, transfers);

async function work({ input, options, counter }: Assignment): Promise<void> {
  await library.link(typeof input === "string" ? readChunks(input) : input, options, {
    finish(core, compilation) {
      core.call(() => compilation.analyze());
      core.call(() => compilation.forgoInspection());
      for (const { first, count, weight } of claim(batchesOf(core.call(() => compilation.functionSizes())), counter)) {
        const fragments = core.call(() => compilation.exportFragments(first, count));
        send({ fragments, weight }, [fragments.buffer as ArrayBuffer]);
      }
    },
  });
}

// The listener is never removed, and keeps the thread alive.
port.on("message", (assignment: Assignment) =>
  work(assignment).catch(({ kind, message }: GyreError) => send({ failure: { kind: kind ?? "internal", message } })),
);
