// Runs the fuzzers that the command line asks for, and prints their counts.

import { setFlagsFromString } from "node:v8";
import { Campaign, type Fuzzer } from "./campaign.js";
import { helpFor, type Plan, planOf } from "./command-line.js";
import { values } from "./components/values.js";
import { stillServes } from "./damage/component.js";
import { dwarf } from "./damage/dwarf.js";
import { flags } from "./damage/flags.js";
import { components, modules, trees } from "./damage/inputs.js";
import { differential } from "./differential/fuzzer.js";
import { Judge } from "./judge.js";
import { wasi } from "./wasi/fuzzer.js";

const FUZZERS: Record<string, Fuzzer> = { differential, modules, components, values, trees, dwarf, flags, wasi };
const BAD_USAGE = 2;

function readPlan(): Plan {
  try {
    const plan = planOf(process.argv.slice(2), FUZZERS);
    if (plan !== "help") return plan;
    console.log(helpFor(FUZZERS));
    return process.exit(0);
  } catch (error) {
    // Node's own messages go on with advice that does not fit here.
    console.error(`fuzz: ${(error as Error).message.split(/\.\s/)[0]}; see \`npm run fuzz -- --help\``);
    return process.exit(BAD_USAGE);
  }
}

const { fuzzers, firstSeed, endSeed, seconds, settings } = readPlan();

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
  for (const name of fuzzers) await conduct(new Campaign(name, settings, judge), FUZZERS[name] as Fuzzer);
} finally {
  judge.close();
}
