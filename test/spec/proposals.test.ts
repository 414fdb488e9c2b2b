// The official tests of the proposals beyond WebAssembly 3.0, as native code.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  ALL_TARGETS,
  CUSTOM_PAGE_SIZES,
  chooseForRun,
  HOST,
  requireSuite,
  runWast,
  THREADS,
  WIDE_ARITHMETIC,
  WINDOWS,
} from "../support";

const FOLDERS = [THREADS, WIDE_ARITHMETIC, CUSTOM_PAGE_SIZES].map(requireSuite);
const ALL_MODES = ["-O0", "-O1", "-O2", "--closed-world", "--library", "--library --guard-regions"];

describe.skipIf(!FOLDERS.every(Boolean)).each(ALL_TARGETS)("the proposals' tests on %s", (target) => {
  const usualModes = target === HOST ? ["--closed-world", "--library"] : ["--closed-world"];
  const sweptModes = ALL_MODES.filter((mode) => target === WINDOWS || !usualModes.includes(mode));

  test.each(chooseForRun(ALL_MODES, usualModes, sweptModes))("pass with %s", async (mode) => {
    const paths = FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
    const scripts = paths.filter((path) => path.endsWith(".wast"));
    const { report, ...counts } = await runWast(scripts, ["--target", target, ...mode.split(" ")]);
    expect(counts, report).toEqual({ status: 0, passed: 588, failed: 0, skipped: 0 });
  });
});
