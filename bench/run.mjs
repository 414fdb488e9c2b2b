// Measures Gyre beside its peers on the corpus. README.md gives the method.

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { gyre } from "./contenders/gyre.mjs";
import { turbofan } from "./contenders/turbofan.mjs";
import { wasmtime } from "./contenders/wasmtime.mjs";
import { installCorpus, listPrograms } from "./corpus.mjs";
import { measure } from "./measure.mjs";
import { BUILD_OPTIONS, buildFlags, choose, exitWithUsageError, parseOrExit } from "./options.mjs";
import { MEASUREMENTS, report } from "./report.mjs";

const PROGRAM_NAMES = listPrograms().map(({ name }) => name);
const HELP = `Usage: npm run bench -- [FLAG...]

  --programs A,B       of ${PROGRAM_NAMES.join(", ")}
  --measure A,B        of ${Object.keys(MEASUREMENTS).join(", ")}
  --contenders A,B     of gyre, turbofan, wasmtime; ratios are the first's to the others'
  --rounds N           how often to compile and run each (default: 5)
  --compile-rounds N   how often to compile, if not as often
  -O LEVEL             Gyre's optimization level

Each list defaults to all, and that takes about an hour. A first look:

  npm run bench -- --programs flite,python --rounds 1`;

const { values } = parseOrExit(() =>
  parseArgs({
    options: {
      programs: { type: "string" },
      measure: { type: "string" },
      contenders: { type: "string" },
      rounds: { type: "string", default: "5" },
      "compile-rounds": { type: "string" },
      level: BUILD_OPTIONS.level,
      help: { type: "boolean", short: "h" },
    },
  }),
);
if (values.help) {
  console.log(HELP);
  process.exit();
}

/** @param {string} text @returns {number} */
function parseRounds(text) {
  return /^[1-9]\d*$/.test(text) ? Number(text) : exitWithUsageError(`"${text}" is not a number of rounds`);
}

/** @type {Record<string, () => import("./contenders/contender.mjs").Contender>} */
const CONTENDERS = { gyre: () => gyre(buildFlags(values)), turbofan, wasmtime };

const measurements = choose(values.measure, Object.keys(MEASUREMENTS));
const onlyRuns = measurements.every((name) => name === "run");
const programs = listPrograms(choose(values.programs, PROGRAM_NAMES)).filter(({ workload }) => workload || !onlyRuns);
const compilingVaries = measurements.includes("speed") || measurements.includes("memory");
const rounds = {
  compile: compilingVaries ? parseRounds(values["compile-rounds"] ?? values.rounds) : 1,
  run: measurements.includes("run") ? parseRounds(values.rounds) : 0,
};
const chosen = choose(values.contenders, Object.keys(CONTENDERS));
const contenders = parseOrExit(() => chosen.map((name) => CONTENDERS[name]()));
const corpus = await installCorpus();

const rows = [];
for (const program of programs) {
  console.error(`Measuring ${program.name} (${rows.length + 1} of ${programs.length})`);
  rows.push(await measure(corpus, program, contenders, rounds));
}

const names = contenders.map(({ name }) => name);
console.log(`${contenders.map(({ name, version }) => `${name} ${version}`).join(", ")}; on ${cpus()[0]?.model}.`);
console.log(`Rounds: ${rounds.compile} of compiling, ${rounds.run} of running. Each figure is its best round's.\n`);
for (const name of measurements) {
  console.log(
    report(
      MEASUREMENTS[name],
      names,
      rows.filter(({ program }) => program.workload || name !== "run"),
    ),
  );
}
for (const { program, results } of rows) {
  for (const [i, { problem }] of results.entries()) {
    if (problem) console.log(`${names[i]} ${problem.kind} ${program.name}: ${problem.reason}`);
    if (problem?.kind === "failed") process.exitCode = 1;
  }
}
