// Random command lines. Each is refused, or gives options that the component takes or refuses.

import { Choices } from "#samples";
import { jobOf } from "../../host/cli/job.js";
import { allCommands } from "../../host/entry/command-line/commands.js";
import { parseInvocation } from "../../host/entry/command-line/invocation.js";
import type { Campaign, Fuzzer } from "../campaign.js";
import { shrink } from "../shrink.js";
import { compile, examineAll, type Finding, healthyModule, stillServes } from "./component.js";
import { damageBytes } from "./mutations.js";

const COMMANDS = allCommands(false, []);
/** By what the help calls a flag's value. */
const FITTING_VALUES: Record<string, string[]> = {
  KIND: ["exe", "obj", "so", "asm"],
  T: ["x64", "aarch64-linux", "x86_64-unknown-linux-gnu"],
  LEVEL: ["0", "1", "2"],
  MODE: ["trap", "error"],
  N: ["1", "256"],
  TIME: ["1ms", "10s", "2m", "99999999999m"],
  SIZE: ["1", "64KiB", "64MiB", "9999999GiB"],
  "NAME[,NAME]": ["inlining", "peeling,rotation"],
  "HOST[::GUEST]": [".", "a::b", "::", "/::/"],
  "NAME[=VALUE]": ["A", "A=b", "=", "__proto__=1"],
};
const ODD_VALUES = [
  "",
  "-",
  "--",
  "_start",
  "0",
  "-1",
  "4294967296",
  "1e400",
  "0.5",
  ",",
  "é漢😀",
  "a\nb",
  "x".repeat(5000),
];

function commandLine(choices: Choices): string[] {
  const command = choices.pick(COMMANDS);
  const flag = (): string[] => {
    const { names, value } = choices.pick((choices.oneIn(16) ? choices.pick(COMMANDS) : command).flags);
    const name = choices.pick(names);
    if (!value) return [name];
    const text = choices.pick(choices.oneIn(4) ? ODD_VALUES : (FITTING_VALUES[value] ?? ["_start"]));
    return choices.oneIn(3) ? [`${name}${name.startsWith("--") ? "=" : ""}${text}`] : [name, text];
  };
  const output = command.usage.includes("-o") ? ["-o", "out"] : [];
  const words = [command.name, ...output, ...choices.list(choices.below(5), flag).flat(), "in.wasm"];
  if (choices.oneIn(4)) words.push(choices.pick(ODD_VALUES));
  const damage = (word: string): string => Buffer.from(damageBytes(Buffer.from(word), choices, true)).toString();
  // No process can be given a NUL.
  return words.map((word) => (choices.oneIn(16) ? damage(word).replaceAll("\0", "") : word));
}

function examine(words: string[], module: Uint8Array): Finding {
  try {
    const invocation = parseInvocation(words, "0", false);
    if (invocation.reply) return { kind: "help" };
    if (invocation.problem) return { kind: "bad usage" };
    // A random path may name all of this machine's files.
    const { settings } = invocation;
    settings.splice(0, settings.length, ...settings.filter(({ flag }) => flag.option !== "embed"));
    const { kind, message } = compile(module, jobOf(invocation).options);
    return { kind, problem: kind === "internal" ? message : undefined };
  } catch (error) {
    return { kind: "internal", problem: `${error}` };
  }
}

async function run(campaign: Campaign, seeds: number[]): Promise<void> {
  const module = await healthyModule();
  const examineLines = (lines: string[][]): Finding[] => examineAll(lines, (words) => examine(words, module));
  const lines = seeds.map((seed) => commandLine(new Choices(seed)));
  for (const [i, { kind, problem }] of examineLines(lines).entries()) {
    const [seed, words] = [seeds[i] as number, lines[i] as string[]];
    campaign.count(kind);
    if (!problem) continue;
    campaign.fail(seed, "", problem);
    const fails = async (fewer: string[]): Promise<boolean> => examineLines([fewer])[0]?.problem === problem;
    campaign.keep(`flags-${seed}.json`, JSON.stringify(await shrink(words, campaign.settings.shrinkSeconds, fails)));
  }
  if (!(await stillServes())) campaign.failAfter(seeds, "");
}

export const flags: Fuzzer = { generators: [], batchSize: 100, run };
