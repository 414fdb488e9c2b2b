// Everything besides the input that decides what Gyre writes.

import { Optimizations, optimizationsAt } from "./optimizations";

export const enum Architecture {
  X64,
  Arm64,
}

/** All but `Executable` hold a library's code. */
export const enum OutputKind {
  Executable,
  Object,
  SharedLibrary,
  Listing,
  /** The image alone, for a host that maps it. */
  Raw,
}

export class Directory {
  constructor(
    readonly hostPath: string,
    readonly guestPath: string,
  ) {}
}

export class Variable {
  constructor(
    readonly name: string,
    /** Null to read it from the environment at launch. */
    readonly value: string | null,
  ) {}
}

/** Asks for an export that goes on with a function from the header of one of its loops. */
export class OsrRequest {
  constructor(
    readonly name: string,
    /** From the name section, or an index in decimal. */
    readonly functionName: string,
    /** Counts the function's loops from 0. */
    readonly loop: u32,
  ) {}
}

export class Options {
  architecture: Architecture = Architecture.X64;
  output: OutputKind = OutputKind.Executable;
  optimizationLevel: i32 = 2;
  /** Those that are off although the level has them. */
  disabled: Optimizations = 0;
  /** Runs the graph verifier and the allocation checker on every function. Always on in the debug build. */
  verify: bool = !ASC_NO_ASSERT;
  readonly directories: Directory[] = [];
  readonly variables: Variable[] = [];
  inheritsEnvironment: bool = false;
  /** An imported function that cannot be met traps when called, rather than failing the build. */
  trapsUnknownImports: bool = false;
  /** The export to call in place of `_start`, and its arguments as text. */
  entry: string | null = null;
  readonly entryArguments: string[] = [];
  readonly osrRequests: OsrRequest[] = [];

  get optimizations(): Optimizations {
    return optimizationsAt(this.optimizationLevel) & ~this.disabled;
  }
}
