// `CompileOptions` follows from the table in assembly/entry/command-line/flags.ts.

import type { CompileOptions } from "./compile-options.js";

export type { CompileOptions };

export interface LibraryOptions extends CompileOptions {
  /** The default is `so`. */
  emit?: "obj" | "so";
}

export interface CompiledLibrary {
  /** The object or the shared library. */
  code: Uint8Array<ArrayBuffer>;
  /** Its interface, in C. */
  header: string;
  /** Only for a DLL: what a program links with to call it. */
  importLibrary?: Uint8Array<ArrayBuffer>;
}
