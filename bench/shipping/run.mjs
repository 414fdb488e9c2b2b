// What embedded files and the second wall cost an executable: node bench/shipping/run.mjs [--programs A,B] [--rounds N]

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { fromRoot } from "../../scripts/files.mjs";
import { buildDirectory, gyre } from "../contenders/gyre.mjs";
import { installCorpus, listPrograms, runChecked, stageJob, withScratchDirectory } from "../corpus.mjs";
import { table } from "../report.mjs";

/** @import { CompileOptions } from "../../host/options.js" */
/** @typedef {{ title: string, module: string | Uint8Array, options: [CompileOptions, CompileOptions], args?: string[], rounds: number }} Pair */

const { values } = parseArgs({
  options: { programs: { type: "string", default: "python" }, rounds: { type: "string", default: "5" } },
});
/** @type {typeof import("../../host/node/index.js")} */
const { compile } = await import(pathToFileURL(join(buildDirectory(), "node/index.js")).href);

const CALLS = 100_000;
const NOTHING = `(module (import "wasi_snapshot_preview1" "sched_yield" (func (result i32))) (func (export "_start")))`;
/** Opens and closes a file of its first directory, many times, taking the first `count` names in turn. */
const opening = (/** @type {number} */ count) => `(module
  (import "wasi_snapshot_preview1" "path_open" (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_close" (func $close (param i32) (result i32)))
  (memory 1) (data (i32.const 4) "${namesOf(count).join("")}")
  (func (export "_start") (local $i i32)
    (loop
      (if (call $open (i32.const 3) (i32.const 1)
            (i32.add (i32.const 4) (i32.mul (i32.const 5) (i32.rem_u (local.get $i) (i32.const ${count})))) (i32.const 5)
            (i32.const 0) (i64.const 2) (i64.const 0) (i32.const 0) (i32.const 0))
        (then unreachable))
      (drop (call $close (i32.load (i32.const 0))))
      (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const ${CALLS}))))))`;

/** Of five letters each. @param {number} count @returns {string[]} */
function namesOf(count) {
  return Array.from({ length: count }, (_, i) => `${i}`.padStart(5, "0"));
}

/** @param {number} count @param {number} bytes Of each. @returns {CompileOptions} */
function embedding(count, bytes) {
  const contents = new Uint8Array(bytes).fill(1);
  return { embed: [{ guest: "/data", files: Object.fromEntries(namesOf(count).map((name) => [name, contents])) }] };
}

/** @param {CompileOptions} options @returns {[CompileOptions, CompileOptions]} */
const walled = (options) => [{ ...options, noWall: true }, options];

/** @param {string} title @param {number[]} milliseconds @returns {string[]} */
function rowOf(title, [without, withIt]) {
  const figures = [without, withIt, withIt - without].map((time) => time.toFixed(3));
  return [title, ...figures, (withIt / without).toFixed(3)];
}

/** @param {Pair} pair @param {string} scratch @returns {Promise<string[]>} */
async function measurePair({ title, module, options, args = [], rounds }, scratch) {
  const commands = [];
  for (const [i, each] of options.entries()) {
    const path = join(scratch, `program-${i}`);
    writeFileSync(path, await compile(module, each), { mode: 0o755, flush: true });
    commands.push([path, ...args]);
  }
  const words = [fromRoot("bench/shipping/time-runs.py"), `${rounds}`, JSON.stringify(commands)];
  return rowOf(title, JSON.parse(execFileSync("python3", words, { encoding: "utf8" })));
}

/** @param {import("../corpus.mjs").Program} program @param {string} corpus @param {string} scratch */
async function measureWorkload(program, corpus, scratch) {
  const job = stageJob(corpus, program, scratch);
  const builds = [await gyre(["--no-wall"]).compile(job), await gyre().compile(job)];
  const least = [Infinity, Infinity];
  for (let round = 0; program.workload && round < Number(values.rounds); round++) {
    for (const [i, build] of builds.entries())
      least[i] = Math.min(least[i], 1000 * (await runChecked(build, program.workload, job)).seconds);
  }
  return rowOf(`The wall: ${program.name}'s workload, least CPU time`, least);
}

const corpus = await installCorpus();
const python = readFileSync(join(corpus, listPrograms(["python"])[0].path));
const rows = await withScratchDirectory(async (scratch) => {
  const host = join(scratch, "data");
  mkdirSync(host);
  for (const name of namesOf(10)) writeFileSync(join(host, name), "");
  const granted = { directories: [{ host }] };
  const large = embedding(10_000, 20_000);
  /** @type {Pair[]} */
  // biome-ignore format: a row for each
  const pairs = [
    { title: "200 MB in 10,000 files: an empty program", module: NOTHING, options: [{}, large], rounds: 500 },
    { title: "200 MB in 10,000 files: python -c pass", module: python, options: [{}, large], args: ["-c", "pass"], rounds: 100 },
    { title: "100,000 files, not 1,000: 100,000 opens", module: opening(1000), options: [embedding(1000, 1), embedding(100_000, 1)], rounds: 30 },
    { title: "The wall: an empty program", module: NOTHING, options: walled({}), rounds: 1000 },
    { title: "The wall: the same with a directory", module: NOTHING, options: walled(granted), rounds: 1000 },
    { title: "The wall: 100,000 opens", module: opening(10), options: walled(granted), rounds: 9 },
  ];
  const measured = [];
  for (const pair of pairs) measured.push(await measurePair(pair, scratch));
  const programs = listPrograms(values.programs === "all" ? undefined : values.programs.split(","));
  for (const program of programs) if (program.workload) measured.push(await measureWorkload(program, corpus, scratch));
  return measured;
});
console.log(table([["Milliseconds", "Without", "With", "More", "Ratio"], ...rows]));
