// V8 as the judge of modules with the legacy encoding of exceptions, which wasmtime does not read.

import { runInNewContext } from "node:vm";
import { REFUSED } from "../judge.js";

/** Shrinking may remove what made a module end. */
const MILLISECONDS_PER_MODULE = 2000;
/** V8's other messages each stand for several traps. */
const TRAPS: Record<string, string> = {
  unreachable: "UNREACHABLE",
  "memory access out of bounds": "MEMORY_OUT_OF_BOUNDS",
  "divide by zero": "INTEGER_DIVISION_BY_ZERO",
  "remainder by zero": "INTEGER_DIVISION_BY_ZERO",
};

/** As the judge's `outcomes`, but they stop at the first that V8 leaves unclear. */
export function outcomesUnderV8(binary: Uint8Array, names: string[]): string[] {
  const bytes = Uint8Array.from(binary);
  if (!WebAssembly.validate(bytes)) return [REFUSED];
  const outcomes: string[] = [];
  const play = (): void => {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes));
    outcomes.push("INSTANCE");
    for (const name of names) {
      try {
        outcomes.push(`${(exports[name] as () => bigint)()}`);
      } catch (error) {
        const ending = error instanceof Error ? TRAPS[error.message] : "UNCAUGHT_EXCEPTION";
        if (!ending) return;
        outcomes.push(ending);
      }
    }
  };
  try {
    runInNewContext("play()", { play }, { timeout: MILLISECONDS_PER_MODULE });
  } catch (error) {
    const isTimeout = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    if (!isTimeout && !(error instanceof WebAssembly.RuntimeError)) throw error;
  }
  return outcomes;
}
