// V8's optimizing compiler, by default in the Node that runs this.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { compileInWorker } from "./contender.mjs";

const WORKER = fileURLToPath(new URL("turbofan-worker.mjs", import.meta.url));
/** TurboFan alone, up front, on one thread. With only the first flag, nothing is compiled before it is called. */
const EAGER = ["--no-liftoff", "--no-wasm-lazy-compilation", "--wasm-num-compilation-tasks=0"];
/** Node 20's WASI aborts on some programs without the first. */
const ALWAYS = ["--no-turbo-fast-api-calls", "--no-warnings"];

/** @param {{ isEager?: boolean, node?: string }} settings @returns {import("./contender.mjs").Contender} */
export function turbofan({ isEager = true, node = process.execPath } = {}) {
  const command = [node, ...(isEager ? EAGER : []), ...ALWAYS, WORKER];
  return {
    name: "TurboFan",
    version: `in Node ${execFileSync(node, ["-p", "process.versions.node"], { encoding: "utf8" }).trim()}`,
    compile: (job) => compileInWorker(command, job),
  };
}
