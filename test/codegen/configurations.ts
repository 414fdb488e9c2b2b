import { expect } from "vitest";
import { ALL_TARGETS, chooseForRun, runWast, temporaryFile, WINDOWS } from "../support";

/** -O1 runs a part of the passes of -O2. */
const LEVELS = chooseForRun(["-O0", "-O1", "-O2"], ["-O0", "-O2"], ["-O1"]);
/** Only its frames differ from those of x64 on Linux. */
const WINDOWS_LEVELS = chooseForRun(["-O0", "-O2"], [], ["-O2"]);

/** The flags of each way in which a script or an executable must pass. */
export const CONFIGURATIONS = ALL_TARGETS.flatMap((target) =>
  (target === WINDOWS ? WINDOWS_LEVELS : LEVELS).map((level) => `--target ${target} ${level}`),
);

/** Those, and the same scripts as a library's code. */
export const SCRIPT_CONFIGURATIONS = CONFIGURATIONS.concat(
  ALL_TARGETS.map((target) => `--target ${target} -O2 --library --interruptible`),
);

/** Takes a script, or several by their names: those share one process, which spares each the compiler's warm-up. */
export async function expectToPass(script: string | Record<string, string>, configuration: string) {
  const scripts = Object.entries(typeof script === "string" ? { "script.wast": script } : script);
  const paths = scripts.map(([name, text]) => temporaryFile(name, text));
  const { report, ...counts } = await runWast(paths, configuration.split(" "));
  const passed = scripts.flatMap(([, text]) => text.match(/^\(assert_/gm)).length;
  expect(counts, report.slice(0, 4000)).toEqual({ status: 0, passed, failed: 0, skipped: 0 });
}
