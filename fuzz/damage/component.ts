// Calls into the component, watched for what no input may cause: a trap, a hang, or harm to the next call.

import { createContext, Script } from "node:vm";
import type { Core } from "../../host/core.js";
import { type FailureKind, GyreError } from "../../host/error.js";
import { library } from "../../host/node/library.js";
import type { CompileOptions } from "../../host/options.js";

export interface Answer {
  kind: FailureKind | "accepted";
  message: string;
}

const SECONDS_PER_CALL = 20;
const HEALTHY_MODULE = `(module (memory 1)
  (func (export "_start") (local i32) (loop (br_if 0 (local.tee 0 (i32.load (local.get 0)))))))`;

/** A script's timeout is the only thing that stops wasm on its own thread. */
const watched = { script: new Script("call()"), context: createContext() };

/** A trap, a hang and a failed verifier all come back as `internal`. */
export function attempt(call: (core: Core) => void): Answer {
  const core = library.loadedCore();
  watched.context.call = (): void => core.call(() => call(core));
  try {
    watched.script.runInContext(watched.context, { timeout: 1000 * SECONDS_PER_CALL, displayErrors: false });
    return { kind: "accepted", message: "" };
  } catch (error) {
    if (error instanceof GyreError && !/\p{Cc}/u.test(error.message))
      return { kind: error.kind, message: error.message };
    core.hasTrapped = true;
    return { kind: "internal", message: JSON.stringify(`${error}`) };
  }
}

export function check(input: Uint8Array): Answer {
  return attempt((core) => core.compiler.check(input));
}

/** Linking costs more than all the rest, and so is asked for. */
export function compile(input: Uint8Array, options: CompileOptions, links: boolean): Answer {
  return attempt((core) => {
    const compilation = library.withOptions(core, options, (resource) => new core.compiler.Compilation(resource));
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
