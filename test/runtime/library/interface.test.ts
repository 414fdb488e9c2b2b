// The C interface, through the cases of the programs in programs/.

import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { HOST, WINDOWS } from "../../support";
import { ALL_C_TARGETS, casesOf, linkProgram, runLinked, SILENT_SUCCESS, writeLibrary } from "./toolchain";

const PROGRAMS = join(import.meta.dirname, "programs");
const read = (name: string) => readFileSync(join(PROGRAMS, name), "utf8");

const LIBRARIES = [
  { prefix: "alpha", module: "alpha.wat", interruptible: true },
  { prefix: "beta", module: "beta.wat" },
  { prefix: "heap", module: "heap.wat" },
  { prefix: "shaken", module: "heap.wat", gcStress: true },
  { prefix: "keeper", module: "keeper.wat" },
  { prefix: "system", module: "system.wat", unknownImports: "trap" },
  { prefix: "fast", module: "alpha.wat", guardRegions: true },
  { prefix: "swift", module: "beta.wat", guardRegions: true },
  { prefix: "probe", module: "probe.wat" },
  { prefix: "quick", module: "probe.wat", guardRegions: true, optimizationLevel: 0 },
  { prefix: "tight", module: "probe.wat", compactMemories: true },
  { prefix: "commons", module: "commons.wat", interruptible: true },
  { prefix: "plaza", module: "commons.wat", guardRegions: true },
  { prefix: "crumbs", module: "crumbs.wat", guardRegions: true },
];

/** qemu-user ignores a limit on address space and advice on pages, and has threads of its own. */
const NATIVE_ONLY = /lack of address space|^natively|^as root/;

/** These are about signals and the like. test/runtime/windows/ has their counterparts. */
const LINUX_ONLY = ["guards.c", "manners.c"];

describe.each(ALL_C_TARGETS)("on %s", (target) => {
  let directory: string;
  const objects: string[] = [];
  beforeAll(async () => {
    directory = mkdtempSync(join(tmpdir(), "gyre-test-"));
    for (const { module, ...options } of LIBRARIES) {
      objects.push(await writeLibrary(directory, read(module), { target, ...options }));
    }
    vi.stubEnv("ROUNDS", target === HOST ? "100000" : "100");
  });
  afterAll(() => rmSync(directory, { recursive: true }));

  const sources = readdirSync(PROGRAMS).filter((name) => name.endsWith(".c"));
  describe.each(sources.filter((name) => target !== WINDOWS || !LINUX_ONLY.includes(name)))("%s", (name) => {
    const titles = casesOf(join(PROGRAMS, name), target);
    let program: string;
    beforeAll(() => {
      program = linkProgram(target, directory, [join(PROGRAMS, name), ...objects]);
    });
    test.for(titles.filter((title) => target === HOST || target === WINDOWS || !NATIVE_ONLY.test(title)))(
      "%s",
      (title, { skip }) => {
        skip(title.startsWith("as root") && process.getuid() !== 0);
        expect(runLinked(target, program, [title])).toMatchObject(SILENT_SUCCESS);
      },
    );
  });
});
