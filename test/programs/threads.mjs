// Threaded programs, built as in docs/threads.md, must be right in many runs in a row: a race may show only seldom.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { buildThreaded, RUST_TARGET, THREADED_PROGRAMS } from "../../bench/threads/programs.mjs";
import { missingTool } from "./skip.mjs";
import { runGyre, toolchainFor } from "./toolchain.mjs";

/** @import { Check } from "./checks.mjs" */

const NATIVE_RUNS = 200;
const EMULATED_RUNS = 20;

/** @param {string} name @returns {Check} */
function threadsCheck(name) {
  return async (_gyre, scratch, { target, level = "2" }) => {
    const { stdout } = spawnSync("rustc", ["--print", "target-libdir", "--target", RUST_TARGET], { encoding: "utf8" });
    if (!stdout || !existsSync(stdout.trim())) throw missingTool(`Rust's target ${RUST_TARGET}`);
    const { module, native, directory } = buildThreaded(name, scratch);
    const { machine, isNative, run } = toolchainFor(target);
    const executable = join(scratch, name);
    runGyre([
      "build",
      module,
      "-q",
      "--verify",
      `-O${level}`,
      "--target",
      `${machine}-linux`,
      "--dir",
      directory,
      "-o",
      executable,
    ]);
    const expected = execFileSync(native, ["1", "2", directory], { encoding: "utf8" });
    const runs = isNative ? NATIVE_RUNS : EMULATED_RUNS;
    for (let round = 0; round < runs; round++) {
      const printed = run([executable, `${2 + (round % 7)}`, "2", directory]);
      if (printed !== expected) throw new Error(`run ${round} printed "${printed}" for "${expected}"`);
    }
    return `as the native program, in ${runs} runs with 2 to 8 threads`;
  };
}

export const THREADS_CHECKS = Object.fromEntries(
  THREADED_PROGRAMS.map((name) => [`threads/${name}`, threadsCheck(name)]),
);
