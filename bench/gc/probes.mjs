// Figures of Gyre's collector alone: how it scales with the live heap, whether its memory stays bounded, and what it
// adds to a program's start.

import { execFileSync } from "node:child_process";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { parse } from "@bytecodealliance/jco-transpile/wasm-tools";
import { fromRoot, writeWhole } from "../../scripts/files.mjs";
import { executableOf, gyre } from "../contenders/gyre.mjs";
import { runChecked, stageJob, withScratchDirectory } from "../corpus.mjs";
import { format, table } from "../report.mjs";
import { runMetered } from "./meter.mjs";
import { buildPrograms, HELLO, programOf } from "./programs.mjs";

/**
 * @import { Program, Workload } from "../corpus.mjs"
 * @typedef {ReturnType<typeof runMetered>} Figures
 */

const PROBES = fromRoot("bench/gc/probes");
const START_UP_ROUNDS = 200;

/** A probe traps if it finds its heap wrong. @param {string} name @param {number} factor For its size. @returns {Promise<Program>} */
async function scaledProbe(name, factor) {
  const text = readFileSync(join(PROBES, `${name}.wat`), "utf8");
  const scaled = text.replace(/(?<=\$size i32 \(i32.const )\d+/, (size) => `${factor * Number(size)}`);
  const path = fromRoot(`build/kernels/${name}-${factor}.wasm`);
  writeWhole(path, await parse(scaled));
  return programOf(`${name}-${factor}`, path, "");
}

/**
 * Runs programs in turns. One that has `native` is that executable, and Gyre builds the others.
 * @param {Program[]} programs @param {string[]} flags @param {number} rounds @returns {Promise<Figures[][]>} By program.
 */
function runInTurns(programs, flags, rounds) {
  return withScratchDirectory(async (scratch) => {
    const entries = [];
    for (const program of programs) {
      const job = stageJob("", program, scratch);
      const path = program.native ?? join(scratch, program.name);
      if (!program.native) {
        await gyre(flags).compile(job);
        renameSync(executableOf(job, flags), path);
      }
      const run = async () => runMetered(path, job);
      entries.push(() => runChecked({ run }, /** @type {Workload} */ (program.workload), job));
    }
    const figures = programs.map(() => /** @type {Figures[]} */ ([]));
    for (let round = 0; round < rounds; round++) {
      for (const [i, run] of entries.entries()) figures[i].push(/** @type {Figures} */ (await run()));
    }
    return figures;
  });
}

/** @param {Figures[]} runs @param {keyof Figures} figure @returns {number[]} */
const ascending = (runs, figure) => runs.map((run) => run[figure]).sort((a, b) => a - b);

/** @param {string[]} flags @param {number} rounds @returns {Promise<string>} */
export async function reportLiveHeap(flags, rounds) {
  const factors = [1, 10];
  const runs = await runInTurns(await Promise.all(factors.map((n) => scaledProbe("live-heap", n))), flags, rounds);
  const seconds = runs.map((each) => ascending(each, "seconds")[0]);
  const body = factors.map((factor, i) => [
    `${factor}x`,
    ...[seconds[i], seconds[i] / seconds[0], ascending(runs[i], "peakBytes")[0] / 1e6].map(format),
  ]);
  return `Ten times the live heap\n\n${table([["Live heap", "CPU seconds", "Ratio", "Peak, MB"], ...body])}\n`;
}

/** @param {string[]} flags @returns {Promise<string>} */
export async function reportChurn(flags) {
  const [[{ seconds, peakBytes }]] = await runInTurns([await scaledProbe("churn", 100)], flags, 1);
  return `100 GB of small objects with 10 MB live: a peak of ${format(peakBytes / 1e6)} MB, in ${format(seconds)} CPU seconds\n`;
}

/** @param {string[]} flags @returns {Promise<string>} */
export function reportHello(flags) {
  return withScratchDirectory(async (scratch) => {
    const [kotlin] = await buildPrograms([HELLO]);
    const inC = [[], ["-static"]].map((more, i) => {
      const native = join(scratch, `hello-${i}`);
      execFileSync("cc", ["-O2", ...more, join(PROBES, "hello.c"), "-o", native]);
      return { ...kotlin, name: ["C, cc -O2", ...more].join(" "), native };
    });
    const programs = [...inC, { ...kotlin, name: "Kotlin, Gyre" }];
    const times = (await runInTurns(programs, flags, START_UP_ROUNDS)).map((runs) => ascending(runs, "wallSeconds"));
    const body = programs.map(({ name }, i) => [
      name,
      ...[0, START_UP_ROUNDS / 2].map((rank) => format(1000 * times[i][rank])),
    ]);
    return `Hello world: milliseconds of wall time\n\n${table([["Program", "Least", "Median"], ...body])}\n`;
  });
}
