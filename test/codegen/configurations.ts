import { expect } from "vitest";
import { runWast, TARGETS } from "../support";

const LEVELS = ["-O0", "-O1", "-O2"];

/** The flags of each way in which a script or an executable must pass. */
export const CONFIGURATIONS = TARGETS.flatMap((target) => LEVELS.map((level) => `--target ${target} ${level}`));

/** Those, and the same scripts as a library's code. */
export const SCRIPT_CONFIGURATIONS = CONFIGURATIONS.concat(
  TARGETS.map((target) => `--target ${target} -O2 --library --interruptible`),
);

export async function expectToPass(script: string, configuration: string) {
  const { report, ...counts } = await runWast(script, configuration.split(" "));
  const passed = script.match(/^\(assert_/gm)?.length;
  expect(counts, report.slice(0, 4000)).toEqual({ status: 0, passed, failed: 0, skipped: 0 });
}
