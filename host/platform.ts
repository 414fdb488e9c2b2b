/** All that differs between JavaScript hosts. The files named here are in the package's component/ directory. */
export interface Platform {
  /** The target when none is asked for. */
  readonly defaultTarget: string;
  /** Readies the component's core modules, and returns a way to get each by its file name. */
  loadCompiler(): Promise<(fileName: string) => WebAssembly.Module>;
  /** Compiles wasm-tools.core.wasm. */
  loadTextParser(): Promise<WebAssembly.Module>;
}
