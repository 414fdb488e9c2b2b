// libgyre's JIT from C: the manual's example, and the cases of the programs in programs/.

import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { fromRoot } from "../../../scripts/files.mjs";
import { runGdb } from "../../link/debugging/gdb";
import { HOST, IS_LONG, IS_SWEEP, requireTool, run, WINDOWS } from "../../support";
import { libgyreFor } from "../../support/libgyre";
import {
  ALL_C_TARGETS,
  C_TARGETS,
  casesOf,
  compilerFor,
  linkProgram,
  runLinked,
  SILENT_SUCCESS,
  STRICT,
} from "../library/toolchain";

const PROGRAMS = join(import.meta.dirname, "programs");
const EXAMPLE = fromRoot("examples/libgyre/jit.c");
const EXAMPLE_OUTPUT = `${[0, 1, 5, 14, 30, 55, 91, 140].map((sum) => `sum ${sum}\n`).join("")}deoptimized at 8\nresult 385\n`;

test("the example has under 60 lines", () => {
  expect(readFileSync(EXAMPLE, "utf8").split("\n").length).toBeLessThan(60);
});

describe.each(IS_SWEEP && !IS_LONG ? C_TARGETS : ALL_C_TARGETS)("on %s", (target) => {
  const output = target === WINDOWS ? EXAMPLE_OUTPUT.replaceAll("\n", "\r\n") : EXAMPLE_OUTPUT;
  let directory: string;
  const link = (source: string, ...flags: string[]) =>
    linkProgram(target, directory, [
      ...flags,
      source,
      join(directory, target === WINDOWS ? "gyre_static.lib" : "libgyre.a"),
    ]);
  beforeAll(async () => {
    directory = mkdtempSync(join(tmpdir(), "gyre-test-"));
    cpSync(await libgyreFor(target), directory, { recursive: true });
    vi.stubEnv("ROUNDS", target !== HOST ? "200" : IS_SWEEP ? "1000000" : "10000");
  });
  afterAll(() => rmSync(directory, { recursive: true }));

  test("the example calls printf, deoptimizes and gives the sum", () => {
    expect(runLinked(target, link(EXAMPLE))).toMatchObject({ status: 0, stdout: output });
  });

  const cpp = compilerFor(target).replace("gcc", "g++");
  test.skipIf(!requireTool(cpp))("the example is C++ too, and links the shared library", () => {
    const program = join(directory, target === WINDOWS ? "program++.exe" : "program++");
    const flags = [
      ...STRICT,
      `-I${directory}`,
      `-L${directory}`,
      ...(target === WINDOWS ? ["-static-libgcc"] : [`-Wl,-rpath,${directory}`]),
    ];
    expect(run(cpp, [...flags, "-xc++", EXAMPLE, "-lgyre", "-o", program])).toMatchObject(SILENT_SUCCESS);
    expect(runLinked(target, program)).toMatchObject({ status: 0, stdout: output });
  });

  describe.each(readdirSync(PROGRAMS))("%s", (name) => {
    let program: string;
    beforeAll(() => {
      program = link(join(PROGRAMS, name));
    });
    test.for(casesOf(join(PROGRAMS, name), target))("%s", (title) => {
      expect(runLinked(target, program, [title])).toMatchObject(SILENT_SUCCESS);
    });
  });

  test.skipIf(target === WINDOWS || !requireTool("gdb-multiarch"))(
    "gdb stops in the code, and shows its frames with their lines",
    async () => {
      const program = link(join(PROGRAMS, "lifetimes.c"), "-static");
      const title = "runs under gdb";
      const commands = ["break leaf", "continue", "backtrace"];
      const { stdout } = await runGdb(target, program, ["outer.src:12"], commands, [
        target === HOST ? `'${title}'` : title,
      ]);
      expect(stdout).toMatch(/Breakpoint 1, .*outer \(\) at outer.src:12/);
      const frames = [...stdout.matchAll(/^#\d+ +(?:0x\w+ in )?(.*)$/gm)].map(([, frame]) => frame);
      expect(frames.slice(0, 4)).toEqual([
        "leaf ()",
        "inner () at inner.src:3",
        "middle () at outer.src:7",
        "outer () at outer.src:12",
      ]);
      expect(frames.at(-1)).toBe("main ()");
    },
  );
});
