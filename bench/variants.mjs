// Other ways to compile with Gyre than under Node on one thread, and what each is compared with. What they build is
// never run.

import { gyre } from "./contenders/gyre.mjs";
import { selfHosted } from "./contenders/self-hosted.mjs";
import { MEASUREMENTS } from "./report.mjs";

/** @import { Contender } from "./contenders/contender.mjs" */

/** Each takes the flags for `gyre build`. @type {Record<string, (flags: string[]) => Contender>} */
export const VARIANTS = {
  "self-hosted": (flags) => ({ ...selfHosted(flags), twin: "Gyre" }),
  O0: (flags) => ({ ...gyre(atLevelZero(flags)), name: "Gyre -O0" }),
  "self-hosted-O0": (flags) => ({ ...selfHosted(atLevelZero(flags)), name: "Native Gyre -O0", twin: "Gyre -O0" }),
  "two-jobs": (flags) => ({ ...gyre(flags, 2), name: "Gyre --jobs 2", twin: "Gyre" }),
};

/** @param {string[]} flags @returns {string[]} */
function atLevelZero(flags) {
  return [...flags.filter((flag) => !flag.startsWith("-O")), "-O0"];
}

/** @type {import("./report.mjs").Measurement} */
const WALL_TIME = {
  title: "Compile time: seconds of wall time (mean over modules with more than 4 MB of code)",
  value: ({ compileWallSeconds }) => compileWallSeconds,
  counts: MEASUREMENTS.speed.counts,
};

/** A table for each pair of contenders. Each ratio is how many times as fast the variant is. */
export const COMPARISONS = [
  { measurement: MEASUREMENTS.speed, pair: ["self-hosted", "turbofan"] },
  { measurement: MEASUREMENTS.speed, pair: ["O0", "gyre"] },
  { measurement: MEASUREMENTS.speed, pair: ["self-hosted-O0", "self-hosted"] },
  { measurement: WALL_TIME, pair: ["gyre", "two-jobs"] },
];
