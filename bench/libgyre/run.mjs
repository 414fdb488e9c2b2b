// What libgyre's JIT costs from C: compiling, beside cranelift-jit, and calls in both directions, beside a plain call.

import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { fromRoot } from "../../scripts/files.mjs";
import { CACHE } from "../corpus.mjs";
import { table } from "../report.mjs";
import { linkWithLibgyre } from "./link.mjs";

const ROUNDS = 9;

/** @typedef {Record<string, number>} Figures */

/** Cargo does again only what has changed. @returns {string} */
function buildCranelift() {
  const directory = join(CACHE, "cranelift-peer");
  cpSync(fromRoot("bench/libgyre/cranelift"), directory, { recursive: true, preserveTimestamps: true });
  execFileSync("cargo", ["build", "--release", "--target-dir", "target"], { cwd: directory, stdio: ["ignore", 2, 2] });
  return join(directory, "target/release/cranelift-peer");
}

/** The programs take turns. @param {string[]} programs @returns {Figures[]} The least of each figure that each prints. */
function measure(programs) {
  const least = programs.map(() => /** @type {Figures} */ ({}));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, program] of programs.entries()) {
      for (const [, name, figure] of execFileSync(program, { encoding: "utf8" }).matchAll(/(\S+) (\S+)/g))
        least[i][name] = Math.min(least[i][name] ?? Infinity, Number(figure));
    }
  }
  return least;
}

const [gyre, cranelift, calls] = measure([
  await linkWithLibgyre("compile", ["bench/libgyre/compile.c"]),
  buildCranelift(),
  await linkWithLibgyre("calls", ["bench/libgyre/calls.c"]),
]);
for (const name of ["result", "result-of-failure"]) {
  if (!Number.isFinite(gyre[name]) || gyre[name] !== cranelift[name])
    throw new Error(`the two functions differ in their ${name}: ${gyre[name]} and ${cranelift[name]}`);
}

/** @param {string} name @param {number} time */
const compilingRow = (name, time) => [name, (time / 1000).toFixed(0), (cranelift.compile / time).toFixed(2)];
/** @param {string} name @param {number} time */
const callingRow = (name, time) => [name, time.toFixed(1), (time - calls.plain).toFixed(1)];

console.log(`CPU time on ${cpus()[0]?.model}.\n`);
console.log(
  table([
    ["From nothing to callable code", "µs", "Times as fast"],
    compilingRow("cranelift-jit", cranelift.compile),
    compilingRow("libgyre", gyre.compile),
    compilingRow("libgyre, declaring the function too", gyre["declare-and-compile"]),
  ]),
);
console.log();
console.log(
  table([
    ["A call", "ns", "More than a plain one"],
    callingRow("from C to C", calls.plain),
    callingRow("from a tree to C", calls["to-c"]),
    callingRow("from C to a tree, through `gyre_jit_pointer`", calls["from-c"]),
    callingRow("likewise from C that a tree has called", calls.nested),
    callingRow("from C to a tree, through `gyre_jit_call`", calls["with-words"]),
  ]),
);
