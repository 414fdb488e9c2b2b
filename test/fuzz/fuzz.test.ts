// A short run of each fuzzer, with the generators that need no cargo.

import { beforeAll, describe, expect, test, vi } from "vitest";
import { installWasmtime } from "../../bench/contenders/wasmtime.mjs";
import { findRecentNode } from "../../bench/install.mjs";
import { Campaign } from "../../fuzz/campaign";
import { shrink } from "../../fuzz/shrink";
import { buildFuzzer } from "../../scripts/fuzzer.mjs";
import { COMPONENT_MODEL, demand, requireSpecTests, requireSuite, requireTool, run, TARGETS } from "../support";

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

  async function tallyOf(command: string, node = process.execPath) {
    const flags = ["--seed", "0", "--shrink", "5", "--target", TARGETS.join()];
    const { status, stdout, stderr } = await run(node, [fuzzer, ...flags, ...command.split(" ")]);
    expect(status, stdout + stderr).toBe(0);
    return Object.fromEntries(Array.from(stdout.matchAll(/^ {2}(.*): (\d+)$/gm), ([, what, n]) => [what, Number(n)]));
  }

  test("finds generated modules doing what the judge does", async () => {
    const tally = await tallyOf("differential --from arithmetic,proposals,own,binaryen --count 24");
    for (const target of TARGETS) expect(tally[`same on ${target}`]).toBe(24);
    for (const name of ["arithmetic", "own", "binaryen"]) expect(tally[`from ${name}`]).toBeGreaterThan(0);
    expect(tally["calls that return"]).toBeGreaterThan(40);
  });

  test("finds atomics, wide arithmetic and pages of a byte doing what wasmtime does", async () => {
    const tally = await tallyOf("differential --from proposals --count 16");
    for (const target of TARGETS) expect(tally[`same on ${target}`]).toBe(16);
    expect(tally["calls that return"]).toBeGreaterThan(8);
  });

  // The seeds lie around the end of a batch with no stress, behind which comes one with it.
  test.skipIf(!demand(Boolean(findRecentNode()), "Node 24 or later"))(
    "finds garbage-collected modules doing what both judges do, with and without stress",
    async () => {
      const tally = await tallyOf(
        "differential --from heap --seed 2152 --count 48 --emulate-every 1",
        findRecentNode(),
      );
      for (const target of TARGETS) expect(tally[`same on ${target}`]).toBe(48);
      expect(tally).toMatchObject({ "judged by V8": 48, "judged by wasmtime too": 3 });
      expect(tally["same under stress"]).toBe(24 * TARGETS.length);
      expect(tally["calls that return"]).toBeGreaterThan(100);
    },
  );

  test.each(TARGETS)("runs every batch on %s if that is the only target", async (target) => {
    const words = `differential --from arithmetic --seed 128 --count 2 --target ${target}`.split(" ");
    expect((await run(process.execPath, [fuzzer, ...words])).stdout).toContain(`same on ${target}: 2`);
  });

  test("with no fuzzer named, runs those that have the generator", async () => {
    const { stdout } = await run(process.execPath, [fuzzer, "--from", "own", "--count", "1", "--target", process.arch]);
    expect(stdout.match(/^\w+(?=: 1 inputs)/gm)).toEqual(["differential", "modules", "trees"]);
  });

  test("has a help", async () => {
    const help = expect.stringMatching(/^usage: .*trees +own.*--replay/s);
    expect(await run(process.execPath, [fuzzer, "--help"])).toMatchObject({ status: 0, stdout: help });
  });

  test.each([
    ["--fast", "Unknown option '--fast'"],
    ["flags tree", 'there is no fuzzer "tree"'],
    ["--target riscv", 'there is no target "riscv"'],
    ["trees --from smith", 'there is no generator of trees named "smith"'],
    ["--from smyth", "no fuzzer takes --from smyth"],
    ["--count 0", "--count takes a whole number from 1 up"],
    ["--failures 0", "--failures takes a whole number from 1 up"],
    ["--seed 99999999999999999", "--seed takes a whole number"],
  ])("refuses %s in one line, before it starts", async (command, message) => {
    const { status, stdout, stderr } = await run(process.execPath, [fuzzer, ...command.split(" ")]);
    expect({ status, stdout, stderr }).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(/^fuzz: .*\n$/),
    });
    expect(stderr).toContain(message);
  });

  test.skipIf(!requireSpecTests())("finds damaged modules judged as wasm-tools judges them", async () => {
    const { accepted, invalid, malformed } = await tallyOf("modules --from specification --count 1000");
    expect(Math.min(accepted, invalid, malformed)).toBeGreaterThan(50);
  });

  test.skipIf(!requireSuite(COMPONENT_MODEL))("finds damaged components judged as wasm-tools judges them", async () => {
    const { accepted, invalid, malformed } = await tallyOf("components --count 600");
    expect(Math.min(accepted, invalid, malformed)).toBeGreaterThan(20);
  });

  test("finds values passing between components as they do in wasmtime", async () => {
    const tally = await tallyOf("values --count 16");
    expect(tally[`same on ${process.arch}`]).toBe(16);
    expect(tally["calls that return"]).toBeGreaterThan(48);
  });

  test("finds no damaged tree that harms the component", async () => {
    const { accepted, invalid, malformed } = await tallyOf("trees --count 800");
    expect(Math.min(accepted, invalid, malformed)).toBeGreaterThan(50);
  });

  test.skipIf(!requireTool("clang-19"))("finds no damaged DWARF that stops a build or changes its code", async () => {
    const tally = await tallyOf("dwarf --count 100");
    expect(tally["with lines"]).toBeGreaterThan(50);
    expect(tally["without lines"]).toBeGreaterThan(0);
  });

  test("finds both versions of WASI keeping to their grants, and agreeing", async () => {
    const tally = await tallyOf("wasi --count 4");
    for (const target of TARGETS)
      expect([tally[`same in preview 1 on ${target}`], tally[`same in 0.2 on ${target}`]]).toEqual([4, 4]);
    for (const outcome of ["ok", "not-permitted", "read-only"])
      expect(tally[`calls that give ${outcome}`]).toBeGreaterThan(20);
  });

  test("finds no command line that harms the component", async () => {
    const tally = await tallyOf("flags --count 1000");
    expect(Math.min(tally.accepted, tally["bad usage"], tally.usage)).toBeGreaterThan(10);
  });
});

test("harm that shows only after a batch is replayed with the whole batch", () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  new Campaign("trees").failAfter([200, 201, 202], "own");
  expect(log.mock.lastCall[0]).toMatch(/npm run fuzz -- trees --from own --seed 200 --count 3$/);
  log.mockRestore();
});

test("shrinking keeps just what a failure needs", async () => {
  const items = Array.from({ length: 200 }, (_, i) => i);
  expect(await shrink(items, 60, async (rest) => rest.includes(17) && rest.includes(140))).toEqual([17, 140]);
});
