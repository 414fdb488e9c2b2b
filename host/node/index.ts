// What `import "gyre"` gives under Node, and its types everywhere.
// Every function rejects bad input and options with a `GyreError`.

import type { CompileOptions } from "../options.js";
import type { Source } from "../source.js";
import { library } from "./library.js";

export { type FailureKind, GyreError } from "../error.js";
export type { CompileOptions, Source };

/** Compiles a WASI command to a static Linux executable. */
export function compile(source: Source, options?: CompileOptions): Promise<Uint8Array<ArrayBuffer>> {
  return library.compile(source, options);
}

/** Like `compile`, but yields the executable in chunks. Any failure of the input comes before the first. */
export function compileStreaming(source: Source, options?: CompileOptions): AsyncGenerator<Uint8Array> {
  return library.compileStreaming(source, options);
}

/** Resolves if the module is valid and needs no feature that Gyre refuses, whatever it imports and exports. */
export function check(source: Source): Promise<void> {
  return library.check(source);
}
