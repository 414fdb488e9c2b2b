// Modules from the tests' generators, which aim at loops, gotos, register pressure, exceptions and vectors.

import { randomProgram } from "#samples";
import { library } from "../../host/node/library.js";
import { prepareModuleText } from "../../host/wast/module-text.js";
import type { Program } from "./program.js";

export async function ownProgram(seed: number): Promise<Program> {
  const { module, invocations } = randomProgram(seed);
  // Only a folded `try` needs it, and it is slow.
  const text = module.includes("(try ") ? prepareModuleText(module) : module;
  return { binary: (await library.textParser()).parse(text), invocations };
}
