// The contenders, with a new process for each run: an old one would keep its grown heap, and V8 its optimized code.

import { executableOf, gyre } from "../contenders/gyre.mjs";
import { turbofan } from "../contenders/turbofan.mjs";
import { imageOf, wasmtime } from "../contenders/wasmtime.mjs";
import { installRecentNode } from "../install.mjs";
import { runMetered } from "./meter.mjs";

/** @import { Contender, Job } from "../contenders/contender.mjs" */

/** @param {Contender} peer @param {(job: Job) => string} loaded What a run's process starts from. @returns {Contender} */
function withNewWorkers(peer, loaded = (job) => job.module) {
  return {
    ...peer,
    async compile(job) {
      const first = await peer.compile(job);
      await first.close();
      const run = async () => {
        const worker = await peer.compile({ ...job, module: loaded(job) });
        return worker.run().finally(worker.close);
      };
      return { ...first, run, close: async () => {} };
    },
  };
}

/** @param {string[]} flags For `gyre build`. @returns {Contender} */
function meteredGyre(flags) {
  const plain = gyre(flags);
  return {
    ...plain,
    compile: async (job) => ({
      ...(await plain.compile(job)),
      run: async () => runMetered(executableOf(job, flags), job),
    }),
  };
}

/** @type {Record<string, (flags: string[]) => Contender>} */
export const CONTENDERS = {
  gyre: meteredGyre,
  v8: () => withNewWorkers({ ...turbofan({ isEager: false, node: installRecentNode() }), name: "V8" }),
  turbofan: () => withNewWorkers(turbofan({ node: installRecentNode() })),
  wasmtime: () => withNewWorkers(wasmtime(), imageOf),
};
