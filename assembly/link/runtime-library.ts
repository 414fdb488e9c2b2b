// The runtime as the linker sees it: a module whose functions are compiled when an executable first needs them, and
// kept for later ones.

import { RUNTIME_MODULE } from "../../build/generated/runtime-module";
import { Fragment } from "../backend/machine/fragment";
import { Target } from "../backend/machine/target";
import { ModuleCompiler } from "../driver/module-compiler";
import { ExternalKind, Global, Module, NO_INDEX } from "../frontend/wasm/module";
import { ModuleDecoder } from "../frontend/wasm/module-decoder";
import { CodeModel } from "../model/code-model";
import { COPIES_LOOPS, Optimization, Optimizations } from "../model/optimizations";
import { Options } from "../model/options";
import { FailureKind, fail, takeFailure } from "../support/failure";
import { CompiledModule } from "./compiled-module";
import { Digest } from "./digest";

/** Every output carries the runtime, whose loops are short or wait for the kernel. */
const TRADES_SIZE_FOR_SPEED: Optimizations = COPIES_LOOPS | (1 << Optimization.Alignment);

let decoded: Module | null = null;
const libraries = new Map<string, RuntimeLibrary>();

/** No failure may be pending. */
export function runtimeModule(): Module {
  if (!decoded) decoded = decodePrivileged(RUNTIME_MODULE);
  return decoded!;
}

/** One of Gyre's own modules, which may import intrinsics. */
export function decodePrivileged(bytes: StaticArray<u8>): Module {
  const decoder = new ModuleDecoder(true);
  decoder.feed(changetype<usize>(bytes), bytes.length);
  const module = decoder.finish()!;
  // It has no instance to keep one in. asc adds one unasked, as for a default argument that is no literal.
  assert(!module.globals.some((global: Global): bool => global.isMutable), "the runtime has a mutable global");
  return module;
}

/** The runtime that goes with code of the model. */
export function runtimeLibrary(served: CodeModel): RuntimeLibrary {
  const model = CodeModel.runtime(served.platform, served.isHosted);
  const key = model.key;
  if (!libraries.has(key)) libraries.set(key, new RuntimeLibrary(model, runtimeModule()));
  return libraries.get(key);
}

/** Libraries can share a store if they have the same. */
export function runtimeVersion(): u32 {
  return new Digest().add(changetype<usize>(RUNTIME_MODULE), RUNTIME_MODULE.length).value as u32;
}

export class RuntimeLibrary {
  private readonly compiled: CompiledModule;

  constructor(
    readonly model: CodeModel,
    readonly module: Module,
  ) {
    const options = new Options();
    options.disabled = TRADES_SIZE_FOR_SPEED;
    this.compiled = new CompiledModule(new ModuleCompiler(module, model, options, module));
  }

  get target(): Target {
    return this.compiled.compiler.target;
  }

  exportedFunction(name: string): i32 {
    const index = this.module.findExport(name, ExternalKind.Function);
    assert(index !== NO_INDEX);
    return index;
  }

  /** Shared by all compilations, and so not to be relocated. Null on failure. */
  fragment(index: i32): Fragment | null {
    const fragment = this.compiled.fragment(index);
    const failure = takeFailure();
    if (failure) fail(FailureKind.Internal, `in the runtime's ${this.functionName(index)}: ${failure.message}`);
    return fragment;
  }

  /** The name in the source, without its file's path. */
  functionName(index: i32): string {
    const path = String.UTF8.decodeUnsafe(this.module.names.starts[index], this.module.names.sizes[index]);
    const name = path.split("<")[0];
    return name.length > 0 ? name.slice(name.lastIndexOf("/") + 1) : `function_${index}`;
  }
}
