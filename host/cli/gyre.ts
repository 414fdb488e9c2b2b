#!/usr/bin/env node

// The command line's entry: picks the command, and turns whatever it throws into one message and an exit code.

import { parseInvocation } from "../entry/command-line/invocation.js";
import { BAD_INPUT, BAD_USAGE } from "../entry/command-line/messages.js";
import { GyreError } from "../error.js";
import { DEFAULT_TARGET } from "../machine.js";
import { explainFailedAllocation } from "../out-of-memory.js";
import { TARGETS } from "../targets.js";
import { VERSION } from "../version.js";
import { execute as build } from "./build.js";
import { tuneEngineFor } from "./engine.js";
import { CommandError, showStackIfAsked } from "./errors.js";
import { type Job, jobOf, readFiles } from "./job.js";
import { printResult, tell } from "./terminal.js";

/** The other commands need most of `build`. Their own code loads only when they run. */
const COMMANDS = {
  build: async () => ({ execute: build }),
  run: () => import("./run.js"),
  check: () => import("./check.js"),
  explain: () => import("./explain.js"),
  wast: () => import("./wast.js"),
  inspect: () => import("./inspect.js"),
  completion: () => import("./completion.js"),
} satisfies Record<string, () => Promise<{ execute(job: Job): Promise<number> }>>;

async function main(words: string[]): Promise<number> {
  const targets = TARGETS.includes(DEFAULT_TARGET) ? [...new Set([DEFAULT_TARGET, ...TARGETS])] : TARGETS;
  const invocation = parseInvocation(words, VERSION, false, targets);
  if (invocation.problem) throw new CommandError(invocation.problem, BAD_USAGE);
  if (invocation.reply) {
    printResult(invocation.reply);
    return 0;
  }
  const { execute } = await COMMANDS[invocation.command as keyof typeof COMMANDS]();
  if (invocation.command !== "wast") tuneEngineFor(invocation.modulePaths);
  return execute(jobOf(invocation, await readFiles(invocation)));
}

function exitCodeFor(error: unknown): number {
  if (error instanceof CommandError) return error.exitCode;
  return error instanceof GyreError && error.kind === "usage" ? BAD_USAGE : BAD_INPUT;
}

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  tell("error", (explainFailedAllocation(error) as Error).message);
  showStackIfAsked(error);
  process.exitCode = exitCodeFor(error);
}
