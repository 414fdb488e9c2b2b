/** The component's core modules, by the names under which the bindings ask for them. */
export type CoreModules = Record<"gyre.core.wasm" | "gyre.core2.wasm" | "gyre.core3.wasm", WebAssembly.Module>;

/** All that differs between JavaScript hosts. The files named here are in the package's component/ directory. */
export interface Platform {
  /** The target when none is asked for, if the host knows its machine. */
  readonly defaultTarget?: string;
  loadCompiler(): Promise<CoreModules>;
  /** Compiles wasm-tools.core.wasm. */
  loadTextParser(): Promise<WebAssembly.Module>;
}
