import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { HOST, loadTestModule, requireTool, run, temporaryDirectory } from "../../support";

const compiler = await loadTestModule(new URL("convention.entry.ts", import.meta.url));
const CALLER = fileURLToPath(new URL("convention.c", import.meta.url));

test.skipIf(HOST !== "x64" || !requireTool("gcc")).each([0, 2])(
  "C rules with shadow space, arguments by position and whole saved vectors agree with gcc's at level %i",
  (level) => {
    const cwd = temporaryDirectory({ "code.bin": compiler.callForBytes("compile", level) });
    expect(run("gcc", ["-O2", CALLER, "-o", "caller"], { cwd })).toMatchObject({ status: 0 });
    expect(run(join(cwd, "caller")).stdout).toBe("4.25 3 1.5 2 3\n5.75 11 12 13 14 15 16");
  },
);
