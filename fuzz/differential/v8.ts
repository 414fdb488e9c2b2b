// V8 as a judge. That of Node 20 lacks the newer features. It reads the legacy encoding of exceptions, which wasmtime does not.

import { REFUSED } from "../judge.js";
import { endsWithin } from "../watchdog.js";

const SECONDS_PER_MODULE = 2;
/** V8's other messages each stand for several traps. It checks an element segment before the array that it fills. */
const TRAPS: Record<string, string> = {
  unreachable: "UNREACHABLE",
  "memory access out of bounds": "MEMORY_OUT_OF_BOUNDS",
  "divide by zero": "INTEGER_DIVISION_BY_ZERO",
  "remainder by zero": "INTEGER_DIVISION_BY_ZERO",
  "divide result unrepresentable": "INTEGER_OVERFLOW",
  "dereferencing a null pointer": "NULL_REFERENCE",
  "illegal cast": "CAST_FAILURE",
  "data segment out of bounds": "MEMORY_OUT_OF_BOUNDS",
  "array element access out of bounds": "ARRAY_OUT_OF_BOUNDS",
};

/** As wasmtime's `outcomes`, but they stop at the first that V8 leaves unclear. */
export function outcomesUnderV8(
  binary: Uint8Array,
  names: string[],
  mayHang: boolean,
): { outcomes: string[]; isComplete: boolean } {
  const outcomes: string[] = [];
  /** Returns whether the outcome is clear. */
  const record = (act: () => unknown): boolean => {
    try {
      outcomes.push(`${act()}`);
    } catch (error) {
      const ending = error instanceof Error ? TRAPS[error.message] : "UNCAUGHT_EXCEPTION";
      if (error instanceof WebAssembly.CompileError) outcomes.push(REFUSED);
      if (!ending) return false;
      outcomes.push(ending);
    }
    return true;
  };
  let isComplete = false;
  const play = (): void => {
    let exports: WebAssembly.Exports | undefined;
    const instantiate = (): string => {
      exports = new WebAssembly.Instance(new WebAssembly.Module(binary as Uint8Array<ArrayBuffer>)).exports;
      return "INSTANCE";
    };
    isComplete = record(instantiate) && (!exports || names.every((name) => record(exports?.[name] as () => bigint)));
  };
  if (mayHang) endsWithin(SECONDS_PER_MODULE, play);
  else play();
  return { outcomes, isComplete };
}
