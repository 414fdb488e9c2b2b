// Native Gyre and libgyre for Windows, made here and run under Wine.

import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { expectReadable, HAS_LINKERS, HAS_READER, MINGW, SYSTEM_LIBRARIES, tool } from "../link/pe/tools";
import { HAS_WINE, run, runOn, temporaryDirectory, WINDOWS } from "../support";
import { APP, expectedOutput } from "./workspace";

const NATIVE = fromRoot(`build/native/${WINDOWS}`);
const GYRE = join(NATIVE, "gyre.exe");

describe.skipIf(!HAS_WINE || !HAS_READER || !HAS_LINKERS)(`npm run build:native -- ${WINDOWS}`, () => {
  let report: ReturnType<typeof run>;
  beforeAll(() => {
    report = run(process.execPath, [fromRoot("scripts/native.mjs"), WINDOWS]);
  });

  test("makes a gyre.exe that builds itself to the same bytes, and libgyre", () => {
    expect(report).toMatchObject({ status: 0, stdout: expect.stringMatching(/gyre.exe: .* to the same bytes\n$/) });
    const binaries = ["gyre.dll", "gyre.exe", "gyre.lib", "gyre_static.lib"];
    expect(readdirSync(NATIVE).sort()).toEqual([...binaries, "gyre.h"].sort());
    for (const name of binaries) expectReadable(join(NATIVE, name));
  });

  test("gyre.exe builds for Linux what Node does", () => {
    const cwd = temporaryDirectory({ "app.wasm": APP });
    const args = ["build", "app.wasm", "-o", "app", "--target", "x86_64-linux", "-q"];
    expect(runOn(WINDOWS, GYRE, args, { cwd })).toMatchObject({ status: 0, stderr: "" });
    expect(readFileSync(join(cwd, "app")).equals(expectedOutput("x86_64-linux"))).toBe(true);
  });

  test("gyre.exe builds for Windows by default, and reads backslashes", () => {
    const cwd = temporaryDirectory({ "in/app.wasm": APP, "out.d/old": "" });
    const args = ["build", ".\\in\\app.wasm", "-o", "out.d\\app"];
    expect(runOn(WINDOWS, GYRE, args, { cwd })).toMatchObject({ status: 0, stderr: "" });
    const expected = run(
      process.execPath,
      [fromRoot("dist/cli/gyre.js"), "build", "in/app.wasm", "-o", "app", "--target", WINDOWS],
      { cwd },
    );
    expect(expected.status).toBe(0);
    expect(readFileSync(join(cwd, "out.d/app.exe")).equals(readFileSync(join(cwd, "app.exe")))).toBe(true);
    expect(runOn(WINDOWS, GYRE, ["build", "--help"]).stdout).toContain(`(default: ${WINDOWS})`);
  });

  test("gyre.exe does not take a file on another drive for one on its own", () => {
    const cwd = temporaryDirectory({ "app.wasm": APP });
    const result = runOn(WINDOWS, GYRE, ["check", `Q:${cwd}/app.wasm`], { cwd });
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("WASI has no drives") });
  });

  test.each([[["gyre.lib"]], [["gyre_static.lib", ...SYSTEM_LIBRARIES]]])(
    "libgyre compiles, linked as %j",
    (inputs) => {
      const cwd = temporaryDirectory({ "app.wasm": APP });
      cpSync(NATIVE, cwd, { recursive: true });
      tool(MINGW, ["-I.", fromRoot("examples/libgyre/compile.c"), ...inputs, "-o", "compile.exe"], cwd);
      expect(runOn(WINDOWS, join(cwd, "compile.exe"), ["app.wasm", "app"], { cwd })).toMatchObject({ status: 0 });
      expect(readFileSync(join(cwd, "app")).equals(expectedOutput("x86_64-linux"))).toBe(true);
    },
  );
});
