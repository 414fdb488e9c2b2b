// A thread that analyzes the module for itself, and sends the code of the batches that it gets.

import { on } from "node:events";
import { type MessagePort, parentPort } from "node:worker_threads";
import type { GyreError } from "../error.js";
import { library } from "../self-compiled/library.js";
import { batchesOf, claim } from "./batches.js";
import type { Assignment, Delivery, Report } from "./pool.js";

const port = parentPort as MessagePort;
// The listener is never removed, and keeps the thread alive.
const messages = on(port, "message");
const receive = async <T>(): Promise<T> => (await messages.next()).value[0];
const send = (report: Report, transfers: ArrayBuffer[] = []): void => port.postMessage(report, transfers);

async function* chunks(): AsyncGenerator<Uint8Array> {
  for (let chunk = await receive<Delivery>(); chunk; chunk = await receive<Delivery>()) yield chunk;
}

async function work({ options, counter }: Assignment): Promise<void> {
  await library.link(chunks(), options, {
    finish(core, compilation) {
      core.call(() => compilation.analyze());
      for (const { first, count, weight } of claim(batchesOf(core.call(() => compilation.functionSizes())), counter)) {
        const fragments = core.call(() => compilation.exportFragments(first, count));
        send({ fragments, weight }, [fragments.buffer as ArrayBuffer]);
      }
    },
  });
}

receive<Assignment>()
  .then(work)
  .catch(({ kind, message }: GyreError) => send({ failure: { kind: kind ?? "internal", message } }));
