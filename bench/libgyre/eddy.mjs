// Times the language of examples/eddy beside its own interpreter, on the programs in bench/eddy.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { fromRoot } from "../../scripts/files.mjs";
import { readTimes, TIMED_RUN } from "../contenders/executable.mjs";
import { geometricMean, table } from "../report.mjs";
import { linkWithLibgyre } from "./link.mjs";

const ROUNDS = 7;

const sources = readdirSync(fromRoot("examples/eddy")).filter((name) => name.endsWith(".c"));
const eddy = await linkWithLibgyre(
  "eddy",
  sources.map((name) => `examples/eddy/${name}`),
);

/** @param {string[]} args @returns {{ seconds: number, printed: string }} */
function time(args) {
  const { status, stdout, output } = spawnSync("bash", ["-c", TIMED_RUN, "eddy", eddy, ...args], {
    stdio: ["ignore", "pipe", "inherit", "pipe"],
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`eddy ${args.join(" ")} has failed`);
  const { user, system } = readTimes(String(output[3]));
  return { seconds: user + system, printed: stdout };
}

/** The tiers take turns. @param {string} path @returns {number[]} The least time of each, and their ratio. */
function measure(path) {
  const rounds = Array.from({ length: ROUNDS }, () => [time(["--interpret", path]), time([path])]);
  if (new Set(rounds.flat().map(({ printed }) => printed)).size > 1) throw new Error(`the tiers disagree on ${path}`);
  const [interpreted, compiled] = [0, 1].map((tier) => Math.min(...rounds.map((round) => round[tier].seconds)));
  return [interpreted, compiled, interpreted / compiled];
}

const names = readdirSync(fromRoot("bench/eddy"));
const rows = names.map((name) => measure(fromRoot(`bench/eddy/${name}`)));
const means = rows[0].map((_, i) => geometricMean(rows.map((figures) => figures[i])));
const lines = [...rows, means].map(([interpreted, compiled, ratio], i) => [
  names[i]?.replace(".eddy", "") ?? "Geometric mean",
  interpreted.toFixed(2),
  compiled.toFixed(3),
  ratio.toFixed(1),
]);
console.log(`CPU seconds on ${cpus()[0]?.model}.\n`);
console.log(table([["Program", "Interpreted", "Compiled", "Times as fast"], ...lines]));
