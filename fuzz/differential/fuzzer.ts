// Generated modules must do under Gyre what they do under wasmtime.

import { Choices } from "#samples";
import { GyreError } from "../../host/error.js";
import { library } from "../../host/node/library.js";
import type { Campaign, Fuzzer } from "../campaign.js";
import { arithmeticProgram } from "../generators/arithmetic.js";
import { binaryenProgram } from "../generators/binaryen.js";
import { type Generators, generatorFor } from "../generators/choice.js";
import { heapProgram } from "../generators/heap/module.js";
import { ownProgram } from "../generators/own.js";
import type { Program } from "../generators/program.js";
import { proposalProgram } from "../generators/proposals.js";
import { smithProgram } from "../generators/smith.js";
import { REFUSED } from "../judge.js";
import { shrink } from "../shrink.js";
import { configurationsOf, isStressed } from "./configurations.js";
import { type Failure, runTrials } from "./native.js";
import { addProbes, STATE } from "./probes.js";
import { scriptOf, type Trial, trialByWasmtime, trialOf } from "./trial.js";

/** More share the cost of a runner better; fewer try more configurations. */
const BATCH_SIZE = 128;
/** Of the modules that both can judge, wasmtime sees one in so many, since it takes longer than all else together. */
const SEEDS_PER_SECOND_OPINION = 16;
const batchOf = (seed: number): number => Math.floor(seed / BATCH_SIZE);
const GENERATORS: Generators<Program> = {
  binaryen: { share: 1, generate: binaryenProgram },
  own: { share: 256, generate: ownProgram },
  smith: { share: 384, generate: smithProgram },
  heap: { share: 512, generate: (seed) => heapProgram(seed, !isStressed(batchOf(seed))) },
  arithmetic: { share: 1279, generate: arithmeticProgram },
  proposals: { share: 128, generate: proposalProgram },
};

interface SeededTrial extends Trial {
  seed: number;
  generator: string;
}

async function shrunkScript({ judge, settings }: Campaign, trial: Trial, configuration: string): Promise<string> {
  const parser = await library.textParser();
  const whole = parser.print(trial.binary);
  let smallest = scriptOf(whole, trial);
  const fails = async (text: string, calls: string[]): Promise<boolean> => {
    let binary: Uint8Array;
    try {
      binary = parser.parse(text);
    } catch (error) {
      if (error instanceof GyreError) return false;
      throw error;
    }
    if (calls.some((name) => !text.includes(`(export "${name}"`))) return false;
    // Nothing stops V8 in an endless chain of tail calls.
    const candidate = await (text.includes("return_call") ? trialByWasmtime : trialOf)(judge, binary, calls, true);
    if (!isJudged(candidate) || candidate.expected[0] === REFUSED) return false;
    if (typeof (await runTrials([candidate], configuration))[0] !== "object") return false;
    smallest = scriptOf(text, candidate);
    return true;
  };
  const calls = await shrink(trial.calls, settings.shrinkSeconds / 4, (fewer) => fails(whole, fewer));
  await shrink(whole.split("\n"), settings.shrinkSeconds, (lines) => fails(lines.join("\n"), calls));
  return smallest;
}

/** The judge has nothing to say of a module whose start function exhausts it. */
const isJudged = ({ expected }: Trial): boolean => expected.length > 0;

async function askWasmtimeToo(
  campaign: Campaign,
  { binary, calls, expected, seed, generator }: SeededTrial,
): Promise<void> {
  const second = (await trialByWasmtime(campaign.judge, binary, calls)).expected;
  campaign.count("judged by wasmtime too");
  const step = second.findIndex((outcome, i) => outcome !== expected[i]);
  if (step >= 0)
    campaign.fail(seed, generator, `the judges differ: V8 has ${expected[step]}, wasmtime ${second[step]}`);
}

async function prepare(campaign: Campaign, seeds: number[]): Promise<SeededTrial[]> {
  const generators = seeds.map((seed) => generatorFor(GENERATORS, campaign.settings.from, seed));
  const programs = await Promise.all(generators.map(({ generate }, i) => generate(seeds[i] as number)));
  const trials: SeededTrial[] = [];
  for (const [i, seed] of seeds.entries()) {
    const generator = generators[i]?.name as string;
    const program = programs[i] as Program;
    const { binary, calls } = addProbes(program, new Choices(seed));
    const trial = await (program.judges === "wasmtime"
      ? trialByWasmtime(campaign.judge, binary, calls)
      : trialOf(campaign.judge, binary, calls, false));
    if (trial.expected[0] === REFUSED) throw new Error(`the module from ${generator} with seed ${seed} is not valid`);
    campaign.count(`from ${generator}`);
    campaign.count("bytes", binary.length);
    campaign.count(`judged by ${isJudged(trial) ? trial.judgedBy : "neither"}`);
    if (isJudged(trial)) trials.push({ ...trial, seed, generator });
    const isSampled = campaign.settings.isExhaustive || seed % SEEDS_PER_SECOND_OPINION === 0;
    if (program.judges === "both" && trial.judgedBy === "V8" && isSampled)
      await askWasmtimeToo(campaign, { ...trial, seed, generator });
    for (const [step, outcome] of trial.expected.slice(1).entries()) {
      if (calls[step] !== STATE)
        campaign.count(/^-?\d/.test(outcome) ? "calls that return" : "calls that trap or throw");
    }
  }
  return trials;
}

async function report(campaign: Campaign, trial: SeededTrial, configuration: string, failure: Failure): Promise<void> {
  const { seed, generator, binary, calls } = trial;
  campaign.fail(seed, generator, `with ${configuration}: ${failure.problem}`);
  const heading = `;; gyre wast ${configuration}\n`;
  campaign.keep(`${generator}-${seed}.wast`, heading + scriptOf((await library.textParser()).print(binary), trial));
  const upToFailure = {
    ...trial,
    calls: calls.slice(0, failure.step),
    expected: trial.expected.slice(0, failure.step + 1),
  };
  campaign.keep(
    `${generator}-${seed}-shrunk.wast`,
    heading + (await shrunkScript(campaign, upToFailure, configuration)),
  );
}

async function run(campaign: Campaign, seeds: number[]): Promise<void> {
  const trials = await prepare(campaign, seeds);
  const failed = new Set<SeededTrial>();
  for (const configuration of configurationsOf(batchOf(seeds[0] as number), campaign.settings)) {
    const waiting = trials.filter((trial) => !failed.has(trial));
    while (waiting.length > 0 && !campaign.hasFailedEnough) {
      for (const verdict of await runTrials(waiting, configuration)) {
        const trial = waiting.shift() as SeededTrial;
        if (typeof verdict === "string") {
          campaign.count(`${verdict} on ${configuration.split(" ")[1]}`);
          if (configuration.includes("--gc-stress")) campaign.count(`${verdict} under stress`);
        } else {
          failed.add(trial);
          await report(campaign, trial, configuration, verdict);
        }
      }
    }
  }
}

export const differential: Fuzzer = { generators: Object.keys(GENERATORS), batchSize: BATCH_SIZE, run };
