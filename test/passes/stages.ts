// The pipeline's stages, from a module or a graph's text to text. Each throws the message of a failure.

import { loadTestModule, watToWasm } from "../support";

/** In the order of `Architecture`. */
const TARGETS = ["x64", "arm64"];
const WORLDS = ["closed", "open", "library"];

/** With no level, only `greedy-allocation` is on. `enable` and `disable` hold names of optimizations, with spaces between. */
export type Settings = { target?: string; level?: number | string; enable?: string; disable?: string; world?: string };

const compiler = await loadTestModule(new URL("stages.entry.ts", import.meta.url));

function positionOf(word: string, words: string[]): number {
  if (!words.includes(word)) throw new Error(`"${word}" is none of ${words.join(", ")}`);
  return words.indexOf(word);
}

function optimizationsOf({ level, enable, disable }: Settings): number {
  const all = compiler.callForString("optimizationNames").split(" ");
  const bitsOf = (names?: string) =>
    (names?.split(" ") ?? []).reduce((bits, name) => bits | (1 << positionOf(name, all)), 0);
  const base = level === undefined ? bitsOf("greedy-allocation") : compiler.call("optimizationsOfLevel", Number(level));
  return (base | bitsOf(enable)) & ~bitsOf(disable);
}

function runStages(entry: string, input: string | Uint8Array, stage: string, settings: Settings): string {
  const { target = "x64", world = "closed" } = settings;
  const place = positionOf(world, WORLDS);
  const numbers = [positionOf(target, TARGETS), optimizationsOf(settings), Math.min(place, 1), Number(place === 2)];
  const text = compiler.callForString(entry, input, stage, ...numbers);
  const message = compiler.callForString("takeMessage");
  if (message) throw new Error(message);
  return text;
}

export function graphAfter(stage: string, text: string, settings: Settings = {}): string {
  return runStages("runText", text, stage, settings);
}

export async function moduleAfter(stage: string, module: string | Uint8Array, settings: Settings = {}) {
  return runStages("runModule", typeof module === "string" ? await watToWasm(module) : module, stage, settings);
}
