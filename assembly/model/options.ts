// Everything besides the input that decides what Gyre writes.

import { FailureKind, fail } from "../support/failure";
import { Check, Checks } from "./checks";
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
    readonly isReadOnly: bool,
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

/** A module whose exports meet the imports from `name`. */
export class Preload {
  constructor(
    readonly name: string,
    /** In the binary format. */
    readonly bytes: ArrayBuffer,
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
  /** The input may be a unit of trees, whose code no sandbox holds. */
  trustsTrees: bool = false;
  /** The export to call in place of `_start`, and its arguments as text. */
  entry: string | null = null;
  readonly entryArguments: string[] = [];
  readonly preloads: Preload[] = [];
  readonly osrRequests: OsrRequest[] = [];
  /** An executable's limits, or 0 for none. */
  timeoutMicroseconds: u64 = 0;
  mostMemoryBytes: u64 = 0;
  /** What a library's symbols start with, if not the default. */
  prefix: string | null = null;
  usesGuardRegions: bool = false;
  hasCompactMemories: bool = false;
  isInterruptible: bool = false;

  get isLibrary(): bool {
    return this.output !== OutputKind.Executable;
  }

  /** Fails if an option does not apply to the kind of output. */
  checkConsistency(): void {
    if (!this.isLibrary) {
      if (this.prefix === null && !this.usesGuardRegions && !this.hasCompactMemories && !this.isInterruptible) return;
      fail(
        FailureKind.Usage,
        "a prefix, guard regions, compact memories and interruption are options of libraries; emit obj or so",
      );
    } else if (this.usesGuardRegions && this.hasCompactMemories) {
      fail(FailureKind.Usage, "a compact memory has no guard regions; choose one of the two");
    } else if (this.directories.length > 0 || this.variables.length > 0 || this.inheritsEnvironment) {
      fail(
        FailureKind.Usage,
        "a library gets its directories and variables from its host, when an instance is created",
      );
    } else if (this.timeoutMicroseconds !== 0 || this.mostMemoryBytes !== 0) {
      fail(FailureKind.Usage, "a library gets its timeout and its limit on memory from its host, through the store");
    } else if (this.entry !== null) {
      fail(FailureKind.Usage, "a library has no entry; its host calls the exports");
    }
  }

  get checks(): Checks {
    if (!this.isLibrary) return 0;
    const bounds = this.usesGuardRegions ? 0 : Check.Bounds;
    const speculation = Check.Speculation | (this.hasCompactMemories ? Check.CompactMemories : 0);
    return Check.Polite | Check.Stack | bounds | speculation | (this.isInterruptible ? Check.Interruption : 0);
  }

  get optimizations(): Optimizations {
    return optimizationsAt(this.optimizationLevel) & ~this.disabled;
  }
}
