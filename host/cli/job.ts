// A parsed command line, in the library's terms.

import type { Invocation } from "../entry/command-line/invocation.js";
import type { CompileOptions } from "../options.js";
import { type Preload, readPreload } from "../preloads.js";
import { blameInput } from "./errors.js";
import { readInput } from "./input.js";
import { library } from "./library.js";

export interface Job {
  operands: [input: string, ...rest: string[]];
  output: string;
  options: CompileOptions;
  invocation: Invocation;
}

export function jobOf(invocation: Invocation, preload: Preload[] = []): Job {
  const options: CompileOptions = {
    target: invocation.target || undefined,
    emit: invocation.emit as CompileOptions["emit"],
    optimizationLevel: invocation.optimizationLevel < 0 ? undefined : invocation.optimizationLevel,
    disable: invocation.disabled,
    directories: invocation.directories,
    env: Object.fromEntries(invocation.variables.map(({ first, second }) => [first, second])),
    inheritEnv: invocation.inheritsEnvironment,
    unknownImports: invocation.trapsUnknownImports ? "trap" : "error",
    trustTrees: invocation.trustsTrees,
    preload,
    invoke: invocation.entry ? { name: invocation.entry, args: invocation.operands.slice(1) } : undefined,
    timeoutMilliseconds: invocation.timeoutMilliseconds,
    maxMemoryBytes: invocation.maxMemoryBytes,
    prefix: invocation.prefix || undefined,
    guardRegions: invocation.usesGuardRegions,
    compactMemories: invocation.hasCompactMemories,
    interruptible: invocation.isInterruptible,
    verify: invocation.verify,
  };
  return { operands: invocation.operands as Job["operands"], output: invocation.output, options, invocation };
}

export async function readPreloads({ preloads }: Invocation): Promise<Preload[]> {
  const modules: Preload[] = [];
  for (const { first: name, second } of preloads) {
    const path = second as string;
    try {
      modules.push([name, await readPreload(library.binaryChunks(readInput(path)))]);
    } catch (error) {
      throw blameInput(error, path);
    }
  }
  return modules;
}
