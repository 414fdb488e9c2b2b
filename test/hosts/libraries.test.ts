// The examples that call native code in their own process, with the commands that docs/libraries.md gives.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { buildDecoder, pngOf, requireDecoder } from "../runtime/library/example";
import { commandsFor, requirePython, shell, workspace } from "./workspace";

const MANUAL = readFileSync(fromRoot("docs/libraries.md"), "utf8");

describe.skipIf(!requirePython())("Python", () => {
  test.skipIf(!requireDecoder())("decodes a PNG through ctypes", async () => {
    const cwd = workspace("python");
    const [build, convert] = commandsFor("Python", MANUAL);
    const pixels = Buffer.from("abcdefghijkl");
    cpSync(join(await buildDecoder(), "decoder.wasm"), join(cwd, "decoder.wasm"));
    writeFileSync(join(cwd, "in.png"), pngOf(2, 2, pixels));
    expect(shell(`${build} && ${convert}`, cwd)).toMatchObject({ status: 0 });
    expect(readFileSync(join(cwd, "out.ppm"), "utf8")).toBe(`P6 2 2 255\n${pixels}`);
    writeFileSync(join(cwd, "in.png"), "no image");
    expect(shell(convert, cwd)).toMatchObject({ status: 1, stderr: "unknown image type\n" });
  });
});
