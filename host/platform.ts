import type { CoreCode } from "./core.js";

/** All that differs between JavaScript hosts. The files named here are in the package's component/ directory. */
export interface Platform {
  /** The target when none is asked for, if the host knows its machine. */
  readonly defaultTarget?: string;
  /** Compiles gyre.core.wasm, or loads what has been made of it. */
  loadCompiler(): Promise<CoreCode>;
  /** Compiles wasm-tools.core.wasm. */
  loadTextParser(): Promise<WebAssembly.Module>;
}
