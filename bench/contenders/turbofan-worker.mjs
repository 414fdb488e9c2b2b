// The worker that `compileInWorker` describes, for V8.

import { openSync, readFileSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { WASI } from "node:wasi";
import { cpuSeconds, usage } from "./usage.mjs";

/** @type {import("./contender.mjs").Job} */
const job = JSON.parse(process.argv[2]);

/** @param {object} message */
function answer(message) {
  writeSync(1, `${JSON.stringify(message)}\n`);
}

/** V8 does not tell the size of a module's code, so this counts the pages that it has filled. @returns {number} */
function generatedCodeBytes() {
  const mappings = readFileSync("/proc/self/smaps", "utf8").matchAll(/^\S+ r.xp \S+ 00:00 0 *\n.*?^Rss: *(\d+)/gms);
  return [...mappings].reduce((sum, [, kilobytes]) => sum + Number(kilobytes) * 1024, 0);
}

/** @returns {WebAssembly.Module | undefined} */
function compile() {
  try {
    const before = generatedCodeBytes();
    const module = new WebAssembly.Module(readFileSync(job.module));
    answer({ ...usage(), codeBytes: generatedCodeBytes() - before });
    return module;
  } catch (error) {
    if (!(error instanceof WebAssembly.CompileError)) throw error;
    answer({ refusal: error.message });
  }
}

/** @param {WebAssembly.Module} module */
function run(module) {
  const { args, env, preopens } = job;
  // These are left open, since the guest may have closed them and their numbers been used again.
  const [stdin, stdout, stderr] = [openSync(job.stdin, "r"), openSync(job.stdout, "w"), openSync(job.stderr, "w")];
  const start = cpuSeconds();
  const wasi = new WASI({ version: "preview1", args, env, preopens, stdin, stdout, stderr, returnOnExit: true });
  const status = wasi.start(new WebAssembly.Instance(module, { wasi_snapshot_preview1: wasi.wasiImport }));
  answer({ status, seconds: cpuSeconds() - start, peakBytes: usage().peakBytes });
}

const module = compile();
if (module) for await (const _request of createInterface(process.stdin)) run(module);
