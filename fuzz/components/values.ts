// Random values pass between two components, under wasmtime and as Gyre's code. Both must see the same, or both trap.

import { Choices } from "#samples";
import { writeOutputs } from "../../host/cli/files.js";
import { launch, withTemporaryExecutable } from "../../host/cli/launch.js";
import { endingOf } from "../../host/cli/runner-process.js";
import { library } from "../../host/node/library.js";
import type { CompileOptions } from "../../host/options.js";
import type { Campaign, Fuzzer } from "../campaign.js";
import { TRAP } from "../judge.js";
import { randomPair } from "./pair.js";

const TRAP_STATUS = 134;

/** As `Judge.componentOutcomes` gives them. */
async function outcomesOf(binary: Uint8Array, names: string[], options: CompileOptions): Promise<string[]> {
  const invoke = { name: names.map((name) => `${name}()`).join(";") };
  const executable = await library.compile([binary], { ...options, invoke });
  const target = await library.targetOf(options);
  const { status, stdout } = await withTemporaryExecutable(target, async (path) => {
    await writeOutputs([{ path, chunks: [executable], isExecutable: true }]);
    return endingOf(await launch(path, { target, argv: ["pair"], stdio: ["ignore", "pipe", "pipe"] }));
  });
  const ending = status === 0 ? [] : [status === TRAP_STATUS ? TRAP : `status ${status}`];
  return [...stdout.split("\n").slice(0, -1), ...ending];
}

async function tryPair(campaign: Campaign, seed: number): Promise<void> {
  const { targets, emulateEvery, isExhaustive } = campaign.settings;
  const { text, exports } = randomPair(seed);
  const binary = (await library.textParser()).parse(text);
  const expected = await campaign.judge.componentOutcomes(binary, exports);
  for (const outcome of expected) campaign.count(outcome === TRAP ? "calls that trap" : "calls that return");
  const optimizationLevel = new Choices(~seed).pick([0, 2, 2] as const);
  for (const target of targets) {
    if (target !== process.arch && seed % emulateEvery !== 0 && !isExhaustive) continue;
    const found = await outcomesOf(binary, exports, { target, optimizationLevel }).catch((error) => [`${error}`]);
    if (found.join() === expected.join()) {
      campaign.count(`same on ${target}`);
      continue;
    }
    campaign.fail(
      seed,
      "",
      `on ${target} at -O${optimizationLevel} the calls give ${found.join()}, not ${expected.join()}`,
    );
    campaign.keep(`values-${seed}.wat`, text);
  }
}

export const values: Fuzzer = {
  generators: [],
  batchSize: 1,
  run: (campaign, [seed]) => tryPair(campaign, seed as number),
};
