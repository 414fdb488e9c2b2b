// What `import "gyre"` gives under Node, and its types everywhere.
// Every function rejects bad input and options with a `GyreError`.

import type { OsrValue } from "../component/interfaces/gyre-compiler-compiler.js";
import type { CompiledLibrary, CompileOptions, LibraryOptions } from "../options.js";
import type { Source } from "../source.js";
import { library } from "./library.js";

export { type FailureKind, GyreError } from "../error.js";
export type { CompiledLibrary, CompileOptions, LibraryOptions, OsrValue, Source };

/** Compiles a WASI command to a static executable, or any module to what `options.emit` names. */
export function compile(source: Source, options?: CompileOptions): Promise<Uint8Array<ArrayBuffer>> {
  return library.compile(source, options);
}

/** Like `compile`, but yields the output in chunks. Any failure of the input comes before the first. */
export function compileStreaming(source: Source, options?: CompileOptions): AsyncGenerator<Uint8Array> {
  return library.compileStreaming(source, options);
}

/** What belongs in the buffer of one of `options.osrEntries`, when the module is compiled with these options. */
export function describeOsrEntry(source: Source, name: string, options: CompileOptions): Promise<OsrValue[]> {
  return library.describeOsrEntry(source, name, options);
}

/** Compiles any module to a shared library or an object, and gives its C header too. */
export function compileLibrary(source: Source, options?: LibraryOptions): Promise<CompiledLibrary> {
  return library.compileLibrary(source, options);
}

/** Resolves if the module is valid and needs no feature that Gyre refuses, whatever it imports and exports. */
export function check(source: Source): Promise<void> {
  return library.check(source);
}
