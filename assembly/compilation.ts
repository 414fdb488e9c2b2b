// The library's operations, as the component's entry points call them. A call that fails leaves its reason in
// support/failure.ts and returns 0 or an empty buffer. Input bytes need only last for the call.

import { Options } from "./options";

/** Turns one module into an executable: `feed`, `analyze`, any of the calls on functions, `link`, `read`. */
export declare class Compilation {
  constructor(options: Options);
  feed(start: usize, size: i32): void;
  /** Ends the input, and returns the number of functions, imports included. */
  analyze(): i32;
  compileFunctions(first: i32, count: i32): void;
  exportFragments(first: i32, count: i32): ArrayBuffer;
  importFragments(start: usize, size: i32): void;
  /** Returns the output's size. */
  link(): i32;
  /** The next bytes of the output; empty at its end. */
  read(maxBytes: i32): ArrayBuffer;
}

/** Decodes and validates any module, whatever it imports and exports. */
export declare class Validation {
  constructor();
  feed(start: usize, size: i32): void;
  finish(): void;
}

/** Builds the executable that runs a script's modules: see runtime/script.ts. */
export declare class ScriptRunner {
  constructor(options: Options);
  /** Returns the module's index, or -1. A module that is refused leaves the runner as it was. */
  addModule(start: usize, size: i32): i32;
  link(): i32;
  read(maxBytes: i32): ArrayBuffer;
}
