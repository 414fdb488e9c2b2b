// Random programs must do what they do under V8.
//
//   GYRE_FUZZ_SEED=7 GYRE_FUZZ_COUNT=2000 npx vitest run test/codegen/random -t O2
//
// A program that fails is left in build/fuzz/. GYRE_FUZZ_SHRINK=1 makes it small first, which takes a while.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { moduleAfter } from "../passes/stages";
import { buildAndRun, temporaryDirectory } from "../support";
import { CONFIGURATIONS, expectToPass, SCRIPT_CONFIGURATIONS } from "./configurations";
import { Choices } from "./random/choices";
import { commandOf } from "./random/command";
import { buildProgram, type Plan, plans } from "./random/program";
import { scriptFor } from "./v8";

const SEED = Number(process.env.GYRE_FUZZ_SEED ?? 1);
const COUNT = Number(process.env.GYRE_FUZZ_COUNT ?? 50);
const SHRINKS = Boolean(process.env.GYRE_FUZZ_SHRINK);

/** Starting Gyre costs more than a program does, so programs share a script, and few become executables. */
const PROGRAMS_PER_SCRIPT = 50;
const PROGRAMS_PER_EXECUTABLE = 10;
const TRAP_STATUS = 134;

function scriptOf(plan: Plan): Promise<string> {
  const { fields, invocations } = buildProgram(plan);
  return scriptFor(`(module\n${fields})`, invocations);
}

async function expectOutcome(module: string, flags: string[], trap: string) {
  const { status, stderr } = await buildAndRun(module, { flags });
  expect({ status, stderr }).toEqual({ status: trap ? TRAP_STATUS : 0, stderr: expect.stringContaining(trap) });
}

/** Checks the plans one by one, and keeps the text of the last, and so smallest, that fails. */
async function findFailure(
  parameters: { seed: number; numRuns: number },
  file: string,
  check: (plan: Plan, keep: (text: string) => string) => Promise<void>,
) {
  const path = fromRoot(`build/fuzz/${file}`);
  const property = fc.asyncProperty(plans, async (plan) => {
    let kept = "";
    try {
      await check(plan, (text) => {
        kept = text;
        return text;
      });
    } catch (error) {
      mkdirSync(fromRoot("build/fuzz"), { recursive: true });
      writeFileSync(path, kept);
      throw error;
    }
  });
  const { failed, errorInstance } = await fc.check(property, { ...parameters, endOnFailure: !SHRINKS });
  if (failed) throw new Error(`${path} fails`, { cause: errorInstance });
}

test("random programs build graphs that verify", async () => {
  const property = fc.asyncProperty(plans, async (plan) => {
    await expect(moduleAfter("check", `(module ${buildProgram(plan).fields})`, { level: 2 })).resolves.toBe("");
  });
  await fc.assert(property, { seed: SEED, numRuns: COUNT });
});

test.each(SCRIPT_CONFIGURATIONS)("random scripts match V8 with %s", async (configuration) => {
  const seeds = new Choices(SEED + SCRIPT_CONFIGURATIONS.indexOf(configuration) * 1000);
  for (let done = 0; done < COUNT; done += PROGRAMS_PER_SCRIPT) {
    const parameters = { seed: seeds.below(2 ** 31), numRuns: Math.min(PROGRAMS_PER_SCRIPT, COUNT - done) };
    const scripts = await Promise.all(fc.sample(plans, parameters).map(scriptOf));
    try {
      await expectToPass(scripts.join(""), configuration);
    } catch (error) {
      await findFailure(parameters, "failure.wast", async (plan, keep) =>
        expectToPass(keep(await scriptOf(plan)), configuration),
      );
      throw error;
    }
  }
});

// An executable is a closed world: it reaches its memory, globals and table by other code than a script does.
test.each(CONFIGURATIONS)("random executables match V8 with %s", async (configuration) => {
  const parameters = {
    seed: SEED + CONFIGURATIONS.indexOf(configuration) * 1000,
    numRuns: Math.ceil(COUNT / PROGRAMS_PER_EXECUTABLE),
  };
  await findFailure(parameters, "failure.wat", async (plan, keep) => {
    const { module, trap } = await commandOf(buildProgram(plan));
    await expectOutcome(keep(module), configuration.split(" "), trap);
  });
});

/** Goes in front of a module in every index space, and has a start function that the module's segments must wait for. */
const AHEAD = `(module ${"(type (func (param f32 f32 f32 f32 f32)))".repeat(70)}
  ${"(func) (global (mut i32) (i32.const 1)) (tag (param f64))".repeat(130)}
  (memory 1) (table 1 funcref) (elem func 0) (data "") (start 0) (func ${"(drop (memory.size))".repeat(20_000)}))`;

test("random executables match V8 when a preloaded module moves all their indices", async () => {
  const flags = ["--preload", `ahead=${join(temporaryDirectory({ "ahead.wat": AHEAD }), "ahead.wat")}`];
  const parameters = { seed: SEED - 1, numRuns: 2 * Math.ceil(COUNT / PROGRAMS_PER_EXECUTABLE) };
  await findFailure(parameters, "failure.wat", async (plan, keep) => {
    const { module, trap } = await commandOf(buildProgram(plan));
    await expectOutcome(keep(module), flags, trap);
  });
});
