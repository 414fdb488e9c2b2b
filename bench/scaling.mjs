// Grows each shape tenfold up to the limits, and reports how its code, and the time and memory of compiling it, grow.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildDirectory, REPORT_USAGE } from "./contenders/gyre.mjs";
import { BUILD_OPTIONS, buildFlags, choose, parseOrExit } from "./options.mjs";
import { table } from "./report.mjs";
import { SHAPES as MODULE_SHAPES } from "./scaling/shapes.mjs";
import { TREE_SHAPES } from "./scaling/trees.mjs";

/** @import { Usage } from "./contenders/contender.mjs" */
/** @typedef {Usage & { outputBytes: number }} Build */

const SHAPES = { ...MODULE_SHAPES, ...TREE_SHAPES };
const HELP = `Usage: npm run bench:scaling -- [--shapes A,B] [--shares 0.01,0.1,1] [-O LEVEL] [--target T]

Shapes: ${Object.keys(SHAPES).join(", ")}`;
const MOST_MILLISECONDS = 60_000;
/** These are built as libraries too, which have a symbol or a header's entry for each. */
const INTERFACE_SHAPES = ["imports", "exports"];
const FIGURES = /** @type {const} */ (["seconds", "peakBytes", "outputBytes"]);

const { values } = parseOrExit(() =>
  parseArgs({
    options: {
      ...BUILD_OPTIONS,
      shapes: { type: "string", default: Object.keys(SHAPES).join() },
      shares: { type: "string", default: "0.01,0.1,1" },
      help: { type: "boolean", short: "h" },
    },
  }),
);
if (values.help) {
  console.log(HELP);
  process.exit();
}

/** What building the module takes, or why it failed. @param {Uint8Array} module @param {string} emit @returns {Build | string} */
function measure(module, emit) {
  const directory = mkdtempSync(join(tmpdir(), "gyre-scaling-"));
  const [input, output] = [join(directory, "in.wasm"), join(directory, "out")];
  const command = [
    join(buildDirectory(), "cli/gyre.js"),
    "build",
    input,
    "-o",
    output,
    "--jobs",
    "1",
    "--trust-trees",
    "--unknown-imports=trap",
    `--emit=${emit}`,
    ...buildFlags(values),
  ];
  writeFileSync(input, module);
  const result = spawnSync(process.execPath, ["--import", REPORT_USAGE, ...command], {
    stdio: ["ignore", "ignore", "pipe", "pipe"],
    encoding: "utf8",
    timeout: MOST_MILLISECONDS,
    killSignal: "SIGKILL",
  });
  const outputBytes = statSync(output, { throwIfNoEntry: false })?.size;
  rmSync(directory, { recursive: true });
  if (result.status !== 0) return result.stderr.trim() || "timed out";
  return { ...JSON.parse(String(result.output[3])), outputBytes };
}

/** @param {number} bytes @param {number} digits @returns {string} */
const megabytes = (bytes, digits) => `${(bytes / 1e6).toFixed(digits)} MB`;

/** @param {Build | string} build @returns {string} */
function describe(build) {
  if (typeof build === "string") return build;
  return `${build.seconds.toFixed(2)} s, ${megabytes(build.peakBytes, 0)}, ${megabytes(build.outputBytes, 2)}`;
}

/** A failed build counts as infinite. @param {(Build | string)[]} builds @param {keyof Build} figure @returns {number[]} */
function figuresOf(builds, figure) {
  return builds.map((build) => (typeof build === "string" ? Infinity : build[figure]));
}

/** The worst ratio of one size's figure to the last one's. @param {number[]} figures @returns {number} */
function growth(figures) {
  return Math.max(...figures.slice(1).map((value, i) => value / figures[i]));
}

const shares = values.shares.split(",").map(Number);
const series = choose(values.shapes, Object.keys(SHAPES)).flatMap((shape) => {
  console.error(`Measuring ${shape}`);
  const modules = shares.map(SHAPES[shape]);
  return (INTERFACE_SHAPES.includes(shape) ? ["exe", "so"] : ["exe"]).map((emit) => ({
    name: emit === "exe" ? shape : `${shape}, as a library`,
    inputBytes: modules[modules.length - 1].length,
    builds: modules.map((module) => measure(module, emit)),
  }));
});

/** @param {(figures: number[]) => number} reduce @param {(value: number, figure: keyof Build) => string} show */
function worstOfEach(reduce, show) {
  return FIGURES.map((figure) => {
    const scores = series.map(({ builds }) => reduce(figuresOf(builds, figure)));
    const worst = Math.max(...scores);
    return `${show(worst, figure)} (${series[scores.indexOf(worst)]?.name})`;
  });
}

const rows = series.map(({ name, inputBytes, builds }) => [
  name,
  megabytes(inputBytes, 1),
  ...builds.map(describe),
  ...FIGURES.map((figure) => growth(figuresOf(builds, figure)).toFixed(1)),
]);
const sizes = shares.map((share) => `${share * 100}%: time, memory, output`);
console.log(table([["Shape", "Largest input", ...sizes, "Time grows", "Memory grows", "Output grows"], ...rows]));
const growths = worstOfEach(growth, (ratio) => `${ratio.toFixed(1)} times`);
const greatest = worstOfEach(
  (figures) => Math.max(...figures),
  (value, figure) => (figure === "seconds" ? `${value.toFixed(1)} s` : megabytes(value, 0)),
);
console.log();
console.log(
  table([
    ["The worst", "Time", "Peak memory", "Output"],
    ["Growth from one size to the next", ...growths],
    ["Of any build", ...greatest],
  ]),
);
