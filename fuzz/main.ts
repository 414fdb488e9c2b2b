// The fuzzer's command line, which docs/fuzzing.md describes.

import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { Campaign, type Fuzzer, type Settings } from "./campaign.js";
import { stillServes } from "./damage/component.js";
import { flags } from "./damage/flags.js";
import { modules, trees } from "./damage/inputs.js";
import { differential } from "./differential/fuzzer.js";
import { Judge } from "./judge.js";

const FUZZERS: Record<string, Fuzzer> = { differential, modules, trees, flags };
const DEFAULT_SECONDS = 60;

const text = { type: "string" } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: text,
    count: text,
    seconds: text,
    replay: text,
    from: text,
    target: text,
    shrink: text,
    failures: text,
    "emulate-every": text,
  },
});

function numberOf(flag: keyof typeof values): number | undefined {
  const value = values[flag];
  if (value !== undefined && !/^\d+$/.test(value)) throw new Error(`--${flag} takes a whole number`);
  return value === undefined ? undefined : Number(value);
}

const replayed = numberOf("replay");
const firstSeed = replayed ?? numberOf("seed") ?? randomInt(2 ** 30);
const count = replayed === undefined ? numberOf("count") : 1;
const endSeed = firstSeed + (count ?? Number.POSITIVE_INFINITY);
const seconds = numberOf("seconds") ?? (count === undefined ? DEFAULT_SECONDS : Number.POSITIVE_INFINITY);
const settings: Settings = {
  from: values.from?.split(","),
  targets: values.target?.split(",") ?? ["x64", "arm64"],
  isExhaustive: replayed !== undefined,
  shrinkSeconds: numberOf("shrink") ?? 60,
  emulateEvery: numberOf("emulate-every") || 4,
  mostFailures: numberOf("failures") ?? 10,
};

async function conduct(campaign: Campaign, { batchSize, run }: Fuzzer): Promise<void> {
  const start = performance.now();
  const elapsed = (): number => (performance.now() - start) / 1000;
  let seed = firstSeed;
  while (seed < endSeed && elapsed() < seconds && !campaign.hasFailedEnough) {
    // Batches end at multiples of their size, so that a seed has the same neighbours in every run.
    const length = Math.min(batchSize - (seed % batchSize), endSeed - seed);
    const seeds = Array.from({ length }, (_, i) => seed + i);
    await run(campaign, seeds);
    seed += length;
  }
  const inputs = `${seed - firstSeed} inputs from seed ${firstSeed} in ${elapsed().toFixed(0)} s`;
  console.log(`${campaign.name}: ${inputs}, ${campaign.failures} failed`);
  for (const [what, amount] of [...campaign.tally].sort()) console.log(`  ${what}: ${amount}`);
  if (campaign.failures > 0) process.exitCode = 1;
}

// The debug build is mostly calls of tiny functions. Later versions of V8 inline them unasked.
if (Number.parseInt(process.versions.node, 10) < 22) setFlagsFromString("--experimental-wasm-inlining");
// Before any damage, so that later outputs have one to be compared with.
await stillServes();
// The component and the parser have their budgets by now. A judged module ends before optimizing it could pay.
setFlagsFromString("--wasm-tiering-budget=1000000000");
const judge = new Judge();
try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(FUZZERS)) {
    const fuzzer = FUZZERS[name];
    if (!fuzzer) throw new Error(`there is no fuzzer "${name}"; choose among ${Object.keys(FUZZERS).join(", ")}`);
    await conduct(new Campaign(name, settings, judge), fuzzer);
  }
} finally {
  judge.close();
}
