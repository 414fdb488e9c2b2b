// Links the two kinds of executable: a command, and the runner of a script.

import { RuntimeFunction } from "../../../build/generated/runtime-functions";
import { ExternalKind } from "../../frontend/wasm/module/module";
import { Role } from "../../link/code-layout";
import { writeExecutable } from "../../link/formats/output";
import { Linker } from "../../link/linker";
import { OutputFile } from "../../link/patchwork";
import { ProgramDescriptor } from "../../model/abi/program";
import { Stub } from "../../model/abi/symbol";
import { CodeModel, RuntimeExtra, runtimeExtrasOf } from "../../model/code-model";
import { Options } from "../../model/options";
import { RuntimePart } from "../../model/runtime-build";
import { hasFailed } from "../../support/failure";
import { CompiledModule } from "../compiled-module";
import { ClosedComponent } from "../component/closed-component";
import { COMMAND_ENTRY } from "../interface/command-interface";
import { resolveEntryCall } from "../interface/entry-call";
import { pathStyleOf } from "../interface/path-style";
import { runtimeLibrary } from "../runtime-library";
import { beginLibrary, placeEntries } from "./library";

/** An executable that runs a module which has passed `checkCommand`, or that of `component`. Null on failure. */
export function linkCommand(
  compiled: CompiledModule,
  options: Options,
  component: ClosedComponent | null,
): OutputFile | null {
  const extras =
    runtimeExtrasOf(options, compiled.module.hasSharedMemory, compiled.module.hasBytePages) | compiled.model.extras;
  const linker = new Linker(options, runtimeLibrary(compiled.model, extras));
  if (!component) linker.runtimePart = RuntimePart.Core;
  const placed = linker.addModule(compiled.complete());
  const call = options.entry !== null && !component && !hasFailed() ? resolveEntryCall(compiled.module, options) : null;
  if (hasFailed()) return null;
  const main = call
    ? linker.layout.placeThunk(
        compiled.compiler.compileMain(call),
        Role.Entry,
        compiled.module.functionTypes[call.callee],
        placed,
      )
    : placed.functionAddresses[compiled.module.findExport(COMMAND_ENTRY, ExternalKind.Function)];
  linker.programLinks.set(offsetof<ProgramDescriptor>("main"), main);
  const entry = placeStart(linker);
  if (options.timeoutMicroseconds !== 0)
    linker.linkRuntime(offsetof<ProgramDescriptor>("handleTimeout"), RuntimeFunction.handleTimeout);
  if (!options.lacksWall && options.platform.hasWall) linker.addWall();

  // The rest is over before the guest starts.
  linker.describesGrants = component ? component.usesWasi : compiled.module.imports.length > 0;
  if (linker.describesGrants) linker.linkRuntime(offsetof<ProgramDescriptor>("attachWasi"), RuntimeFunction.attachWasi);
  if (linker.describesGrants && options.guestDirectories.length > 0) {
    linker.linkRuntime(offsetof<ProgramDescriptor>("grantDirectories"), RuntimeFunction.grantDirectories);
    linker.pathStyle = component ? component.pathStyle : pathStyleOf(compiled.module);
  }
  if (options.timeoutMicroseconds !== 0)
    linker.linkRuntime(offsetof<ProgramDescriptor>("startTimer"), RuntimeFunction.startTimer);
  if (compiled.module.counters) linker.addProfile(compiled.module.counters!);
  return finish(linker, entry);
}

/** An executable that instantiates and calls the modules as its input tells it to. Null on failure. */
export function linkScript(modules: CompiledModule[], options: Options): OutputFile | null {
  const runtime = runtimeLibrary(CodeModel.of(options), RuntimeExtra.SharedMemory | RuntimeExtra.BytePages);
  const linker = new Linker(options, runtime, RuntimeFunction.startScript);
  linker.describesInterfaces = true;
  if (options.isLibrary) beginLibrary(linker);
  linker.linkRuntime(offsetof<ProgramDescriptor>("runScriptThread"), RuntimeFunction.runScriptThread);
  for (let i = 0; i < modules.length; i++)
    placeEntries(linker.layout, modules[i].compiler, linker.addModule(modules[i].complete()));
  return finish(linker, placeStart(linker));
}

/** Gives the address at which the process starts. */
function placeStart(linker: Linker): u32 {
  const entry = linker.layout.placeStub(Stub.Start);
  if (!linker.options.isLibrary)
    linker.linkRuntime(offsetof<ProgramDescriptor>("signalHandler"), RuntimeFunction.handleSignal);
  return entry;
}

function finish(linker: Linker, entry: u32): OutputFile | null {
  const image = linker.link();
  if (!image) return null;
  image.entry = entry;
  return writeExecutable(image);
}
