// Damaged modules, components and units of trees. Checking and compiling must agree with each other, and with the judge.

import { Choices, randomUnit } from "#samples";
import { library } from "../../host/node/library.js";
import type { Campaign, Fuzzer } from "../campaign.js";
import { damageComponent } from "../components/mutations.js";
import { officialComponent } from "../components/official.js";
import { randomPair } from "../components/pair.js";
import { componentRefusals } from "../components/verdicts.js";
import { type Generators, generatorFor } from "../generators/choice.js";
import { heapProgram } from "../generators/heap/module.js";
import { ownProgram } from "../generators/own.js";
import { smithModule } from "../generators/smith.js";
import { specificationModule } from "../generators/specification.js";
import { shrink } from "../shrink.js";
import { type Answer, check, compileAs, examineAll, type Finding, stillServes, type Variant } from "./component.js";
import { damageModule, damageUnit } from "./mutations.js";

interface Format {
  extension: string;
  generators: Generators<Uint8Array>;
  outputs: readonly Variant["emit"][];
  damage(input: Uint8Array, choices: Choices): Uint8Array;
  /** Why the judge refuses each input: empty if it does not, and undefined if it cannot say. */
  refusals(campaign: Campaign, inputs: Uint8Array[]): Promise<(string | undefined)[]>;
}

/** So many seeds in a row damage the same original. */
const SEEDS_PER_ORIGINAL = 200;
/** wasmtime cannot be made to read the legacy encoding of exceptions. */
const BEYOND_THE_JUDGE = /legacy.exceptions/;

const isRefusal = ({ kind }: Answer): boolean => kind === "malformed" || kind === "invalid";

function examine(format: Format, input: Uint8Array, refusal: string | undefined, seed: number): Finding {
  const choices = new Choices(~seed);
  const variant: Variant = {
    target: choices.pick(["x64", "arm64"]),
    level: choices.pick([0, 1, 2, 2]),
    emit: choices.pick(format.outputs),
    links: choices.oneIn(16),
  };
  const compiled = compileAs(input, variant);
  // Compiling validates too, but says nothing of a module with features that only checking accepts.
  const hasVerdict = compiled.kind === "accepted" || isRefusal(compiled);
  const checked = hasVerdict && !choices.oneIn(4) ? compiled : check(input);
  const { kind } = checked;
  if (kind === "internal") return { kind, problem: `checking: ${checked.message}` };
  if (compiled.kind === "internal")
    return { kind, problem: `compiling: ${compiled.message} ${JSON.stringify(variant)}` };
  if (kind === "accepted" ? isRefusal(compiled) : compiled.kind === "accepted") {
    return { kind, problem: `checking and compiling disagree: ${checked.message}${compiled.message}` };
  }
  if (kind === "accepted" && refusal) return { kind, problem: `only the judge refuses: ${refusal}` };
  if (kind !== "accepted" && kind !== "limit" && refusal === "") {
    return { kind, problem: `only Gyre refuses: ${checked.message}` };
  }
  return { kind };
}

async function run(format: Format, campaign: Campaign, seeds: number[]): Promise<void> {
  const originalSeed = Math.floor((seeds[0] as number) / SEEDS_PER_ORIGINAL);
  const { name, generate } = generatorFor(format.generators, campaign.settings.from, originalSeed);
  const original = await generate(originalSeed);
  const inputs = seeds.map((seed) => format.damage(original, new Choices(seed)));
  const refusals = await format.refusals(campaign, inputs);
  const findings = examineAll(inputs, (input, i) => examine(format, input, refusals[i], seeds[i] as number));
  for (const [i, seed] of seeds.entries()) {
    const input = inputs[i] as Uint8Array;
    const { kind, problem } = findings[i] as Finding;
    campaign.count(kind);
    if (!problem) continue;
    campaign.fail(seed, name, problem);
    const withoutNumbers = (text = ""): string => text.replace(/\b(0x)?[\da-f]+\b/g, "");
    const shrunk = await shrink([...input], campaign.settings.shrinkSeconds, async (bytes) => {
      const candidate = Uint8Array.from(bytes);
      const [refusal] = await format.refusals(campaign, [candidate]);
      const [finding] = examineAll([candidate], () => examine(format, candidate, refusal, seed));
      return withoutNumbers(finding?.problem) === withoutNumbers(problem);
    });
    campaign.keep(`${name}-${seed}.${format.extension}`, Uint8Array.from(shrunk));
  }
  if (!(await stillServes())) campaign.failAfter(seeds, name);
}

function fuzzerOf(format: Format): Fuzzer {
  const generators = Object.keys(format.generators);
  return { generators, batchSize: SEEDS_PER_ORIGINAL, run: (campaign, seeds) => run(format, campaign, seeds) };
}

export const modules = fuzzerOf({
  extension: "wasm",
  outputs: ["obj", "so"],
  generators: {
    specification: { share: 20, generate: specificationModule },
    smith: { share: 19, generate: smithModule },
    own: { share: 1, generate: async (seed) => (await ownProgram(seed)).binary },
    heap: { share: 8, generate: async (seed) => (await heapProgram(seed, false)).binary },
  },
  damage: damageModule,
  refusals: async ({ judge }, inputs) =>
    (await judge.refusals(inputs)).map((refusal) => (BEYOND_THE_JUDGE.test(refusal) ? undefined : refusal)),
});

export const components = fuzzerOf({
  extension: "wasm",
  outputs: ["exe"],
  generators: {
    official: { share: 19, generate: officialComponent },
    pair: { share: 1, generate: async (seed) => (await library.textParser()).parse(randomPair(seed).text) },
  },
  damage: damageComponent,
  refusals: ({ judge }, inputs) => componentRefusals(judge, inputs),
});

export const trees = fuzzerOf({
  extension: "unit",
  outputs: ["obj", "so"],
  generators: { own: { share: 1, generate: randomUnit } },
  damage: damageUnit,
  refusals: async () => [],
});
