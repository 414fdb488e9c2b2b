// Counts the instructions that arm64 executables run under qemu, to judge an optimization without the hardware.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { fromRoot } from "../scripts/files.mjs";
import { runExecutable } from "./contenders/executable.mjs";
import { buildArguments } from "./contenders/gyre.mjs";
import { train } from "./contenders/trained.mjs";
import { installCorpus, runChecked, stageJob, withScratchDirectory } from "./corpus.mjs";
import { parseOrExit, parseVariant } from "./options.mjs";
import { geometricMean, table } from "./report.mjs";
import { SELECTION_HELP, SELECTION_OPTIONS, select } from "./selection.mjs";

/** @import { Program, Workload } from "./corpus.mjs" */
/** @import { Variant } from "./side-by-side.mjs" */

const HELP = `Usage: npm run bench:instructions -- [FLAG...] [-- VARIANT...]

${SELECTION_HELP}
                       The default is the portable programs.

Each variant, as bench:native takes them, is given as a multiple of the usual build.

  npm run bench:instructions -- --portable lua,fft -- "--disable inlining" --train`;

/** @param {Program} program @param {Variant} variant @param {string} corpus @param {string} plugin @returns {Promise<number>} */
function countInstructions(program, { build, flags, isTrained }, corpus, plugin) {
  return withScratchDirectory(async (scratch) => {
    const job = { ...stageJob(corpus, program, scratch), build };
    const [executable, count] = ["executable", "count"].map((name) => join(scratch, name));
    const guidance = isTrained ? await train(job) : [];
    execFileSync(
      process.execPath,
      buildArguments(job, executable, ["--target", "aarch64-linux", ...flags, ...guidance]),
    );
    const run = async () => runExecutable(executable, job, ["env", `QEMU_PLUGIN=${plugin},out=${count}`]);
    await runChecked({ run }, /** @type {Workload} */ (program.workload), job);
    return Number(readFileSync(count, "utf8"));
  });
}

const { values, positionals } = parseOrExit(() =>
  parseArgs({ options: { ...SELECTION_OPTIONS, help: { type: "boolean", short: "h" } }, allowPositionals: true }),
);
if (values.help) {
  console.log(HELP);
  process.exit();
}
const chosen = select(values.programs || values.portable || values.kernels ? values : { portable: "all" }, true);
const programs = [...chosen.programs.filter(({ workload }) => workload), ...chosen.portable, ...chosen.kernels];
const corpus = chosen.programs.length > 0 ? await installCorpus() : "";
const variants = ["", ...positionals].map(parseVariant);

/** Millions of instructions, and then each variant's multiple of that. @type {number[][]} */
const rows = [];
await withScratchDirectory(async (scratch) => {
  const plugin = join(scratch, "count-instructions.so");
  execFileSync("cc", ["-O2", "-shared", "-fPIC", fromRoot("bench/count-instructions.c"), "-o", plugin]);
  for (const program of programs) {
    console.error(`Measuring ${program.name}`);
    /** @type {number[]} */
    const counts = [];
    for (const variant of variants) counts.push(await countInstructions(program, variant, corpus, plugin));
    rows.push(counts.map((count, i) => count / (i === 0 ? 1e6 : counts[0])));
  }
});
const body = rows.map((row, r) => [programs[r].name, ...row.map((figure, i) => figure.toFixed(i === 0 ? 0 : 3))]);
const means = positionals.map((_, i) => geometricMean(rows.map((row) => row[i + 1])).toFixed(3));
console.log(
  table([["Program", "Millions of instructions", ...positionals], ...body, ["Geometric mean", "", ...means]]),
);
