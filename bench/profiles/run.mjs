// Measures what a profile gains: trains each program on one input, and times it on another beside a build without.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { runExecutable } from "../contenders/executable.mjs";
import { buildArguments } from "../contenders/gyre.mjs";
import { installCorpus, listPrograms, stageJob, withScratchDirectory } from "../corpus.mjs";
import { choose, parseOrExit, parseRounds } from "../options.mjs";
import { geometricMean } from "../report.mjs";
import { measureSideBySide } from "../side-by-side.mjs";
import { TRAINING } from "./training.mjs";

const HELP = `Usage: npm run bench:profiles -- [FLAG...]

  --programs A,B       of ${Object.keys(TRAINING).join(", ")} (default: all)
  --rounds N           how often to run each (default: 3)
  --compile-rounds N   how often to compile each (default: 1)`;

const { values } = parseOrExit(() =>
  parseArgs({
    options: {
      programs: { type: "string" },
      rounds: { type: "string", default: "3" },
      "compile-rounds": { type: "string", default: "1" },
      help: { type: "boolean", short: "h" },
    },
  }),
);
if (values.help) {
  console.log(HELP);
  process.exit();
}

/** @param {string} corpus @param {import("../corpus.mjs").Program} program @param {string} scratch @returns {string} The profile. */
function train(corpus, program, scratch) {
  const job = stageJob(corpus, program, scratch);
  for (const [name, content] of Object.entries(TRAINING[program.name]()))
    writeFileSync(join(scratch, "workloads", program.name, name), content);
  const [executable, profile] = [join(scratch, "counting"), join(scratch, "profile")];
  execFileSync(process.execPath, buildArguments(job, executable, ["--strip", "--profile-generate", profile]));
  const { status } = runExecutable(executable, job);
  if (status !== 0)
    throw new Error(`training ${program.name} ended with ${status}\n${readFileSync(job.stderr, "utf8")}`);
  return profile;
}

/** @param {string} name @param {number[]} ratios */
function printRow(name, ratios) {
  console.log(`| ${name} | ${ratios.map((ratio) => ratio.toFixed(2)).join(" | ")} |`);
}

const rounds = { run: parseRounds(values.rounds), compile: parseRounds(values["compile-rounds"]) };
const programs = listPrograms(choose(values.programs, Object.keys(TRAINING)));
const corpus = await installCorpus();
/** @type {number[][]} */
const rows = [];
console.log("| With a profile, against none | Run time | Compile time |\n| --- | --- | --- |");
for (const program of programs) {
  const [plain, guided] = await withScratchDirectory((scratch) => {
    const flagSets = [["--strip"], ["--strip", "--profile-use", train(corpus, program, scratch)]];
    return measureSideBySide(
      corpus,
      program,
      flagSets.map((flags) => ({ flags })),
      rounds,
    );
  });
  const ratios = [guided.runSeconds / plain.runSeconds, guided.compileSeconds / plain.compileSeconds];
  rows.push(ratios);
  printRow(program.name, ratios);
}
printRow(
  "Geometric mean",
  [0, 1].map((column) => geometricMean(rows.map((ratios) => ratios[column]))),
);
