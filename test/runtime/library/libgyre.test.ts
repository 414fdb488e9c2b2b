// Gyre's component as a library, called from C.

import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { fromRoot } from "../../../scripts/files.mjs";
import { HOST, importBuilt, requireTool, run, watToWasm } from "../../support";
import { libgyreFor } from "../../support/libgyre";
import { C_TARGETS, linkProgram, SILENT_SUCCESS, STRICT } from "./toolchain";

const EXAMPLE = fromRoot("examples/libgyre/compile.c");

describe.skipIf(!C_TARGETS.includes(HOST))("libgyre.a", () => {
  let directory: string;
  let library: string;
  let input: string;
  let expected: Buffer;
  beforeAll(async () => {
    directory = mkdtempSync(join(tmpdir(), "gyre-test-"));
    [library, input] = [join(directory, "libgyre.a"), join(directory, "in.wasm")];
    cpSync(await libgyreFor(HOST), directory, { recursive: true });
    writeFileSync(input, await watToWasm(readFileSync(fromRoot("examples/mandelbrot.wat"), "utf8")));
    const { compile } = await importBuilt(undefined, "release");
    expected = Buffer.from(await compile(readFileSync(input), { target: "x86_64-linux" }));
  });
  afterAll(() => rmSync(directory, { recursive: true }));

  function expectExampleWorks(program: string): void {
    const output = join(directory, "out");
    rmSync(output, { force: true });
    expect(run(program, [input, output])).toMatchObject({ status: 0, stderr: "" });
    expect(readFileSync(output).equals(expected)).toBe(true);
    expect(run(program, [EXAMPLE, output])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^error: not a Web/),
    });
  }

  test("is under 3 MB", () => {
    expect(readFileSync(library).length).toBeLessThan(3_000_000);
  });

  test("has the example write what the component does", () => {
    expectExampleWorks(linkProgram(HOST, directory, [EXAMPLE, library]));
  });

  test.skipIf(!requireTool("g++"))("links as C++", () => {
    const program = join(directory, "program++");
    const inputs = ["-xc++", EXAMPLE, "-xnone", library];
    expect(run("g++", [...STRICT, `-I${directory}`, ...inputs, "-o", program])).toMatchObject(SILENT_SUCCESS);
    expectExampleWorks(program);
  });

  test("compiles on several threads at once, and installs no handler", () => {
    const program = linkProgram(HOST, directory, [join(import.meta.dirname, "libgyre/threads.c"), library]);
    expect(run(program, [input])).toMatchObject({ status: 0, stdout: `${expected.length}\n` });
  });
});
