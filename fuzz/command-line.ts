// The fuzzer's command line, which docs/fuzzing.md describes. All of it is checked before the first input is made.

import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import type { Fuzzer, Settings } from "./campaign.js";

const USUAL_TARGETS = ["x64", "arm64"];
const TARGETS = [...USUAL_TARGETS, "x64-windows"];
const DEFAULT_SECONDS = 60;
const FLAGS_HELP = `  --seed N            the first input's seed (default: random)
  --count N           where each fuzzer stops
  --seconds N         likewise (default: ${DEFAULT_SECONDS}, unless there is a count)
  --failures N        it also stops after so many failures (default: 10)
  --from NAME[,NAME]  only these generators
  --target T[,T]      of ${TARGETS.join(", ")} (default: the first two); for differential, values and, on Linux, wasi
  --emulate-every N   beside a native target, one that needs qemu or Wine gets one batch in N (default: 4)
  --replay N          one input, and for differential in every configuration
  --shrink SECONDS    how long to shrink each failure (default: 60)`;

const text = { type: "string" } as const;
const NUMBER_FLAGS = {
  seed: text,
  count: text,
  seconds: text,
  replay: text,
  shrink: text,
  failures: text,
  "emulate-every": text,
};
const FLAGS = { ...NUMBER_FLAGS, from: text, target: text, help: { type: "boolean", short: "h" } } as const;

type Fuzzers = Record<string, Pick<Fuzzer, "generators">>;

export interface Plan {
  fuzzers: string[];
  firstSeed: number;
  endSeed: number;
  seconds: number;
  settings: Settings;
}

export function helpFor(fuzzers: Fuzzers): string {
  const rows = Object.entries(fuzzers).map(([name, { generators }]) => `  ${name.padEnd(20)}${generators.join(", ")}`);
  const list = rows.map((row) => row.trimEnd()).join("\n");
  return `usage: npm run fuzz -- [FUZZER...] [FLAG...]\n\nFuzzers, and their generators:\n${list}\n\nFlags:\n${FLAGS_HELP}`;
}

function checkAmong(what: string, names: string[], known: string[]): void {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new Error(`there is no ${what} "${unknown}"${known.length > 0 ? `; choose among ${known.join(", ")}` : ""}`);
}

/** With none named, those that have all the generators. */
function chooseFuzzers(fuzzers: Fuzzers, named: string[], from: string[]): string[] {
  checkAmong("fuzzer", named, Object.keys(fuzzers));
  for (const name of named) checkAmong(`generator of ${name} named`, from, fuzzers[name]?.generators ?? []);
  if (named.length > 0) return named;
  const able = Object.entries(fuzzers).filter(([, { generators }]) => from.every((name) => generators.includes(name)));
  if (able.length === 0) throw new Error(`no fuzzer takes --from ${from.join()}`);
  return able.map(([name]) => name);
}

/** Throws on bad usage. */
export function planOf(words: string[], fuzzers: Fuzzers): Plan | "help" {
  const { values, positionals } = parseArgs({ args: words, allowPositionals: true, options: FLAGS });
  const numberOf = (flag: keyof typeof NUMBER_FLAGS, least: number): number | undefined => {
    const value = values[flag];
    if (value === undefined) return undefined;
    // Fifteen digits keep a seed and a count exact.
    if (/^\d{1,15}$/.test(value) && Number(value) >= least) return Number(value);
    throw new Error(`--${flag} takes a whole number from ${least} up, of at most 15 digits`);
  };
  const replayed = numberOf("replay", 0);
  const firstSeed = replayed ?? numberOf("seed", 0) ?? randomInt(2 ** 30);
  const count = replayed === undefined ? numberOf("count", 1) : 1;
  const from = values.from?.split(",");
  const targets = values.target?.split(",") ?? USUAL_TARGETS;
  checkAmong("target", targets, TARGETS);
  const emulateEvery = numberOf("emulate-every", 1) ?? 4;
  const plan: Plan = {
    fuzzers: chooseFuzzers(fuzzers, positionals, from ?? []),
    firstSeed,
    endSeed: firstSeed + (count ?? Number.POSITIVE_INFINITY),
    seconds: numberOf("seconds", 1) ?? (count === undefined ? DEFAULT_SECONDS : Number.POSITIVE_INFINITY),
    settings: {
      from,
      targets,
      isExhaustive: replayed !== undefined,
      shrinkSeconds: numberOf("shrink", 0) ?? 60,
      // With no native target, the other batches would pass without running.
      emulateEvery: targets.includes(process.arch) ? emulateEvery : 1,
      mostFailures: numberOf("failures", 1) ?? 10,
    },
  };
  return values.help ? "help" : plan;
}
