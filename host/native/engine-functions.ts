// Finds the type of a function that one of the engine's own instances exports. The engine will not say, but it refuses
// to link a function under a wrong type.

import { engine } from "../engine.js";
import type { Signature } from "./c-interface.js";
import type { Code } from "./code.js";
import { relayModule } from "./relay-module.js";
import { keyOf } from "./signatures.js";
import type { GuestFunction } from "./store-state.js";
import { isCallable } from "./types.js";

const probes = new Map<string, WebAssembly.Module>();

export function hasSignature(target: GuestFunction, signature: Signature): boolean {
  if (target.length !== signature.parameters.length) return false;
  try {
    const probe = probes.get(keyOf(signature)) ?? new engine.Module(relayModule(signature));
    probes.set(keyOf(signature), probe);
    new engine.Instance(probe, { "": { "": target } });
    return true;
  } catch (error) {
    // An older engine does not know every type.
    if (error instanceof engine.LinkError || error instanceof engine.CompileError) return false;
    throw error;
  }
}

/** Only the types that the modules have can matter to them, and those are few. */
export function findSignature(target: GuestFunction, codes: Iterable<Code>): Signature | undefined {
  return [...codes]
    .flatMap((code) => code.signatures())
    .find((signature) => !signature.isNarrow && isCallable(signature) && hasSignature(target, signature));
}
