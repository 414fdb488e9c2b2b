// Measures what switching off each optimization costs in run time and saves in compile time.

import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { fromRoot } from "../scripts/files.mjs";
import { installCorpus } from "./corpus.mjs";
import { BUILD_OPTIONS, buildFlags, choose, parseOrExit, parseRounds } from "./options.mjs";
import { geometricMean, isLarge, table } from "./report.mjs";
import { SELECTION_HELP, SELECTION_OPTIONS, select } from "./selection.mjs";
import { measureSideBySide } from "./side-by-side.mjs";

/**
 * @import { Program } from "./corpus.mjs"
 * @typedef {{ program: Program, results: import("./side-by-side.mjs").Figures[] }} Row
 */

const DEFINITIONS = readFileSync(fromRoot("assembly/model/optimizations.ts"), "utf8");
const SWITCHES = [...DEFINITIONS.matchAll(/^define\([\w.]+, "(.+)"/gm)].map(([, name]) => name);
const HELP = `Usage: npm run bench:passes -- [FLAG...]

${SELECTION_HELP}
  --switches A,B+C     of ${SWITCHES.join(", ")}; B+C switches off both
  --rounds N           how often to compile and run each (default: 3)
  --compile-rounds N   how often to compile, if not as often
  --library            runs the portable programs and the kernels as libraries, with explicit checks of bounds
  -O LEVEL             Gyre's optimization level

Each list defaults to all, which takes an hour and some 10 GB of memory. A first look:

  npm run bench:passes -- --kernels all --switches peeling,inlining`;

const { values } = parseOrExit(() =>
  parseArgs({
    options: {
      ...SELECTION_OPTIONS,
      switches: { type: "string" },
      rounds: { type: "string", default: "3" },
      "compile-rounds": { type: "string" },
      library: { type: "boolean" },
      level: BUILD_OPTIONS.level,
      help: { type: "boolean", short: "h" },
    },
  }),
);
if (values.help) {
  console.log(HELP);
  process.exit();
}

/**
 * The mean change from the baseline, over the rows that have both figures.
 * @param {Row[]} rows @param {number} contender @param {"runSeconds" | "compileSeconds"} figure @returns {string}
 */
function change(rows, contender, figure) {
  const ratios = rows.flatMap(({ results }) => {
    const [baseline, changed] = [results[0][figure], results[contender][figure]];
    return baseline && changed ? [changed / baseline] : [];
  });
  if (ratios.length === 0) return "-";
  const percent = (geometricMean(ratios) - 1) * 100;
  return `${percent > 0 ? "+" : ""}${percent.toFixed(1)}%`;
}

/** @param {Program[]} programs @param {number} compileRounds @returns {Promise<Row[]>} */
async function measureAll(programs, compileRounds) {
  const rows = [];
  for (const program of programs) {
    console.error(`Measuring ${program.name}`);
    const corpus = program.isSelfContained ? "" : await installCorpus();
    const kind = values.library && program.isSelfContained ? ["--emit", "so"] : [];
    const variants = flagSets.map((flags) => ({ flags: [...buildFlags(values), ...kind, ...flags] }));
    rows.push({
      program,
      results: await measureSideBySide(corpus, program, variants, { ...rounds, compile: compileRounds }),
    });
  }
  return rows;
}

const switches = values.switches?.split(",") ?? SWITCHES;
choose(switches.join().replaceAll("+", ","), SWITCHES);
const rounds = { compile: parseRounds(values["compile-rounds"] ?? values.rounds), run: parseRounds(values.rounds) };
const flagSets = [[], ...switches.map((names) => ["--disable", names.replaceAll("+", ",")])];
const { programs, portable, kernels } = select(values, true);

const runnable = programs.filter(({ workload }) => workload);
const programRows = await measureAll(runnable, rounds.compile);
const portableRows = await measureAll(portable, 1);
const kernelRows = await measureAll(kernels, 1);
const largeRows = programRows.filter(({ program }) => isLarge(program));
const rows = [...programRows, ...portableRows, ...kernelRows];

const summary = switches.map((name, i) => [
  name,
  change(programRows, i + 1, "runSeconds"),
  change(portableRows, i + 1, "runSeconds"),
  change(kernelRows, i + 1, "runSeconds"),
  change(largeRows.length > 0 ? largeRows : programRows, i + 1, "compileSeconds"),
]);
const baseline = rows.map(({ results }) => results[0].runSeconds?.toFixed(3) ?? "-");
const details = switches.map((name, i) => [
  name,
  ...rows.map((row) => (row.results[i + 1].isLikeFirst ? "=" : change([row], i + 1, "runSeconds"))),
]);
const names = rows.map(({ program }) => program.name);

console.log(`On ${cpus()[0]?.model}.`);
console.log(`Rounds: ${rounds.compile} of compiling, ${rounds.run} of running. Each figure is their mean.\n`);
console.log(
  table([
    ["Switched off", "Run time, programs", "Run time, portable", "Run time, kernels", "Compile time"],
    ...summary,
  ]),
);
console.log("\nRun time by program; = is the same executable\n");
console.log(table([["Switched off", ...names], ["nothing (seconds)", ...baseline], ...details]));
