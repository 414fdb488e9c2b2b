// ARMv8.0-A includes the Cortex-A53, which computes some sequences wrongly.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { importBuilt, packageDirectory, watToWasm } from "../../support";

const ACCESS = /^(ld|st)\w+ /;
const WIDE_MULTIPLY_ADD = /^(madd|msub|[su]maddl) x.*, x\d+$/;

async function instructionsOf(module: Uint8Array): Promise<string[]> {
  const { compile } = await importBuilt("node/index.js", "release");
  const listing = Buffer.from(await compile(module, { target: "arm64", emit: "asm" })).toString();
  return listing.match(/(?<=^ {4})[a-z].*/gm);
}

const MULTIPLYING = `(module (memory 1) (global (mut f64) (f64.const 0))
  (func (export "load") (param i64 i64) (result i64) (i64.add (i64.mul (i64.load (i32.const 0)) (local.get 0)) (local.get 1)))
  (func (export "store") (param i64 i64) (result i64)
    (i64.store (i32.const 0) (local.get 0)) (i64.sub (local.get 1) (i64.mul (local.get 0) (local.get 0)))))`;

test("no 64-bit multiply-add comes right behind an access (835769)", async () => {
  const code = await instructionsOf(await watToWasm(MULTIPLYING));
  const before = code.flatMap((line, i) => (WIDE_MULTIPLY_ADD.test(line) ? [code[i - 1]] : []));
  expect(before.slice(0, 2)).toEqual(["nop", "nop"]);
  expect(before.filter((line) => ACCESS.test(line))).toEqual([]);
});

test("Gyre's own code has neither that, nor an access right behind an adrp (843419)", async () => {
  const code = await instructionsOf(readFileSync(join(await packageDirectory("release"), "gyre-cli.core.wasm")));
  const behindPage = code.flatMap((line, i) => (line.startsWith("adrp ") ? [code[i + 1].split(" ")[0]] : []));
  expect(new Set(behindPage)).toEqual(new Set(["add"]));
  expect(code.filter((line, i) => WIDE_MULTIPLY_ADD.test(line) && ACCESS.test(code[i - 1]))).toEqual([]);
});
