// Measures several builds of one program at once, all on one core. They take turns in slices of milliseconds, so whatever
// else slows the machine slows them alike, and differences of a percent show that runs in sequence would drown.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { digest } from "../scripts/files.mjs";
import { commandFor, extensionFor, readTimes, TIMED_RUN } from "./contenders/executable.mjs";
import { buildArguments } from "./contenders/gyre.mjs";
import { train } from "./contenders/trained.mjs";
import { runChecked, stageJob, withScratchDirectory } from "./corpus.mjs";
import { buildGyreHost } from "./embedding/hosts.mjs";

/**
 * @import { Job } from "./contenders/contender.mjs"
 * @typedef {{ flags: string[], build?: string, isTrained?: boolean, isNative?: boolean }} Variant What a build of Gyre
 *   makes with these flags, and if trained, with a profile of the program's other input. Or else the program's native build.
 * @typedef {{ compileSeconds: number, runSeconds: number, isLikeFirst: boolean }} Figures Means of the rounds.
 */

const CORE = /^Cpus_allowed_list:.*?(\d+)$/m.exec(readFileSync("/proc/self/status", "utf8"))?.[1] ?? "0";

/**
 * Counts user time only: the kernel's share is mostly the first touch of pages, which varies and is not the code's doing.
 * @param {string} name @param {string[]} command @param {Job} job @returns {Promise<{ status: number, seconds: number }>}
 */
async function runOnCore(name, command, { stdin, stdout, stderr }) {
  const streams = [openSync(stdin, "r"), openSync(stdout, "w"), openSync(stderr, "w")];
  const child = spawn("taskset", ["-c", CORE, "bash", "-c", TIMED_RUN, name, ...command], {
    stdio: [...streams, "pipe"],
  });
  const [times, [status]] = await Promise.all([text(/** @type {never} */ (child.stdio[3])), once(child, "close")]);
  for (const stream of streams) closeSync(stream);
  return { status, seconds: readTimes(times).user };
}

/** @param {number} rounds @param {(() => Promise<number>)[]} tasks @returns {Promise<number[]>} */
async function meanSeconds(rounds, tasks) {
  const means = tasks.map(() => 0);
  for (let round = 0; round < rounds; round++) {
    // Each round starts with another, since the first has the core to itself for a moment.
    const order = tasks.map((_, i) => (i + Math.floor((round * tasks.length) / rounds)) % tasks.length);
    const seconds = await Promise.all(order.map((i) => tasks[i]()));
    for (const [place, i] of order.entries()) means[i] += seconds[place] / rounds;
  }
  return means;
}

/** @param {Job} job @param {string[]} flags @returns {Promise<number>} */
async function compile(job, flags) {
  const command = [process.execPath, ...buildArguments(job, join(job.scratch, "executable"), flags)];
  const { status, seconds } = await runOnCore("node", command, job);
  if (status !== 0) throw new Error(readFileSync(job.stderr, "utf8"));
  return seconds;
}

/**
 * With `--emit so` among the flags, the program is self-contained, and runs as a library.
 * @param {string} corpus @param {import("./corpus.mjs").Program} program @param {Variant[]} variants
 * @param {{ compile: number, run: number }} rounds @returns {Promise<Figures[]>}
 */
export function measureSideBySide(corpus, program, variants, rounds) {
  const flagSets = variants.map(({ flags }) => flags);
  return withScratchDirectory(async (scratch) => {
    // The names are as long as each other, so the executables differ in their grants' text alone.
    const names = flagSets.map((_, i) => `variant-${String(i).padStart(3, "0")}`);
    const jobs = names.map((name, i) => {
      mkdirSync(join(scratch, name));
      return { ...stageJob(corpus, program, join(scratch, name)), build: variants[i].build };
    });
    for (const [i, { flags, isTrained }] of variants.entries())
      if (isTrained) flagSets[i] = [...flags, ...(await train(jobs[i]))];
    const compilations = jobs.map((job, i) => async () => (variants[i].isNative ? 0 : compile(job, flagSets[i])));
    const compileSeconds = await meanSeconds(rounds.compile, compilations);
    const paths = jobs.map(
      (job, i) => (variants[i].isNative && job.native) || join(job.scratch, `executable${extensionFor(flagSets[i])}`),
    );
    const digests = paths.map((path, i) => digest(readFileSync(path, "latin1").replaceAll(names[i], "")));
    const distinct = jobs.map((_, i) => i).filter((i) => i === 0 || digests[i] !== digests[0]);
    const areLibraries = flagSets.map((flags) => flags.includes("--emit"));
    const host = areLibraries.includes(true) ? [(await buildGyreHost(scratch)).host] : [];
    const runs = distinct.map((i) => async () => {
      const [name, ...args] = jobs[i].args;
      const command = [...(areLibraries[i] ? host : []), ...commandFor(paths[i], name), ...args];
      const run = () => runOnCore(name, command, jobs[i]);
      return (await runChecked({ run }, /** @type {never} */ (program.workload), jobs[i])).seconds;
    });
    const runSeconds = await meanSeconds(rounds.run, runs);
    return jobs.map((_, i) => ({
      compileSeconds: compileSeconds[i],
      runSeconds: runSeconds[Math.max(distinct.indexOf(i), 0)],
      isLikeFirst: !distinct.includes(i),
    }));
  });
}
