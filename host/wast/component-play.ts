// Judges a script's components. Each instance is built as any executable is, with all its calls to invoke, and prints a
// line for each that returns. A trap ends it, which is as it should be: an instance that has trapped cannot be entered.

import { GyreError } from "../error.js";
import type { Library } from "../library.js";
import type { CompileOptions } from "../options.js";
import { decodeText } from "../source.js";
import type { Check, ComponentScript, ComponentSource, Expected, Run } from "./component-script.js";
import { isSameTrap } from "./component-traps.js";
import { isSpelledBy } from "./component-wave.js";
import type { Verdict } from "./verdicts.js";

export interface Ending {
  /** Null if it was killed. */
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface ComponentHost {
  library: Library;
  options: CompileOptions;
  /** Runs an executable to its end. */
  runToEnd(executable: Uint8Array): Promise<Ending>;
}

export interface Judgement {
  line: number;
  isAssertion: boolean;
  verdict: Verdict;
}

type Outcome = { kind: "return" | "trap" | "unlinkable" | "error"; text: string } | { kind: "skipped" };

const LOCKED_DOWN: Outcome = { kind: "trap", text: "cannot enter a component instance that has trapped" };

export async function* playComponents(script: ComponentScript, host: ComponentHost): AsyncGenerator<Judgement> {
  for (const check of script.checks) {
    yield {
      line: check.line,
      isAssertion: check.refusal !== undefined,
      verdict: await judgeCheck(check, host.library),
    };
  }
  for (const run of script.runs) {
    const outcomes = await perform(run, host);
    for (const [index, { line, expected }] of [run, ...run.calls].entries()) {
      yield { line, isAssertion: expected !== undefined, verdict: judge(outcomes[index] as Outcome, expected) };
    }
  }
}

export async function binaryOf(source: ComponentSource, library: Library): Promise<Uint8Array> {
  if (source.format === "binary") return source.bytes;
  const parser = await library.textParser();
  return parser.parse(source.format === "text" ? source.text : `(component ${decodeText(source.bytes)})`);
}

async function judgeCheck({ source, refusal }: Check, library: Library): Promise<Verdict> {
  try {
    const binary = await binaryOf(source, library);
    const core = await library.core();
    core.call(() => core.compiler.check(binary));
    return refusal === undefined ? "passed" : { problem: `expected the refusal "${refusal}", got a valid component` };
  } catch (error) {
    if (!(error instanceof GyreError)) throw error;
    if (error.kind === "unsupported") return "skipped";
    if (refusal === undefined) return { problem: error.message };
    const isRefused = error.kind === "malformed" || error.kind === "invalid";
    return isRefused ? "passed" : { problem: `expected the refusal "${refusal}", got: ${error.message}` };
  }
}

/** Of the instantiation, and then of each call. */
async function perform({ source, calls }: Run, { library, options, runToEnd }: ComponentHost): Promise<Outcome[]> {
  let executable: Uint8Array;
  try {
    const invoke = { name: calls.map((call) => call.text).join(";") };
    executable = await library.compile([await binaryOf(source, library)], { ...options, invoke });
  } catch (error) {
    if (!(error instanceof GyreError)) throw error;
    if (error.kind === "unsupported") return Array(1 + calls.length).fill({ kind: "skipped" });
    const failure: Outcome = { kind: error.kind === "unlinkable" ? "unlinkable" : "error", text: error.message };
    return [failure, ...calls.map((): Outcome => ({ kind: "error", text: "its component was not instantiated" }))];
  }
  const { status, stdout, stderr } = await runToEnd(executable);
  const returns = stdout
    .split("\n")
    .slice(0, -1)
    .map((text): Outcome => ({ kind: "return", text }));
  const [, trap] = /^wasm trap: (.*)/m.exec(stderr) ?? [];
  const ending: Outcome = trap
    ? { kind: "trap", text: trap }
    : { kind: "error", text: `it ended with ${status}: ${stderr.trim()}` };
  const isInstantiated = status === 0 || (trap !== undefined && calls.length > 0);
  const outcomes: Outcome[] = [isInstantiated ? { kind: "return", text: "()" } : ending, ...returns];
  while (outcomes.length <= calls.length) outcomes.push(trap && outcomes.includes(ending) ? LOCKED_DOWN : ending);
  return outcomes;
}

function judge(outcome: Outcome, expected: Expected | undefined): Verdict {
  if (outcome.kind === "skipped") return "skipped";
  if (outcome.kind === (expected?.kind ?? "return") && (!expected || meets(outcome.text, expected))) return "passed";
  if (outcome.kind === "error" || (outcome.kind === "unlinkable" && !expected)) return { problem: outcome.text };
  const found = outcome.kind === "return" ? outcome.text : describe(outcome.kind, outcome.text);
  if (!expected) return { problem: `expected success, got ${found}` };
  const wanted = expected.kind === "return" ? expected.value.text : describe(expected.kind, expected.message);
  return { problem: `expected ${wanted}, got ${found}` };
}

function meets(text: string, expected: Expected): boolean {
  if (expected.kind === "return") return isSpelledBy(expected.value, text);
  return expected.kind === "trap" ? isSameTrap(expected.message, text) : text.startsWith("cannot meet");
}

function describe(kind: "trap" | "unlinkable", message: string): string {
  return `the ${kind === "trap" ? "trap" : "link error"} "${message}"`;
}
