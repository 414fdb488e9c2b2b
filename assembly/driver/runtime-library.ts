// The runtime as the linker sees it: a module whose functions are compiled when an executable first needs them, and
// kept for later ones.

import { RUNTIME_BUILDS } from "../../build/generated/runtime-module";
import { Fragment } from "../backend/machine/fragment";
import { ExternalKind, Global, Module, NO_INDEX } from "../frontend/wasm/module/module";
import { ModuleDecoder } from "../frontend/wasm/module/module-decoder";
import { RuntimeCode } from "../link/inputs";
import { CodeModel, RuntimeExtra } from "../model/code-model";
import { COPIES_LOOPS, Optimization, Optimizations } from "../model/optimizations";
import { Options } from "../model/options";
import { System } from "../model/platform";
import { applyDelta } from "../support/delta";
import { FailureKind, fail, takeFailure } from "../support/failure";
import { CompiledModule } from "./compiled-module";
import { ModuleCompiler } from "./module-compiler";

/** Every output carries the runtime, whose loops are short or wait for the system. */
const TRADES_SIZE_FOR_SPEED: Optimizations = COPIES_LOOPS | (1 << Optimization.Alignment);

const decoded = new Map<System, Module>();
const libraries = new Map<string, RuntimeLibrary>();

/**
 * The first system's runtime. Its exports stand for those of every system's, which have the same types, and a
 * `RuntimeFunction` is an index in it. No failure may be pending.
 */
export function runtimeModule(): Module {
  return runtimeOf(0);
}

function runtimeOf(system: System): Module {
  if (!decoded.has(system)) {
    const first = RUNTIME_BUILDS[0].stored;
    decoded.set(system, decodePrivileged(system === 0 ? first : applyDelta(first, RUNTIME_BUILDS[system].stored)));
  }
  return decoded.get(system);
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
export function runtimeLibrary(served: CodeModel, extras: RuntimeExtra = RuntimeExtra.None): RuntimeLibrary {
  const model = CodeModel.runtime(served.platform, served.isHosted, extras);
  const key = model.key;
  if (!libraries.has(key))
    libraries.set(key, RuntimeLibrary.of(model, runtimeOf(model.platform.system), runtimeModule()));
  return libraries.get(key);
}

export class RuntimeLibrary extends RuntimeCode {
  private readonly ownIndices: Map<i32, i32> = new Map<i32, i32>();

  private constructor(
    private readonly compiled: CompiledModule,
    /** The module by whose indices others name the exports. */
    readonly namer: Module,
  ) {
    super(compiled.module, compiled.model, compiled.compiler.target);
    for (let i = 0; namer !== this.module && i < namer.exports.length; i++) {
      const entry = namer.exports[i];
      if (entry.kind === ExternalKind.Function)
        this.ownIndices.set(entry.index, this.module.findExport(entry.name, entry.kind));
    }
  }

  static of(model: CodeModel, module: Module, namer: Module): RuntimeLibrary {
    const options = new Options();
    options.disabled = TRADES_SIZE_FOR_SPEED;
    return new RuntimeLibrary(new CompiledModule(new ModuleCompiler(module, model, options, module)), namer);
  }

  /** For a function whose name is public, as those of the C interface are. */
  exportedFunction(name: string): i32 {
    const index = this.namer.findExport(name, ExternalKind.Function);
    assert(index !== NO_INDEX);
    return index;
  }

  indexOf(callee: i32): i32 {
    return this.namer === this.module ? callee : this.ownIndices.get(callee);
  }

  adapter(index: i32): Fragment | null {
    return this.compiled.compiler.compileAdapter(index);
  }

  fragment(index: i32): Fragment | null {
    const fragment = this.compiled.fragment(index);
    if (!this.systemCalls.has(index)) this.systemCalls.set(index, this.compiled.compiler.takeSystemCalls());
    const failure = takeFailure();
    if (failure) fail(FailureKind.Internal, `in the runtime's ${this.functionName(index)}: ${failure.message}`);
    return fragment;
  }
}
