// Compares the run time of executables for Windows, under Wine, with that of the same programs' for Linux.

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { installCorpus } from "./corpus.mjs";
import { parseOrExit, parseRounds } from "./options.mjs";
import { geometricMean, table } from "./report.mjs";
import { SELECTION_HELP, SELECTION_OPTIONS, select } from "./selection.mjs";
import { measureSideBySide } from "./side-by-side.mjs";

const HELP = `Usage: npm run bench:windows -- [FLAG...]

${SELECTION_HELP}
  --rounds N           how often to run each (default: 5)`;
const TARGETS = ["x86_64-linux", "x86_64-windows"];

const { values } = parseOrExit(() =>
  parseArgs({
    options: { ...SELECTION_OPTIONS, rounds: { type: "string", default: "5" }, help: { type: "boolean", short: "h" } },
  }),
);
if (values.help) {
  console.log(HELP);
  process.exit();
}

const rounds = { compile: 1, run: parseRounds(values.rounds) };
const variants = TARGETS.map((target) => ({ flags: ["--target", target, "--strip"] }));
const { programs, portable, kernels } = select(values, true);
console.log(`On ${cpus()[0]?.model}. Seconds of user time, as the mean of ${rounds.run} rounds side by side.`);
for (const group of [programs.filter(({ workload }) => workload), portable, kernels].filter(
  ({ length }) => length > 0,
)) {
  const rows = [];
  for (const program of group) {
    console.error(`Measuring ${program.name}`);
    const results = await measureSideBySide(
      program.isSelfContained ? "" : await installCorpus(),
      program,
      variants,
      rounds,
    );
    const [linux, windows] = results.map(({ runSeconds }) => runSeconds);
    rows.push({ name: program.name, linux, windows, ratio: windows / linux });
  }
  const cells = rows.map(({ name, linux, windows, ratio }) => [
    name,
    linux.toFixed(3),
    windows.toFixed(3),
    ratio.toFixed(2),
  ]);
  const mean = ["mean", "", "", geometricMean(rows.map(({ ratio }) => ratio)).toFixed(2)];
  console.log(`\n${table([["Program", "Linux", "Windows", "Ratio"], ...cells, mean])}`);
}
