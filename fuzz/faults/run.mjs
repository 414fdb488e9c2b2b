// Plants each fault of the table in turn, and prints how soon the differential fuzzer finds it.
//
//   npm run fuzz:faults -- [--seed N] [--count N] [NUMBER...]

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { installRecentNode } from "../../bench/install.mjs";
import { fromRoot } from "../../scripts/files.mjs";
import { bundleFuzzer } from "../../scripts/fuzzer.mjs";
import { activate, buildWithFaults, NO_FAULT } from "./plant.mjs";
import { FAULTS, GROUPS } from "./table.mjs";

/** About three minutes of one core. */
const MOST_MODULES = "16384";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "0" },
    count: { type: "string", default: MOST_MODULES },
  },
});
const node = installRecentNode();
const scratch = fromRoot("build/faults");
const built = buildWithFaults(FAULTS, scratch);
const fuzzer = await bundleFuzzer(built, join(scratch, "fuzzer.js"));

/** @param {number} fault @param {string} from @param {string} seed @param {string} count */
function firstFailure(fault, from, seed, count) {
  activate(built, fault);
  const flags = ["--from", from, "--seed", seed, "--count", count, "--failures", "1", "--shrink", "0"];
  const { status, stdout, stderr } = spawnSync(node, [fuzzer, "differential", ...flags], {
    encoding: "utf8",
  });
  const failure = /^FAILED: (?<problem>.*)\n.* --from (?<generator>\w+) --replay (?<seed>\d+)$/m.exec(stdout)?.groups;
  if (status !== 0 && !failure) throw new Error(`the fuzzer stopped with fault ${fault}:\n${stderr}`);
  return failure;
}

/** @param {string} problem @returns {string} */
function symptomOf(problem) {
  if (/ gives .*, not /.test(problem)) return "a difference";
  return /the runner /.test(problem) ? "a crash or hang" : "a verifier";
}

/** @param {number} number @returns {string[] | undefined} */
function hunt(number) {
  const start = performance.now();
  const [{ from }] = GROUPS.filter(({ faults }) => faults.includes(FAULTS[number - 1]));
  const failure = firstFailure(number, from, values.seed, values.count);
  if (!failure) return undefined;
  const seconds = ((performance.now() - start) / 1000).toFixed(0);
  if (firstFailure(NO_FAULT, from, failure.seed, "1"))
    throw new Error(`seed ${failure.seed} fails with no fault planted`);
  return [`${Number(failure.seed) - Number(values.seed) + 1}`, seconds, failure.generator, symptomOf(failure.problem)];
}

const numbers = positionals.length > 0 ? positionals.map(Number) : FAULTS.map((_, i) => i + 1);
const missed = new Set();
console.log("| | In | Fault | Modules | Seconds | From | Seen as |\n| --- | --- | --- | --- | --- | --- | --- |");
for (const number of numbers) {
  const { file, name } = FAULTS[number - 1];
  const cells = hunt(number);
  if (!cells) missed.add(FAULTS[number - 1]);
  console.log(`| ${[number, file.split("/")[0], name, ...(cells ?? ["missed", "", "", ""])].join(" | ")} |`);
}
console.log(`\n${numbers.length - missed.size} of ${numbers.length} found`);
const hasMissedTooMany = GROUPS.some(
  ({ faults, mostMissed }) => faults.filter((fault) => missed.has(fault)).length > mostMissed,
);
if (hasMissedTooMany) process.exitCode = 1;
