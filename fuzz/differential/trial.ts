// A module with what the judge does with it, and the comparison of that with what Gyre's code does.

import type { Outcome } from "../../host/wast/runner.js";
import { type Judge, REFUSED } from "../judge.js";
import { outcomesUnderV8 } from "./v8.js";

export interface Trial {
  binary: Uint8Array;
  calls: string[];
  /** In the judge's words: first for instantiation, then for each call. */
  expected: string[];
  judgedBy: string;
}

/** Gyre's messages for each of wasmtime's traps. */
const TRAPS: Record<string, string[]> = {
  UNREACHABLE: ["unreachable"],
  MEMORY_OUT_OF_BOUNDS: ["out of bounds memory access"],
  TABLE_OUT_OF_BOUNDS: ["out of bounds table access", "undefined element"],
  INDIRECT_CALL_TO_NULL: ["uninitialized element"],
  BAD_SIGNATURE: ["indirect call type mismatch"],
  INTEGER_DIVISION_BY_ZERO: ["integer divide by zero"],
  INTEGER_OVERFLOW: ["integer overflow"],
  BAD_CONVERSION_TO_INTEGER: ["invalid conversion to integer"],
  NULL_REFERENCE: ["null reference", "null function reference"],
  ARRAY_OUT_OF_BOUNDS: ["out of bounds array access"],
  CAST_FAILURE: ["cast failure"],
  HEAP_MISALIGNED: ["unaligned atomic access"],
  ATOMIC_WAIT_NON_SHARED_MEMORY: ["expected shared memory for a wait"],
};

/** V8 is asked first, since it is many times quicker. Generated modules end, but a shrunk one `mayHang`. */
export async function trialOf(judge: Judge, binary: Uint8Array, calls: string[], mayHang: boolean): Promise<Trial> {
  const { outcomes, isComplete } = outcomesUnderV8(binary, calls, mayHang);
  const second = isComplete ? [REFUSED] : await judge.outcomes(binary, calls, mayHang);
  const isV8s = second[0] === REFUSED;
  return { binary, calls, expected: isV8s ? outcomes : second, judgedBy: isV8s ? "V8" : "wasmtime" };
}

export async function trialByWasmtime(
  judge: Judge,
  binary: Uint8Array,
  calls: string[],
  mayHang = false,
): Promise<Trial> {
  return { binary, calls, expected: await judge.outcomes(binary, calls, mayHang), judgedBy: "wasmtime" };
}

export function inJudgesWords(outcome: Outcome): string {
  switch (outcome.kind) {
    case "instance":
      return "INSTANCE";
    case "return":
      return outcome.values.map(({ bits }) => BigInt.asIntN(64, bits)).join();
    case "exception":
      return "UNCAUGHT_EXCEPTION";
    default:
      return Object.keys(TRAPS).find((name) => TRAPS[name]?.includes(outcome.message)) ?? outcome.message;
  }
}

function assertion(action: string, expected: string): string {
  if (expected === "INSTANCE") return action;
  if (expected === "UNCAUGHT_EXCEPTION") return `(assert_exception ${action})`;
  const messages = TRAPS[expected];
  if (!messages) return `(assert_return ${action} (i64.const ${expected}))`;
  return `(assert_trap ${action} "${messages.length === 1 ? messages[0] : ""}")`;
}

/** The trial as a script for `gyre wast`. */
export function scriptOf(text: string, { calls, expected }: Trial): string {
  const actions = [text, ...calls.map((name) => `(invoke "${name}")`)];
  return `${expected.map((outcome, i) => assertion(actions[i] as string, outcome)).join("\n")}\n`;
}
