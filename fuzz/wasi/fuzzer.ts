// Runs each sequence of file calls under both versions of WASI, in worlds of their own. No run may learn of or change
// anything beyond its grants, and all must agree.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compile } from "../../host/node/index.js";
import type { Campaign, Fuzzer } from "../campaign.js";
import { shrink } from "../shrink.js";
import { Puppet } from "./puppet.js";
import { preview1Puppet, preview2Puppet } from "./puppet-code.js";
import { randomSteps, type Step } from "./steps.js";
import { preview1, preview2, type Version } from "./versions.js";
import {
  createWorld,
  describeBox,
  describeProtected,
  GRANTS,
  HIDDEN_SECONDS,
  HIDDEN_TEXT,
  PATHS_BACK_IN,
} from "./world.js";

const BATCH_SIZE = 16;
const STEPS = 200;
const EMULATORS: Record<string, string> = { x64: "qemu-x86_64", arm64: "qemu-aarch64" };
/** Makes the runtime confine paths by itself. */
const WITHOUT_OPENAT2 = "strace -f --seccomp-bpf -o /dev/null -e trace=openat2 -e inject=openat2:error=ENOSYS".split(
  " ",
);

interface Run {
  name: string;
  version: Version;
  command: string[];
}

const executables = new Map<string, Uint8Array>();

async function runsOn(target: string, directory: string): Promise<Run[]> {
  const runs: Run[] = [];
  const versions = [
    ["preview 1", preview1, preview1Puppet],
    ["0.2", preview2, preview2Puppet],
  ] as const;
  for (const [versionName, version, source] of versions) {
    const name = `${versionName} on ${target}`;
    const code = executables.get(name) ?? (await compile(await source(), { target, directories: GRANTS }));
    executables.set(name, code);
    const path = join(directory, name);
    writeFileSync(path, code, { mode: 0o755 });
    runs.push({ name, version, command: target === process.arch ? [path] : [EMULATORS[target] ?? "", path] });
    if (target !== process.arch || version !== preview2 || spawnSync("strace", ["-V"]).status !== 0) continue;
    runs.push({ name: `${name} without openat2`, version, command: [...WITHOUT_OPENAT2, path] });
  }
  return runs;
}

/** Runs that all refused such links would still agree. `template` supplies the fields that do not matter. */
async function demandLinksBackIn(puppet: Puppet, version: Version, grants: number[], template: Step): Promise<void> {
  for (const subject of grants) {
    for (const path of PATHS_BACK_IN) {
      const outcome = await version.perform(puppet, { ...template, call: "stat-at", subject, path });
      if ("error" in outcome) throw new Error(`${path} stays in its grant, but gives ${outcome.error}`);
    }
  }
}

async function perform(puppet: Puppet, version: Version, steps: Step[], world: string): Promise<string[]> {
  const open = await version.preopens(puppet);
  if (steps[0]) await demandLinksBackIn(puppet, version, open, steps[0]);
  const lines: string[] = [];
  for (const step of steps) {
    const index = step.subject % open.length;
    if (step.call === "close" && index < GRANTS.length) {
      lines.push("kept");
      continue;
    }
    const [subject = 0, other = 0] = [open[index], open[step.other % open.length]];
    const [path = "", otherPath = ""] = [step.path, step.otherPath].map((text) => text.replace("$", world));
    const outcome = await version.perform(puppet, { ...step, subject, other, path, otherPath });
    if (step.call === "close") open.splice(index, 1);
    if ("opened" in outcome) open.push(outcome.opened);
    const told = "told" in outcome ? outcome.told : "";
    if ([HIDDEN_TEXT, `${HIDDEN_SECONDS}`, world].some((mark) => told.includes(mark))) {
      throw new Error(`${step.call} tells of what lies outside: ${told}`);
    }
    lines.push("error" in outcome ? outcome.error : `ok ${told}`);
  }
  return lines;
}

/** A line for each step, and one for the files that are left. */
async function play({ version, command }: Run, steps: Step[], directory: string): Promise<string[]> {
  const root = mkdtempSync(join(directory, "run-"));
  const world = createWorld(root);
  const before = describeProtected(root, world);
  const puppet = new Puppet(command, { cwd: world });
  try {
    const lines = await perform(puppet, version, steps, world);
    if (describeProtected(root, world) !== before) throw new Error("something outside the writable grant has changed");
    return [...lines, describeBox(world)];
  } finally {
    await puppet.finish();
    rmSync(root, { recursive: true });
  }
}

/** Gives the lines that all runs agree on, or else the problem. */
async function judge(runs: Run[], steps: Step[], directory: string): Promise<string[] | string> {
  let agreed: string[] | undefined;
  for (const run of runs) {
    const lines = await play(run, steps, directory).catch((error: Error) => `${run.name}: ${error.message}`);
    if (typeof lines === "string") return lines;
    agreed ??= lines;
    const wrong = agreed.findIndex((line, i) => line !== lines[i]);
    if (wrong < 0) continue;
    return `${steps[wrong]?.call ?? "the end"} gives "${lines[wrong]}" in ${run.name}, but "${agreed[wrong]}" in ${runs[0]?.name}`;
  }
  return agreed ?? [];
}

async function fuzzSeed(campaign: Campaign, runs: Run[], seed: number, directory: string): Promise<void> {
  const steps = randomSteps(seed, STEPS);
  const verdict = await judge(runs, steps, directory);
  if (typeof verdict !== "string") {
    for (const { name } of runs) campaign.count(`same in ${name}`);
    for (const line of verdict.slice(0, -1))
      if (line !== "kept") campaign.count(`calls that give ${line.split(" ")[0]}`);
    return;
  }
  campaign.fail(seed, "", verdict);
  const stillFails = async (rest: Step[]): Promise<boolean> => typeof (await judge(runs, rest, directory)) === "string";
  const few = await shrink(steps, campaign.settings.shrinkSeconds, stillFails);
  campaign.keep(`wasi-${seed}.jsonl`, few.map((step) => `${JSON.stringify(step)}\n`).join(""));
}

export const wasi: Fuzzer = {
  generators: [],
  batchSize: BATCH_SIZE,
  async run(campaign, seeds) {
    const { targets, emulateEvery, isExhaustive } = campaign.settings;
    const emulates = isExhaustive || Math.floor((seeds[0] ?? 0) / BATCH_SIZE) % emulateEvery === 0;
    const directory = mkdtempSync(join(tmpdir(), "gyre-fuzz-"));
    try {
      const runs: Run[] = [];
      for (const target of targets.filter((name) => name in EMULATORS))
        if (target === process.arch || emulates) runs.push(...(await runsOn(target, directory)));
      for (const seed of seeds) if (!campaign.hasFailedEnough) await fuzzSeed(campaign, runs, seed, directory);
    } finally {
      rmSync(directory, { recursive: true });
    }
  },
};
