// Calls into the component, watched for what no input may cause: a trap, a hang, or harm to the next call.

import type { Compilation, Options } from "../../host/component/interfaces/gyre-compiler-compiler.js";
import type { Core } from "../../host/core.js";
import { type FailureKind, GyreError } from "../../host/error.js";
import { library } from "../../host/node/library.js";
import type { CompileOptions } from "../../host/options.js";
import { endsWithin } from "../watchdog.js";

export interface Answer {
  kind: FailureKind | "accepted";
  message: string;
}

export interface Finding {
  kind: string;
  problem?: string;
}

export interface Variant {
  target: string;
  level: number;
  /** An executable is a component's, which is only instantiated. */
  emit: "obj" | "so" | "exe";
  links: boolean;
}

const SECONDS_PER_INPUT = 20;
const HEALTHY_MODULE = `(module (memory 1)
  (func (export "_start") (local i32) (loop (br_if 0 (local.tee 0 (i32.load (local.get 0)))))))`;

/** A trap and a failed verifier come back as `internal`. */
function attempt(call: (core: Core) => void): Answer {
  const core = library.loadedCore();
  // Most inputs end in an error, whose stack would cost more than they do.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    core.call(() => call(core));
    return { kind: "accepted", message: "" };
  } catch (error) {
    if (error instanceof GyreError && error.kind !== "out-of-memory" && !/\p{Cc}/u.test(error.message))
      return { kind: error.kind, message: error.message };
    core.hasTrapped = true;
    return { kind: "internal", message: JSON.stringify(`${error}`) };
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Examines each input, under one watchdog for as many as end in time. */
export function examineAll<T>(inputs: T[], examine: (input: T, index: number) => Finding): Finding[] {
  const findings: Finding[] = [];
  while (findings.length < inputs.length) {
    const first = findings.length;
    const hasEnded = endsWithin(SECONDS_PER_INPUT, () => {
      for (let i = first; i < inputs.length; i++) findings.push(examine(inputs[i] as T, i));
    });
    if (hasEnded) break;
    library.loadedCore().hasTrapped = true;
    if (findings.length === first) findings.push({ kind: "internal", problem: `no end in ${SECONDS_PER_INPUT} s` });
  }
  return findings;
}

export function check(input: Uint8Array): Answer {
  return attempt((core) => core.compiler.check(input));
}

function drive(core: Core, compilation: Compilation, input: Uint8Array, links: boolean): void {
  try {
    core.call(() => {
      // In two chunks, so that the cut falls in every kind of place.
      compilation.feed(input.subarray(0, input.length >> 1));
      compilation.feed(input.subarray(input.length >> 1));
      compilation.compileFunctions(0, compilation.analyze());
      if (links) compilation.link();
    });
  } finally {
    core.drop(compilation);
  }
}

export function compile(input: Uint8Array, options: CompileOptions): Answer {
  return attempt((core) => {
    const compilation = library.withOptions(core, options, (resource) => new core.compiler.Compilation(resource));
    drive(core, compilation, input, true);
  });
}

const keptOptions = new WeakMap<Core, Map<string, Options>>();

/** Making and dropping options costs as much as a small input does, so these are kept. Linking costs more than all. */
export function compileAs(input: Uint8Array, { target, level, emit, links }: Variant): Answer {
  return attempt((core) => {
    const kept = keptOptions.get(core) ?? new Map<string, Options>();
    const key = `${target} ${level} ${emit}`;
    let options = kept.get(key);
    if (!options) {
      options = new core.compiler.Options();
      options.setTarget(target);
      options.setTrustTrees(true);
      options.setOptimizationLevel(level);
      options.setEmit(emit);
      if (emit === "exe") options.setEntry("");
      options.setTrapUnknownImports(emit === "exe");
      keptOptions.set(core, kept.set(key, options));
    }
    drive(core, new core.compiler.Compilation(options), input, links);
  });
}

export async function healthyModule(): Promise<Uint8Array> {
  return (await library.textParser()).parse(HEALTHY_MODULE);
}

let firstOutput: Uint8Array | undefined;

/** Whether the instance compiles a good module to the same bytes as when this was first asked. */
export async function stillServes(): Promise<boolean> {
  const output = await library.compile(await healthyModule()).catch(() => undefined);
  firstOutput ??= output;
  return output !== undefined && Buffer.compare(output, firstOutput as Uint8Array) === 0;
}
