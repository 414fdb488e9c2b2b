// What `import "gyre/jit"` gives under Node and Deno: the JIT, and the builder of its trees.

export { GyreError } from "../error.js";
export { Trap } from "../native/trap.js";
export * from "../tree/index.js";
export type { Position } from "./backtrace.js";
export { Thrown, type Value } from "./cells.js";
export type { Code, Entry, EntryState, JitFunction } from "./code.js";
export type { Exit, Frame } from "./frames.js";
export { createJit, type Jit, type JitOptions } from "./jit.js";
