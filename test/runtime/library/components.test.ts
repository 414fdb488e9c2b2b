// A component's C interface, through the cases of the programs in components/.

import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ALL_C_TARGETS, casesOf, linkProgram, runLinked, SILENT_SUCCESS, writeLibrary } from "./toolchain";

const PROGRAMS = join(import.meta.dirname, "components");
const read = (name: string) => readFileSync(join(PROGRAMS, name), "utf8");

describe.each(ALL_C_TARGETS)("on %s", (target) => {
  let directory: string;
  let objects: string[];
  beforeAll(async () => {
    directory = mkdtempSync(join(tmpdir(), "gyre-test-"));
    objects = [
      await writeLibrary(directory, read("relay.wat"), { target, prefix: "alpha", interruptible: true }),
      await writeLibrary(directory, read("system.wat"), { target, prefix: "system", unknownImports: "trap" }),
      await writeLibrary(directory, read("files.wat"), {
        target,
        prefix: "files",
        embed: [{ guest: "/data", files: { "words/first": "hello", latest: { link: "words/first" } } }],
      }),
      await writeLibrary(directory, read("moving.wat"), {
        target,
        prefix: "moving",
        gcStress: true,
        guardRegions: true,
      }),
    ];
  });
  afterAll(() => rmSync(directory, { recursive: true }));

  describe.each(readdirSync(PROGRAMS).filter((name) => name.endsWith(".c")))("%s", (name) => {
    let program: string;
    beforeAll(() => {
      program = linkProgram(target, directory, ["-Wno-unused-parameter", join(PROGRAMS, name), ...objects]);
    });
    test.for(casesOf(join(PROGRAMS, name), target))("%s", (title) => {
      expect(runLinked(target, program, [title])).toMatchObject(SILENT_SUCCESS);
    });
  });
});
