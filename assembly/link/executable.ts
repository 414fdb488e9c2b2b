// Links the two kinds of executable: a command, and the runner of a script.

import { CORE_DATA_BYTES } from "../../build/generated/runtime-module";
import { ExternalKind } from "../frontend/wasm/module";
import { ProgramDescriptor } from "../model/abi/program";
import { Stub } from "../model/abi/symbol";
import { Options } from "../model/options";
import { hasFailed } from "../support/failure";
import { COMMAND_ENTRY } from "./command-interface";
import { CompiledModule } from "./compiled-module";
import { resolveEntryCall } from "./entry-call";
import { FileType } from "./formats/elf/file";
import { writeLoadable } from "./formats/elf/loadable";
import { beginLibrary } from "./library";
import { Linker } from "./linker";
import { OutputFile } from "./patchwork";
import { pathStyleOf } from "./path-style";

/** An executable that runs a module which has passed `checkCommand`. Null on failure. */
export function linkCommand(compiled: CompiledModule, options: Options): OutputFile | null {
  const linker = new Linker(options);
  linker.runtimeDataBytes = CORE_DATA_BYTES;
  const placed = linker.addModule(compiled);
  const call = options.entry !== null && !hasFailed() ? resolveEntryCall(compiled.module, options) : null;
  if (hasFailed()) return null;
  const main = call
    ? linker.layout.placeMain(placed, call)
    : placed.functionAddresses[compiled.module.findExport(COMMAND_ENTRY, ExternalKind.Function)];
  linker.programLinks.set(offsetof<ProgramDescriptor>("main"), main);
  linker.describesGrants = compiled.module.imports.length > 0;
  if (linker.describesGrants) linker.linkRuntime(offsetof<ProgramDescriptor>("attachWasi"), "attachWasi");
  if (linker.describesGrants && options.directories.length > 0) {
    linker.linkRuntime(offsetof<ProgramDescriptor>("grantDirectories"), "grantDirectories");
    linker.pathStyle = pathStyleOf(compiled.module);
  }
  if (options.timeoutMicroseconds !== 0) {
    linker.linkRuntime(offsetof<ProgramDescriptor>("startTimer"), "startTimer");
    linker.linkRuntime(offsetof<ProgramDescriptor>("handleTimeout"), "handleTimeout");
  }
  return finish(linker);
}

/** An executable that instantiates and calls the modules as its input tells it to. Null on failure. */
export function linkScript(modules: CompiledModule[], options: Options): OutputFile | null {
  const linker = new Linker(options, "startScript");
  linker.describesInterfaces = true;
  if (options.isLibrary) beginLibrary(linker);
  for (let i = 0; i < modules.length; i++) linker.layout.placeEntries(linker.addModule(modules[i]));
  return finish(linker);
}

function finish(linker: Linker): OutputFile | null {
  const entry = linker.layout.placeStub(Stub.Start);
  if (!linker.options.isLibrary) linker.linkRuntime(offsetof<ProgramDescriptor>("signalHandler"), "handleSignal");
  const image = linker.link();
  if (!image) return null;
  image.entry = entry;
  return writeLoadable(image, FileType.Executable);
}
