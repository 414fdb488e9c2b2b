// Microsoft's convention, stacks and exceptions, through the cases of host.c.

import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runOn, WINDOWS } from "../../support";
import { casesOf, HAS_MINGW, SILENT_SUCCESS } from "../library/toolchain";
import { linkHost, writeDll } from "./toolchain";

const ALPHA = readFileSync(join(import.meta.dirname, "../library/programs/alpha.wat"), "utf8");

describe.skipIf(!HAS_MINGW).each([0, 2])("a DLL built at level %i", (optimizationLevel) => {
  let directory: string;
  let program: string;
  beforeAll(async () => {
    directory = mkdtempSync(join(tmpdir(), "gyre-test-"));
    program = linkHost(directory, "host.c", [
      await writeDll(directory, ALPHA, { prefix: "alpha", optimizationLevel }),
      await writeDll(directory, ALPHA, { prefix: "fast", optimizationLevel, guardRegions: true }),
    ]);
  });
  afterAll(() => rmSync(directory, { recursive: true }));

  test.for(casesOf(join(import.meta.dirname, "host.c")))("%s", (title) => {
    expect(runOn(WINDOWS, program, [title], { timeout: 60_000 })).toMatchObject(SILENT_SUCCESS);
  });
});
