// What tools read besides code and symbols: the build id, and Arm's mapping symbols.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { importBuilt, requireTool, run, temporaryDirectory } from "../support";

const moduleWith = (value: number, data = "a") =>
  `(module (memory 1) (data (i32.const 0) "${data}") (func (export "_start") (f64.store (i32.const 8) (f64.add (f64.load (i32.const 0)) (f64.const ${value})))))`;

async function inspect(command: string[], module: string, options): Promise<string> {
  const { compile } = await importBuilt();
  const path = join(temporaryDirectory(), "output");
  writeFileSync(path, await compile(module, options));
  const { stdout, stderr } = run(command[0], [...command.slice(1), path]);
  expect(stderr).toBe("");
  return stdout;
}

describe.skipIf(!requireTool("readelf")).for(["x64", "arm64"])("on %s", (target) => {
  test.for(["exe", "so"])("the build id of an %s depends on its code and data, and on nothing else", async (emit) => {
    const ids: string[] = [];
    for (const module of [moduleWith(0.1), moduleWith(0.1), moduleWith(0.2), moduleWith(0.1, "b")]) {
      const report = await inspect(["readelf", "--notes", "--segments", "--wide"], module, { target, emit });
      expect(report).toMatch(/^ +NOTE +0x0001/m);
      ids.push(/Build ID: ([0-9a-f]{16})$/m.exec(report)[1]);
    }
    expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 0, 2, 3]);
  });
});

test.skipIf(!requireTool("llvm-objdump")).for(["obj", "so"])("an arm64 %s marks its literals as data", async (emit) => {
  const text = await inspect(["llvm-objdump", "-d"], moduleWith(0.1), { target: "arm64", emit });
  expect(text).toMatch(/\.word\s+0x9999999a\n.*\.word\s+0x3fb99999/);
  expect(text).toMatch(/<\w+_store_create>:\n.*\t[a-z]/);
  expect(text).not.toContain("<unknown>");
});
