// Sets V8 up for the work at hand. Left alone, it treats the compiler as a program that will run for long.

import { IS_DENO } from "../local/library.js";
import { findBridge } from "../self-compiled/library.js";
import { isBinaryFile, sizeOfInput } from "./input.js";
import { isTerminal } from "./terminal.js";

/** A smaller input is compiled before V8's optimized code would be ready, and the process waits for that code to exit. */
const LEAST_BYTES_TO_OPTIMIZE = 256 << 10;
const BRIEF_RUN_FLAGS = "--no-wasm-tier-up --no-wasm-dynamic-tiering --wasm-lazy-validation";

/** Call it before the compiler is loaded. */
export function tuneEngineFor(modulePaths: string[]): void {
  const size = modulePaths.reduce((sum, path) => sum + (sizeOfInput(path) ?? Infinity), 0);
  if (IS_DENO || size >= LEAST_BYTES_TO_OPTIMIZE) return;
  // With Gyre's own code and no text to parse, V8 has no wasm to run.
  if (findBridge() && modulePaths.every(isBinaryFile)) return;
  // Other flags void the cached code of Node's own modules, so those for a terminal are loaded first.
  isTerminal();
  process.getBuiltinModule("node:v8").setFlagsFromString(BRIEF_RUN_FLAGS);
}
