// Grows each shape tenfold up to the limits, and reports how the time and memory of compiling it grow.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildDirectory, REPORT_USAGE } from "./contenders/gyre.mjs";
import { BUILD_OPTIONS, buildFlags, choose, parseOrExit } from "./options.mjs";
import { table } from "./report.mjs";
import { SHAPES as MODULE_SHAPES } from "./scaling/shapes.mjs";
import { TREE_SHAPES } from "./scaling/trees.mjs";

/** @import { Usage } from "./contenders/contender.mjs" */

const SHAPES = { ...MODULE_SHAPES, ...TREE_SHAPES };
const HELP = `Usage: npm run bench:scaling -- [--shapes A,B] [--shares 0.01,0.1,1] [-O LEVEL] [--target T]

Shapes: ${Object.keys(SHAPES).join(", ")}`;
const MOST_MILLISECONDS = 60_000;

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

/** What building the module takes, or why it failed. @param {Uint8Array} module @returns {Usage | string} */
function measure(module) {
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
    ...buildFlags(values),
  ];
  writeFileSync(input, module);
  const result = spawnSync(process.execPath, ["--import", REPORT_USAGE, ...command], {
    stdio: ["ignore", "ignore", "pipe", "pipe"],
    encoding: "utf8",
    timeout: MOST_MILLISECONDS,
    killSignal: "SIGKILL",
  });
  rmSync(directory, { recursive: true });
  return result.status === 0 ? JSON.parse(String(result.output[3])) : result.stderr.trim() || "timed out";
}

/** @param {Usage | string} usage @returns {string} */
function describe(usage) {
  return typeof usage === "string" ? usage : `${usage.seconds.toFixed(2)} s, ${(usage.peakBytes / 1e6).toFixed(0)} MB`;
}

/** The worst ratio of one size's figure to the last one's. @param {(Usage | string)[]} usages @param {keyof Usage} figure @returns {string} */
function growth(usages, figure) {
  const figures = usages.map((usage) => (typeof usage === "string" ? Infinity : usage[figure]));
  return Math.max(...figures.slice(1).map((value, i) => value / figures[i])).toFixed(1);
}

const shares = values.shares.split(",").map(Number);
const rows = choose(values.shapes, Object.keys(SHAPES)).map((name) => {
  console.error(`Measuring ${name}`);
  const modules = shares.map(SHAPES[name]);
  const usages = modules.map(measure);
  const largest = `${(modules[modules.length - 1].length / 1e6).toFixed(1)} MB`;
  return [name, largest, ...usages.map(describe), growth(usages, "seconds"), growth(usages, "peakBytes")];
});
console.log(
  table([["Shape", "Largest", ...shares.map((share) => `${share * 100}%`), "Time grows", "Memory grows"], ...rows]),
);
