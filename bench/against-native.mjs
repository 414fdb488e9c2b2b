// Compares builds of Gyre with the same source compiled natively, side by side on one core.

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { parseOrExit, parseRounds, parseVariant } from "./options.mjs";
import { geometricMean, table } from "./report.mjs";
import { SELECTION_HELP, SELECTION_OPTIONS, select } from "./selection.mjs";
import { measureSideBySide } from "./side-by-side.mjs";

const HELP = `Usage: npm run bench:native -- [FLAG...] [-- VARIANT...]

${SELECTION_HELP}
                       The default is the portable programs. Those without a native build are left out.
  --rounds N           how often to run each (default: 3)

A variant is one argument: the directory of a build of Gyre, flags for it, or both. The default is the usual build.
With --train among its flags, it is built with a profile of the portable program's other input.

  npm run bench:native -- --portable lua,zstd -- dist build/debug "build/debug --disable inlining"`;

const { values, positionals } = parseOrExit(() =>
  parseArgs({
    options: { ...SELECTION_OPTIONS, rounds: { type: "string", default: "3" }, help: { type: "boolean", short: "h" } },
    allowPositionals: true,
  }),
);
if (values.help) {
  console.log(HELP);
  process.exit();
}

const texts = positionals.length > 0 ? positionals : [""];
const variants = [...texts.map(parseVariant), { isNative: true, flags: [] }];
const rounds = { compile: 1, run: parseRounds(values.rounds) };
const { portable, kernels } = select(
  { ...values, portable: values.portable ?? (values.kernels ? undefined : "all") },
  true,
);

console.log(`On ${cpus()[0]?.model}. User time as a multiple of native's, over ${rounds.run} rounds side by side.`);
for (const group of [portable, kernels.filter(({ native }) => native)].filter(({ length }) => length > 0)) {
  /** @type {{ name: string, figures: number[] }[]} */
  const rows = [];
  for (const program of group) {
    console.error(`Measuring ${program.name}`);
    const seconds = (await measureSideBySide("", program, variants, rounds)).map(({ runSeconds }) => runSeconds);
    const native = seconds[texts.length];
    rows.push({ name: program.name, figures: [native, ...texts.map((_, i) => seconds[i] / native)] });
  }
  const head = ["Program", "native, seconds", ...texts.map((text) => text || "Gyre")];
  const body = rows.map(({ name, figures }) => [name, ...figures.map((figure) => figure.toFixed(3))]);
  const means = head.slice(1).map((_, i) => geometricMean(rows.map(({ figures }) => figures[i])).toFixed(3));
  console.log(`\n${table([head, ...body, ["Geometric mean", ...means]])}`);
}
