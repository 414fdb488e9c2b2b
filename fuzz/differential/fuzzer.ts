// Generated modules must do under Gyre what they do under wasmtime.

import { Choices } from "#samples";
import { GyreError } from "../../host/error.js";
import { library } from "../../host/node/library.js";
import type { Campaign, Fuzzer } from "../campaign.js";
import { binaryenProgram } from "../generators/binaryen.js";
import { type Generators, generatorFor } from "../generators/choice.js";
import { ownProgram } from "../generators/own.js";
import type { Program } from "../generators/program.js";
import { smithProgram } from "../generators/smith.js";
import { REFUSED } from "../judge.js";
import { shrink } from "../shrink.js";
import { configurationsFor, drawConfiguration } from "./configurations.js";
import { runTrials } from "./native.js";
import { addProbes } from "./probes.js";
import { scriptOf, type Trial, trialOf } from "./trial.js";

const BATCH_SIZE = 32;
const GENERATORS: Generators<Program> = {
  smith: { share: 24, generate: smithProgram },
  own: { share: 7, generate: ownProgram },
  binaryen: { share: 1, generate: binaryenProgram },
};

async function shrinkTrial({ judge, settings }: Campaign, trial: Trial, configuration: string): Promise<Trial> {
  const parser = await library.textParser();
  let smallest = trial;
  const fails = async (text: string, calls: string[]): Promise<boolean> => {
    let binary: Uint8Array;
    try {
      binary = parser.parse(text);
    } catch (error) {
      if (error instanceof GyreError) return false;
      throw error;
    }
    if (calls.some((name) => !text.includes(`(export "${name}")`))) return false;
    const candidate = await trialOf(judge, text, binary, calls);
    if (candidate.expected[0] === REFUSED) return false;
    if (typeof (await runTrials([candidate], configuration))[0] !== "object") return false;
    smallest = candidate;
    return true;
  };
  const calls = await shrink(trial.calls, settings.shrinkSeconds / 4, (fewer) => fails(trial.text, fewer));
  await shrink(trial.text.split("\n"), settings.shrinkSeconds, (lines) => fails(lines.join("\n"), calls));
  return smallest;
}

async function run(campaign: Campaign, seeds: number[]): Promise<void> {
  const { settings, judge } = campaign;
  const parser = await library.textParser();
  const trials: (Trial & { seed: number; generator: string })[] = [];
  for (const seed of seeds) {
    const { name, generate } = generatorFor(GENERATORS, settings.from, seed);
    const { text, calls } = addProbes(await generate(seed), parser, new Choices(seed));
    const trial = await trialOf(judge, text, parser.parse(text), calls);
    if (trial.expected[0] === REFUSED) throw new Error(`the module from ${name} with seed ${seed} is not valid`);
    trials.push({ ...trial, seed, generator: name });
    campaign.count(`from ${name}`);
    const returns = trial.expected.filter((outcome, step) => step % 2 === 0 && /^-?\d/.test(outcome)).length;
    campaign.count("calls that return", returns);
    campaign.count("calls that trap or throw", Math.max(0, (trial.expected.length >> 1) - 1 - returns));
  }

  const choices = new Choices(Math.floor((seeds[0] as number) / BATCH_SIZE));
  const drawn = settings.targets.map((target) => drawConfiguration(target, choices));
  const configurations = new Set([
    ...drawn,
    ...(settings.isExhaustive ? settings.targets.flatMap(configurationsFor) : []),
  ]);
  const failed = new Set<number>();
  for (const configuration of configurations) {
    for (const [i, verdict] of (await runTrials(trials, configuration)).entries()) {
      const { seed, generator, ...trial } = trials[i] as (typeof trials)[number];
      if (typeof verdict === "string") campaign.count(`${verdict} on ${configuration.split(" ")[1]}`);
      if (typeof verdict === "string" || failed.has(seed)) continue;
      failed.add(seed);
      campaign.fail(seed, generator, `with ${configuration}: ${verdict.problem}`);
      const heading = `;; gyre wast ${configuration}\n`;
      campaign.keep(`${generator}-${seed}.wast`, heading + scriptOf(trial));
      const shrunk = await shrinkTrial(
        campaign,
        { ...trial, calls: trial.calls.slice(0, verdict.step) },
        configuration,
      );
      campaign.keep(`${generator}-${seed}-shrunk.wast`, heading + scriptOf(shrunk));
    }
  }
}

export const differential: Fuzzer = { batchSize: BATCH_SIZE, run };
