// One instance of the compiler component, and the JavaScript errors that its failures become.

import { Component, DISPOSE, type Interfaces } from "./bindings/index.js";
import type { Compilation } from "./component/interfaces/gyre-compiler-compiler.js";
import { engine } from "./engine.js";
import { type Failure, GyreError } from "./error.js";
import { explainFailedAllocation, outOfMemory } from "./out-of-memory.js";

/** Larger chunks cost fewer calls; smaller ones less memory on both sides of the boundary. */
export const CHUNK_BYTES: number = 1 << 20;

/** The compiler's code: a module for the engine, or what makes an instance of native code. */
export type CoreCode = WebAssembly.Module | ((imports: WebAssembly.Imports) => WebAssembly.Instance);

export function instantiateCore(module: WebAssembly.Module, imports?: WebAssembly.Imports): WebAssembly.Instance {
  try {
    return new engine.Instance(module, imports);
  } catch (error) {
    throw explainFailedAllocation(error);
  }
}

export class Core extends Component {
  readonly compiler: Interfaces["compiler"] = this.interfaces.compiler;
  readonly hosts: Interfaces["hosts"] = this.interfaces.hosts;
  readonly jit: Interfaces["jit"] = this.interfaces.jit;
  readonly scripts: Interfaces["scripts"] = this.interfaces.scripts;

  constructor(code: CoreCode) {
    super((imports) => (typeof code === "function" ? code(imports) : instantiateCore(code, imports)));
  }

  /** Makes calls into the component. Whatever goes wrong in them is thrown as a `GyreError`. */
  call<T>(calls: () => T): T {
    try {
      return calls();
    } catch (error) {
      if (error instanceof GyreError) throw error;
      // The bindings throw a `result`'s error as the plain record that it is.
      if (!(error instanceof Error)) throw new GyreError(error as Failure);
      this.hasTrapped = true;
      if ((this.coreExports.ranOutOfMemory as () => number)()) throw outOfMemory(error);
      const explained = explainFailedAllocation(error);
      if (explained instanceof GyreError) throw explained;
      const reason = this.abortReport() || error.message;
      const message = `the compiler stopped: ${reason}; please report this bug in Gyre`;
      throw new GyreError({ kind: "internal", message }, { cause: error });
    }
  }

  /** Frees a resource now rather than whenever JavaScript collects it. */
  drop(resource: Disposable): void {
    resource[DISPOSE]();
  }

  /** What a linked `compilation` or `runner` holds. */
  output(resource: { read(maxBytes: number): Uint8Array }): Generator<Uint8Array> {
    return this.chunks(() => resource.read(CHUNK_BYTES));
  }

  /** The same without copies: each chunk is valid until the next, or until any other call into the component. */
  borrowedOutput(compilation: Compilation): Generator<Uint8Array> {
    return this.chunks(() => this.borrow(() => compilation.read(CHUNK_BYTES)));
  }

  header(compilation: Compilation): Generator<Uint8Array> {
    return this.chunks(() => compilation.readHeader(CHUNK_BYTES));
  }

  importLibrary(compilation: Compilation): Generator<Uint8Array> {
    return this.chunks(() => compilation.readImportLibrary(CHUNK_BYTES));
  }

  private *chunks(read: () => Uint8Array): Generator<Uint8Array> {
    for (;;) {
      const chunk = this.call(read);
      if (chunk.length === 0) return;
      yield chunk;
    }
  }

  /** The failed assertion, which only the debug build records. */
  private abortReport(): string | undefined {
    const { abortReport, memory } = this.coreExports;
    if (typeof abortReport !== "function") return undefined;
    const start: number = abortReport();
    const bytes = new Uint8Array((memory as WebAssembly.Memory).buffer, start);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }
}
