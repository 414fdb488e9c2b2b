// Wasmer with LLVM, through its command line.

import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "@bytecodealliance/jco-transpile/wasm-tools";
import { installOnce } from "../install.mjs";
import { Refusal } from "./contender.mjs";
import { runExecutable } from "./executable.mjs";

/** @import { Contender, Job, Outcome } from "./contender.mjs" */

const VERSION = "7.0.1";
const IDLE_COMMAND = `(module
  (import "wasi_snapshot_preview1" "proc_exit" (func (param i32)))
  (memory (export "memory") 1)
  (func (export "_start")))`;

/** @returns {string} The path of its command, installed from conda-forge if need be. */
export function installWasmer() {
  const installed = installOnce(`wasmer-${VERSION}`, (directory) => {
    const words = ["create", "-qy", "-p", join(directory, "env"), "-c", "conda-forge", `wasmer=${VERSION}`];
    execFileSync("micromamba", words);
  });
  return join(installed, "env/bin/wasmer");
}

/** @param {string} command @param {string} module @param {string} image @param {Job} job @returns {() => Outcome} Runs it. */
function precompile(command, module, image, job) {
  const { status, stderr } = spawnSync(command, ["compile", "--llvm", module, "-o", image], { encoding: "utf8" });
  if (status !== 0) throw new Refusal(stderr.trim().replaceAll(/\s+/g, " "));
  return () => runExecutable(command, { ...job, args: ["wasmer", "run", "--llvm", image, "--", ...job.args.slice(1)] });
}

/** Only its run time is measured, less that of a command that does nothing. It grants no files. @returns {Contender} */
export function wasmer() {
  const command = installWasmer();
  return {
    name: "Wasmer",
    version: `${VERSION} with LLVM`,
    async compile(job) {
      const idle = join(job.scratch, "idle.wasm");
      writeFileSync(idle, await parse(IDLE_COMMAND));
      const runIdle = precompile(command, idle, join(job.scratch, "idle.wasmu"), job);
      const runModule = precompile(command, job.module, join(job.scratch, "module.wasmu"), job);
      const startUpSeconds = Math.min(...Array.from({ length: 5 }, () => runIdle().seconds));
      async function run() {
        const { status, seconds } = runModule();
        return { status, seconds: seconds - startUpSeconds };
      }
      return { seconds: NaN, codeBytes: NaN, run, close: async () => {} };
    },
  };
}
