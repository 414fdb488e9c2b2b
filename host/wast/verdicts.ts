// Compares what a command did with what the script expects of it.

import { GyreError } from "../error.js";
import type { Instance } from "./instances.js";
import type { CompiledModule } from "./modules.js";
import type { Outcome } from "./runner.js";
import type { Expectation } from "./script.js";
import { formatValue } from "./values.js";

export type Verdict = "passed" | "skipped" | { problem: string };

/** What came of an action. It has no outcome if it was skipped. */
export interface Attempt {
  instance: Instance;
  outcome?: Outcome;
}

export function isUnsupported({ result }: CompiledModule): boolean {
  return result instanceof GyreError && result.kind === "unsupported";
}

export function judge({ instance, outcome }: Attempt, expectation?: Expectation): Verdict {
  if (!outcome) return "skipped";
  if (expectation ? meets(outcome, expectation) : isSuccess(outcome)) return "passed";
  if (outcome.kind === "error") return { problem: outcome.message };
  if (instance.isInDoubt) return "skipped";
  const expected = expectation ? describeExpectation(expectation) : "success";
  return { problem: `expected ${expected}, got ${describeOutcome(outcome)}` };
}

/** One pass decodes and validates, so a module that is both malformed and invalid may be called either. */
export function judgeRefusal(module: CompiledModule, expected: string): Verdict {
  const { result } = module;
  if (isUnsupported(module)) return "skipped";
  if (!(result instanceof GyreError)) return { problem: `expected the refusal "${expected}", got a valid module` };
  if (result.kind === "malformed" || result.kind === "invalid") return "passed";
  return { problem: `expected the refusal "${expected}", got: ${result.message}` };
}

/** What a command outside any assertion must do. */
function isSuccess(outcome: Outcome): boolean {
  return outcome.kind === "return" || outcome.kind === "instance";
}

function meets(outcome: Outcome, expectation: Expectation): boolean {
  if (expectation.kind === "return" && outcome.kind === "return") {
    const { patterns } = expectation;
    return patterns.length === outcome.values.length && outcome.values.every((value, i) => patterns[i]?.(value));
  }
  if (expectation.kind === "exception") return outcome.kind === "exception";
  if (expectation.kind !== outcome.kind || !("message" in expectation && "message" in outcome)) return false;
  // A script may give just the start of a message, or add the element's index, which the runner does not report.
  // Nor does it say what kind of object a null stood in for.
  const expected = expectation.message.replace(/ \d+$/, "").replace(/^null (structure|array|i31) /, "null ");
  return outcome.message.startsWith(expected);
}

function describeExpectation(expectation: Expectation): string {
  switch (expectation.kind) {
    case "return":
      return expectation.text || "no results";
    case "trap":
      return `the trap "${expectation.message}"`;
    case "unlinkable":
      return `the link error "${expectation.message}"`;
    case "exception":
      return "an exception";
  }
}

function describeOutcome(outcome: Outcome): string {
  switch (outcome.kind) {
    case "return":
      return outcome.values.map(formatValue).join(" ") || "no results";
    case "exception":
      return "an exception";
    case "instance":
      return "an instance";
    case "trap":
      return `the trap "${outcome.message}"`;
    case "unlinkable":
      return `the link error "${outcome.message}" for import ${outcome.importIndex}`;
    case "error":
      return `an error: ${outcome.message}`;
  }
}
