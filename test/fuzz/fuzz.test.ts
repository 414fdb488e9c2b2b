// A short run of each fuzzer, with the generators that need no cargo.

import { beforeAll, describe, expect, test } from "vitest";
import { installWasmtime } from "../../bench/contenders/wasmtime.mjs";
import { shrink } from "../../fuzz/shrink";
import { buildFuzzer } from "../../scripts/fuzzer.mjs";
import { demand, requireSpecTests, run, TARGETS } from "../support";

function requireWasmtime(): boolean {
  try {
    return Boolean(installWasmtime());
  } catch {
    return demand(false, "wasmtime's Python package");
  }
}

describe.skipIf(!requireWasmtime())("a short run", () => {
  let fuzzer: string;
  beforeAll(async () => {
    fuzzer = await buildFuzzer();
  });

  async function tallyOf(command: string) {
    const flags = ["--seed", "0", "--shrink", "5", "--target", TARGETS.join()];
    const { status, stdout, stderr } = await run(process.execPath, [fuzzer, ...command.split(" "), ...flags]);
    expect(status, stdout + stderr).toBe(0);
    return Object.fromEntries(Array.from(stdout.matchAll(/^ {2}(.*): (\d+)$/gm), ([, what, n]) => [what, Number(n)]));
  }

  test("finds generated modules doing what the judge does", async () => {
    const tally = await tallyOf("differential --from arithmetic,own,binaryen --count 24");
    for (const target of TARGETS) expect(tally[`same on ${target}`]).toBe(24);
    for (const name of ["arithmetic", "own", "binaryen"]) expect(tally[`from ${name}`]).toBeGreaterThan(0);
    expect(tally["calls that return"]).toBeGreaterThan(40);
  });

  test.skipIf(!requireSpecTests())("finds damaged modules judged as wasm-tools judges them", async () => {
    const { accepted, invalid, malformed } = await tallyOf("modules --from specification --count 1000");
    expect(Math.min(accepted, invalid, malformed)).toBeGreaterThan(50);
  });

  test("finds no damaged tree that harms the component", async () => {
    const { accepted, invalid, malformed } = await tallyOf("trees --count 800");
    expect(Math.min(accepted, invalid, malformed)).toBeGreaterThan(50);
  });

  test("finds no command line that harms the component", async () => {
    const tally = await tallyOf("flags --count 1000");
    expect(Math.min(tally.accepted, tally["bad usage"], tally.usage)).toBeGreaterThan(10);
  });
});

test("shrinking keeps just what a failure needs", async () => {
  const items = Array.from({ length: 200 }, (_, i) => i);
  expect(await shrink(items, 60, async (rest) => rest.includes(17) && rest.includes(140))).toEqual([17, 140]);
});
