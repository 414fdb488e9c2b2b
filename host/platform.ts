/** All that differs between JavaScript hosts. The files named here are in the package's component/ directory. */
export interface Platform {
  /** The target when none is asked for, if the host knows its machine. */
  readonly defaultTarget?: string;
  /** Compiles gyre.core.wasm. */
  loadCompiler(): Promise<WebAssembly.Module>;
  /** Compiles wasm-tools.core.wasm. */
  loadTextParser(): Promise<WebAssembly.Module>;
}
