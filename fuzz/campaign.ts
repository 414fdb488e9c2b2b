// What all the fuzzers share: how a run is asked for, and how it reports.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fromRoot } from "../scripts/files.mjs";
import type { Judge } from "./judge.js";

export interface Settings {
  /** Names of generators. */
  from: string[] | undefined;
  targets: string[];
  /** Whether each module runs in every configuration, rather than in a few. */
  isExhaustive: boolean;
  shrinkSeconds: number;
  /** A target that needs qemu gets one batch in so many. */
  emulateEvery: number;
  /** Past these, a run would mostly find the same fault again. */
  mostFailures: number;
}

export class Campaign {
  failures = 0;
  /** How many inputs ended in each way. It shows whether a run reached anything. */
  readonly tally = new Map<string, number>();

  constructor(
    readonly name: string,
    readonly settings: Settings,
    readonly judge: Judge,
  ) {}

  get hasFailedEnough(): boolean {
    return this.failures >= this.settings.mostFailures;
  }

  count(what: string, amount = 1): void {
    this.tally.set(what, (this.tally.get(what) ?? 0) + amount);
  }

  fail(seed: number, generator: string, problem: string): void {
    this.report(problem, generator, `--replay ${seed}`);
  }

  /** Any of the batch's inputs may have done the harm, so all are replayed. */
  failAfter(seeds: number[], generator: string): void {
    const batch = `--seed ${seeds[0]} --count ${seeds.length}`;
    this.report("after this batch, a good module compiles wrongly", generator, batch);
  }

  keep(fileName: string, content: string | Uint8Array): void {
    const directory = fromRoot("build/fuzz");
    mkdirSync(directory, { recursive: true });
    writeFileSync(join(directory, fileName), content);
    console.log(`  kept: ${join(directory, fileName)}`);
  }

  private report(problem: string, generator: string, flags: string): void {
    this.failures++;
    const from = generator ? ` --from ${generator}` : "";
    console.log(`FAILED: ${problem}\n  replay: npm run fuzz -- ${this.name}${from} ${flags}`);
  }
}

export interface Fuzzer {
  generators: string[];
  /** Inputs that share the cost of a runner, or of the input that they damage. */
  batchSize: number;
  /** An input depends on its seed and its generator alone. */
  run(campaign: Campaign, seeds: number[]): Promise<void>;
}
