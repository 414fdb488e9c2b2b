// No profile changes a result: random programs must do what they do under V8 while they count, with their own profile,
// and with one that is made up. GYRE_FUZZ_SEED and GYRE_FUZZ_COUNT choose other programs, and more.

import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ALL_TARGETS, buildAndRun, IS_SWEEP, importBuilt, temporaryDirectory, watToWasm } from "../support";
import { bodyBytesOf, type Counts, countsOf, headerOf, recordOf, target } from "../support/profiles";
import { Choices } from "./random/choices";
import { commandOf } from "./random/command";
import { buildGotos } from "./random/gotos";
import { buildProgram, plans } from "./random/program";
import { unwindingModule } from "./random/unwinding";

const SEED = Number(process.env.GYRE_FUZZ_SEED ?? 1);
const COUNT = Number(process.env.GYRE_FUZZ_COUNT ?? (IS_SWEEP ? 12 : 2));
const CALLS = [0x10, 0x11];
const CALL_INDIRECT = 0x11;

/** Bytes that may be calls get the highest counts, so that much is inlined and guarded. */
function madeUpCounts(choices: Choices, code: number[]): Counts {
  const counts: Counts = new Map();
  for (const [counter, byte] of code.entries()) {
    if (code[counter - 1] === CALL_INDIRECT || code[counter - 2] === CALL_INDIRECT)
      counts.set(counter, target(choices.below(4), 2 ** 39 + choices.below(1000)));
    else if (CALLS.includes(byte) || choices.below(100) === 0) counts.set(counter, 1n << BigInt(38 + choices.below(3)));
    else if (choices.below(4) > 0) counts.set(counter, 1n << BigInt(choices.below(30)));
  }
  return counts;
}

async function expectSameOutcome(program: { fields: string; invocations: unknown[] }, seed: number) {
  const { module: text, trap } = await commandOf(program);
  const module = await watToWasm(text);
  const directory = temporaryDirectory();
  const [own, madeUp, extreme] = ["own", "made-up", "extreme"].map((name) => join(directory, name));
  const choices = new Choices(seed);
  const check = async (...flags: string[]) => {
    const { status, stderr } = await buildAndRun(module, { flags });
    expect({ status, stderr }, flags.join(" ")).toEqual({
      status: trap ? 134 : 0,
      stderr: expect.stringContaining(trap),
    });
  };
  await check("--profile-generate", own);
  const record = readFileSync(own, "utf8");
  const header = headerOf(record);
  const code = bodyBytesOf(module);
  appendFileSync(own, recordOf(header, new Map([...countsOf(record)].map(([at, n]) => [at, n >> 63n ? n : n << 10n]))));
  appendFileSync(madeUp, recordOf(header, madeUpCounts(choices, code)));
  const extremes = [0n, 1n, 2n ** 63n - 1n, 2n ** 63n, 2n ** 64n - 1n];
  for (let i = 0; i < 2; i++)
    appendFileSync(extreme, recordOf(header, new Map(code.map((_, at) => [at, extremes[choices.below(5)]]))));
  await check("--profile-use", own);
  await check("--profile-use", madeUp, "--target", ALL_TARGETS[seed % ALL_TARGETS.length]);
  await check("--profile-use", extreme);
}

/** Names each exported function as `commandOf` calls it. */
function fieldsOf(module: string): string {
  const fields = module.trim().slice("(module".length, -1);
  return fields.replaceAll(
    /\(func \(export "(.+?)"\)/g,
    (_, name) => `(func $${name.replace(" ", "")} (export "${name}")`,
  );
}

const seeds = Array.from({ length: COUNT }, (_, i) => SEED + i);

test.for(seeds)("random program %i", async (seed) => {
  await expectSameOutcome(buildProgram(fc.sample(plans, { seed, numRuns: 1 })[0]), seed);
});

test("random gotos", async () => {
  const { module, invocations } = buildGotos(new Choices(SEED), 20 * COUNT);
  await expectSameOutcome({ fields: fieldsOf(module), invocations }, SEED);
});

test.for(seeds.slice(0, COUNT / 2))("random exceptions %i", async (seed) => {
  const { prepareModuleText } = await importBuilt("wast/module-text.js");
  const invocations = [0n, 1n, 77n].map((value) => ["run", value]);
  await expectSameOutcome({ fields: fieldsOf(prepareModuleText(unwindingModule(seed, false))), invocations }, seed);
});
