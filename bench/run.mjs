// Measures Gyre beside its peers on the corpus and the kernels. README.md gives the method.

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { gyre } from "./contenders/gyre.mjs";
import { native } from "./contenders/native.mjs";
import { turbofan } from "./contenders/turbofan.mjs";
import { wasmtime } from "./contenders/wasmtime.mjs";
import { measureAll } from "./measure.mjs";
import { BUILD_OPTIONS, buildFlags, choose, parseOrExit, parseRounds } from "./options.mjs";
import { MEASUREMENTS, printProblems, report } from "./report.mjs";
import { SELECTION_HELP, SELECTION_OPTIONS, select } from "./selection.mjs";

const HELP = `Usage: npm run bench -- [FLAG...]

${SELECTION_HELP}
  --measure A,B        of ${Object.keys(MEASUREMENTS).join(", ")}
  --contenders A,B     of gyre, turbofan, wasmtime, native (for kernels); ratios are the first's to the others'
  --rounds N           how often to compile and run each (default: 5)
  --compile-rounds N   how often to compile, if not as often
  -O LEVEL             Gyre's optimization level

Each list defaults to all, and that takes about an hour. A first look:

  npm run bench -- --programs flite,python --rounds 1`;

const { values } = parseOrExit(() =>
  parseArgs({
    options: {
      ...SELECTION_OPTIONS,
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

/** @type {Record<string, () => import("./contenders/contender.mjs").Contender>} */
const CONTENDERS = { gyre: () => gyre(buildFlags(values)), turbofan, wasmtime, native };

const measurements = choose(values.measure, Object.keys(MEASUREMENTS));
const onlyRuns = measurements.every((name) => name === "run");
const compilingVaries = measurements.includes("speed") || measurements.includes("memory");
const rounds = {
  compile: compilingVaries ? parseRounds(values["compile-rounds"] ?? values.rounds) : 1,
  run: measurements.includes("run") ? parseRounds(values.rounds) : 0,
};
const chosen = choose(values.contenders, Object.keys(CONTENDERS));
const contenders = parseOrExit(() => chosen.map((name) => CONTENDERS[name]()));
const { programs, kernels } = select(values, rounds.run > 0);

const peers = contenders.filter((_, i) => chosen[i] !== "native");
const wanted = programs.filter(({ workload }) => peers.length > 0 && (workload || !onlyRuns));
const programRows = await measureAll(wanted, peers, rounds);
const kernelRows = await measureAll(kernels, contenders, { compile: 1, run: rounds.run });

console.log(`${contenders.map(({ name, version }) => `${name} ${version}`).join(", ")}; on ${cpus()[0]?.model}.`);
console.log(`Rounds: ${rounds.compile} of compiling, ${rounds.run} of running. Each figure is its best round's.\n`);
const [peerNames, names] = [peers, contenders].map((list) => list.map(({ name }) => name));
for (const name of measurements) {
  const rows = programRows.filter(({ program }) => program.workload || name !== "run");
  if (rows.length > 0) console.log(report(MEASUREMENTS[name], peerNames, rows));
}
if (kernelRows.length > 0) {
  console.log(report({ ...MEASUREMENTS.run, title: "Run time of kernels: CPU seconds" }, names, kernelRows));
}
printProblems(peerNames, programRows);
printProblems(names, kernelRows);
