// Links a component as a library: its fused module, a thunk from C for each of the glue's entries, and the functions on stores.

import { RuntimeFunction } from "../../../build/generated/runtime-functions";
import { PlacedModule, Role } from "../../link/code-layout";
import { ComponentDescription } from "../../link/descriptors/component-descriptor";
import { interfaceFunctions } from "../../link/formats/header/functions";
import { Image } from "../../link/image";
import { Linker } from "../../link/linker";
import { ProgramDescriptor } from "../../model/abi/program";
import { runtimeExtrasOf } from "../../model/code-model";
import { Options } from "../../model/options";
import { hasFailed } from "../../support/failure";
import { CompiledModule } from "../compiled-module";
import { ComponentLibrary } from "../component/library";
import { ModuleCompiler } from "../module-compiler";
import { runtimeLibrary } from "../runtime-library";
import { placeJitLayer } from "./jit-layer";
import { beginLibrary, linkWithSymbols, placeInterface } from "./library";

/** Null on failure. */
export function linkComponentLibrary(
  compiled: CompiledModule,
  options: Options,
  component: ComponentLibrary,
): Image | null {
  const extras = runtimeExtrasOf(options, compiled.module.hasSharedMemory, compiled.module.hasBytePages);
  const runtime = runtimeLibrary(compiled.model, extras);
  const linker = new Linker(options, runtime);
  linker.describesInterfaces = true;
  beginLibrary(linker, RuntimeFunction.buildComponent);
  const placed = linker.addModule(compiled.complete());
  const release = component.usesWasi ? RuntimeFunction.releaseComponentWithWasi : RuntimeFunction.releaseComponent;
  linker.component = new ComponentDescription(
    component.slots,
    component.usesWasi,
    linker.layout.placeRuntimeFunction(release),
  );
  linker.pathStyle = component.pathStyle;
  if (component.usesWasi)
    linker.linkRuntime(offsetof<ProgramDescriptor>("attachWasi"), RuntimeFunction.attachComponentGrants);

  const names = component.declarations.symbols.slice();
  const addresses = placeThunks(linker, compiled.compiler, placed, component);
  placeInterface(linker, runtime, interfaceFunctions(options, null), names, addresses);
  const debuggerHook = options.addsJitLayer ? placeJitLayer(linker, names, addresses) : 0;
  const image = linkWithSymbols(linker, names, addresses);
  if (image) image.debuggerHook = debuggerHook;
  return image;
}

/** Gives their addresses. Entries that share their code share their thunk. */
function placeThunks(
  linker: Linker,
  compiler: ModuleCompiler,
  placed: PlacedModule,
  component: ComponentLibrary,
): u32[] {
  const entries = component.declarations.entries;
  const thunks = new Map<i32, u32>();
  const addresses: u32[] = [];
  for (let i = 0; i < entries.length && !hasFailed(); i++) {
    const callee = component.module.exports[i].index;
    if (!thunks.has(callee)) {
      const thunk = compiler.compileComponentThunk(callee, entries[i].parameters);
      thunks.set(callee, linker.layout.placeThunk(thunk, Role.Export, i, placed));
    }
    addresses.push(thunks.get(callee));
  }
  return addresses;
}
