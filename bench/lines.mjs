// What names and source lines cost: the processor time and peak memory of a build, beside those with `--strip`.

import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { buildDirectory, REPORT_USAGE } from "./contenders/gyre.mjs";
import { withScratchDirectory } from "./corpus.mjs";
import { BUILD_OPTIONS, buildFlags, exitWithUsageError, parseOrExit, parseRounds } from "./options.mjs";

const HELP = `Usage: npm run bench:lines -- [--rounds N] [--target T] [-O0|-O1|-O2] MODULE...

Each MODULE is a WASI command or a component. A figure is the least of the rounds, which are 5 by default.`;

const { values, positionals } = parseOrExit(() =>
  parseArgs({
    allowPositionals: true,
    options: { ...BUILD_OPTIONS, rounds: { type: "string", default: "5" }, help: { type: "boolean", short: "h" } },
  }),
);
if (values.help) {
  console.log(HELP);
  process.exit();
}
if (positionals.length === 0) exitWithUsageError("name a module");

/** Seconds, and the megabytes of memory and of the output. @param {string} module @param {string} output @param {string[]} flags @returns {number[]} */
function measure(module, output, flags) {
  const words = ["build", module, "-o", output, "--quiet", "--jobs", "1", ...buildFlags(values), ...flags];
  const build = spawnSync(
    process.execPath,
    ["--import", REPORT_USAGE, join(buildDirectory(), "cli/gyre.js"), ...words],
    {
      stdio: ["ignore", "ignore", "inherit", "pipe"],
    },
  );
  if (build.status !== 0) process.exit(1);
  const { seconds, peakBytes } = JSON.parse(String(build.output[3]));
  return [seconds, peakBytes / 1e6, statSync(output).size / 1e6];
}

console.log("| Module | MB | Time, s | Memory, MB | Output, MB |\n| --- | ---: | ---: | ---: | ---: |");
await withScratchDirectory(async (scratch) => {
  for (const module of positionals) {
    const rounds = Array.from({ length: parseRounds(values.rounds) }, () =>
      [[], ["--strip"]].map((flags) => measure(module, join(scratch, "output"), flags)),
    );
    const cells = [0, 1, 2].map((figure) => {
      const [whole, stripped] = [0, 1].map((side) => Math.min(...rounds.map((round) => round[side][figure])));
      return `${whole.toPrecision(3)} / ${stripped.toPrecision(3)} = ${(whole / stripped).toFixed(2)}`;
    });
    console.log(`| ${basename(module)} | ${(statSync(module).size / 1e6).toFixed(1)} | ${cells.join(" | ")} |`);
  }
});
