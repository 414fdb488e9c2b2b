import type { Choices, Invocation } from "#samples";

/** A valid module with no imports, whose exported functions end and do the same in every engine. */
export interface Program {
  binary: Uint8Array;
  /** Without these, every exported function is called with random arguments. */
  invocations?: Invocation[];
  /** What the last global must be set to before each call, if the module counts its steps down there. */
  fuel?: number;
  /** By default V8, and wasmtime where that has no verdict. With `both`, wasmtime also checks a sample of V8's. */
  judges?: "wasmtime" | "both";
}

/** What other projects' generators take their decisions from. */
export function entropy(choices: Choices, size: number): Uint8Array {
  const words = new Uint32Array(size >> 2);
  for (let i = 0; i < words.length; i++) words[i] = choices.below(2 ** 32);
  return new Uint8Array(words.buffer);
}
