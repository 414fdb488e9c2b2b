// Compares Gyre's arm64 code with wasmtime's, without running either: the hottest functions' instructions, and all code.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { textBytes } from "./contenders/contender.mjs";
import { runExecutable } from "./contenders/executable.mjs";
import { buildArguments, versionOf } from "./contenders/gyre.mjs";
import { VERSION } from "./contenders/wasmtime.mjs";
import { compileForArm64 } from "./contenders/wasmtime-arm64.mjs";
import { installCorpus, listPrograms, runChecked, stageJob, withScratchDirectory } from "./corpus.mjs";
import { choose, exitWithUsageError, parseOrExit } from "./options.mjs";
import { format, geometricMean, table } from "./report.mjs";
import { readFunctions, readProfile, withoutNames } from "./symbols.mjs";

/**
 * @import { Job } from "./contenders/contender.mjs"
 * @import { Program, Workload } from "./corpus.mjs"
 * @typedef {{ labels: string[], figures: number[] }} Row Has a figure for each of Gyre's variants, and then wasmtime's.
 */

const HOT_FUNCTIONS = 5;
const INSTRUCTION_BYTES = 4;
const LONGEST_NAME = 32;
const VARIANTS = { gyre: [], "no-copies": ["--disable", "inlining,peeling,unrolling"] };
const DEFAULT_PROGRAMS = "flite,python,nextpnr,ripgrep,esbuild";
const RUNNABLE = listPrograms().flatMap(({ name, workload }) => (workload ? [name] : []));
const HELP = `Usage: npm run bench:arm64 -- [FLAG...]

  --programs A,B   of ${RUNNABLE.join(", ")} (default: ${DEFAULT_PROGRAMS})`;

/** @param {Job} job @param {string} name @param {string[]} flags @returns {string} The executable's path. */
function build(job, name, flags) {
  const path = join(job.scratch, name);
  execFileSync(process.execPath, buildArguments(job, path, flags));
  return path;
}

/** @param {Job} job @param {Workload} workload @returns {Promise<{ index: number, percent: number }[]>} */
async function findHottest(job, workload) {
  const executable = build(job, "x64", []);
  const recording = join(job.scratch, "perf.data");
  const perf = ["perf", "record", "--quiet", "--no-buildid-cache", "--output", recording, "--"];
  await runChecked({ run: async () => runExecutable(executable, job, perf) }, workload, job);
  return readProfile(recording).slice(0, HOT_FUNCTIONS);
}

/** @param {Program} program @param {string} scratch @returns {Promise<{ hot: Row[], whole: Row }>} */
async function measure(program, scratch) {
  const named = stageJob(corpus, program, scratch);
  const job = { ...named, module: join(scratch, "unnamed.wasm") };
  writeFileSync(job.module, withoutNames(readFileSync(named.module)));
  const hottest = await findHottest(job, /** @type {Workload} */ (program.workload));
  const own = Object.entries(VARIANTS).map(([name, flags]) =>
    build(job, name, ["--target", "aarch64-linux", ...flags]),
  );
  const images = [...own, compileForArm64(named.module, scratch)];
  const functions = images.map(readFunctions);
  const hot = hottest.map(({ index, percent }) => {
    const found = functions.map((each, i) => each.get(index) ?? missing(index, images[i]));
    const name = found.at(-1)?.name?.slice(0, LONGEST_NAME) ?? `${index}`;
    return {
      labels: [program.name, name, `${percent.toFixed(0)}%`],
      figures: found.map(({ bytes }) => bytes / INSTRUCTION_BYTES),
    };
  });
  return { hot, whole: { labels: [program.name], figures: images.map((image) => textBytes(image) / 1000) } };
}

/** @param {number} index @param {string} image @returns {never} */
function missing(index, image) {
  throw new Error(`${image} has no symbol for function ${index}`);
}

/** @param {string} title @param {string[]} labels @param {Row[]} rows */
function print(title, labels, rows) {
  const names = Object.keys(VARIANTS);
  const ratios = rows.map(({ figures }) => names.map((_, i) => figures[i] / figures[names.length]));
  const head = [...labels, ...names, "wasmtime", ...names.map((name) => `${name} / wasmtime`)];
  const body = rows.map((row, i) => [...row.labels, ...row.figures.map((n) => n.toFixed(0)), ...ratios[i].map(format)]);
  const means = names.map((_, i) => `${format(geometricMean(ratios.map((row) => row[i])))} (${rows.length})`);
  const gap = Array(labels.length + names.length).fill("");
  console.log(`\n${title}\n\n${table([head, ...body, ["Geometric mean (of)", ...gap, ...means]])}`);
}

const { values } = parseOrExit(() =>
  parseArgs({
    options: { programs: { type: "string", default: DEFAULT_PROGRAMS }, help: { type: "boolean", short: "h" } },
  }),
);
if (values.help) {
  console.log(HELP);
  process.exit();
}
if (process.arch !== "x64") exitWithUsageError("this needs an x64 machine");
const programs = listPrograms(choose(values.programs, RUNNABLE));
const corpus = await installCorpus();

const results = [];
for (const program of programs) {
  console.error(`Measuring ${program.name}`);
  results.push(await withScratchDirectory((scratch) => measure(program, scratch)));
}
const hotRows = results.flatMap(({ hot }) => hot);
const wholeRows = results.map(({ whole }) => whole);
console.log(`Gyre ${versionOf([])} and wasmtime ${VERSION}, for arm64.`);
print("Instructions in the hottest functions", ["Program", "Function", "Time on x64"], hotRows);
print("Code size: kB of .text", ["Program"], wholeRows);
