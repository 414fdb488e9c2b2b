import type { Source } from "./source.js";

/** What an executable may reach is fixed here, and is nothing by default. */
export interface CompileOptions {
  /** `x86_64-linux` or `aarch64-linux`. The default is the host's architecture where it is known, or else the first. */
  target?: string;
  /** An executable, the default; or a library as an object, a shared library or a listing. */
  emit?: "exe" | "obj" | "so" | "asm";
  /** 0, 1 or 2, the default. */
  optimizationLevel?: number;
  /** Names of optimizations to switch off, such as `inlining`. */
  disable?: readonly string[];
  /** A relative `host` path is resolved at launch. The guest knows it as `guest`, by default the same path. */
  directories?: readonly { host: string; guest?: string; readOnly?: boolean }[];
  /** A variable whose value is null is read at launch. */
  env?: Readonly<Record<string, string | null>>;
  /** Passes on the whole environment that the executable is launched with. */
  inheritEnv?: boolean;
  /** Ends an executable with a trap once it has run so long. */
  timeoutMilliseconds?: number;
  /** What an executable's memories, tables and exceptions may take in all. */
  maxMemoryBytes?: number;
  /** What a library's symbols start with. The default is `guest`. */
  prefix?: string;
  /** Makes a library catch accesses out of bounds with guard regions and a signal handler, rather than with checks. */
  guardRegions?: boolean;
  /** Makes a library's memories reserve only what they may grow to. Its code then confines speculation, and is slower. */
  compactMemories?: boolean;
  /** Lets a library's host interrupt it. */
  interruptible?: boolean;
  /** With `trap`, an imported function that cannot be met traps when called. The default fails the build. */
  unknownImports?: "error" | "trap";
  /** Lets the input be a unit of trees, whose code no sandbox holds. */
  trustTrees?: boolean;
  /** Modules to link in, whose exports meet the imports from their names. Pairs keep their order whatever the names. */
  preload?: Readonly<Record<string, Source>> | Iterable<readonly [name: string, source: Source]>;
  /** An export to call in place of `_start`, with decimal arguments. The executable prints its results. */
  invoke?: { name: string; args?: readonly string[] };
  /** More exports for a library. Each runs the rest of a function from its `loop`th loop, counted from 0. */
  osrEntries?: readonly { name: string; function: string | number; loop: number }[];
  /** Runs the graph verifier and the allocation checker on every function. */
  verify?: boolean;
}

export interface LibraryOptions extends CompileOptions {
  /** The default is `so`. */
  emit?: "obj" | "so";
}

export interface CompiledLibrary {
  /** The object or the shared library. */
  code: Uint8Array<ArrayBuffer>;
  /** Its interface, in C. */
  header: string;
}
