// Makes a component the one closed module of an executable: it imports WASI, and `_start` runs it or invokes its exports.

import { RuntimeFunction } from "../../../build/generated/runtime-functions";
import { CanonFunctions } from "../../frontend/component/abi/canon-functions";
import { Code } from "../../frontend/component/abi/code";
import { writeCommand, writeInvocation } from "../../frontend/component/abi/entries";
import { Glue } from "../../frontend/component/abi/glue";
import { closeComponent } from "../../frontend/component/closing";
import { ComponentFile } from "../../frontend/component/component";
import { Instantiator } from "../../frontend/component/instantiate/instantiator";
import { Instances } from "../../frontend/component/instantiate/items";
import { Budget } from "../../frontend/component/limits";
import { signatureOf } from "../../frontend/component/types/signature";
import { Module } from "../../frontend/wasm/module/module";
import { PathStyle } from "../../model/abi/grants";
import { Options } from "../../model/options";
import { FailureKind, fail, hasFailed } from "../../support/failure";
import { COMMAND_ENTRY } from "../interface/command-interface";
import { checkDirectoryNames, pathStyleOf } from "../interface/path-style";
import { ExportedFunctions } from "./exports";
import { WasiHost } from "./wasi-host";
import { readWaveCalls } from "./wave-syntax";
import { ArgumentWriter } from "./wave-values";

export class ComponentCommand {
  constructor(
    readonly module: Module,
    readonly usesWasi: bool,
    readonly opensFiles: bool,
    readonly pathStyle: PathStyle,
  ) {}
}

/** The component's modules have valid bodies. Null on failure. */
export function closeCommand(file: ComponentFile, runtime: Module, options: Options): ComponentCommand | null {
  if (options.isLibrary)
    fail(FailureKind.Unsupported, "Gyre makes a component into an executable, and not yet into a library");
  if (options.preloads.length > 0)
    fail(FailureKind.Unlinkable, "a component imports no modules by name; leave out --preload");
  if (options.osrRequests.length > 0) fail(FailureKind.Unlinkable, "only a library can have OSR entries");
  const instances = new Instances();
  const host = new WasiHost(instances, runtime, options.trapsUnknownImports, file.budget);
  if (!hasFailed()) new Instantiator(file, instances).run(host);
  for (let i = 0; i < instances.modules.length; i++) instances.modules[i].definition.module.checkBuildable();
  const pathStyle = options.directories.length > 0 ? pathStyleAmong(file.modules) : PathStyle.Blurred;
  if (host.opensFiles) checkDirectoryNames(pathStyle, options.directories);
  if (hasFailed()) return null;

  const glue = new Glue(instances, runtime, new CanonFunctions(), file.budget);
  const entry = glue.module.define(signatureOf([], []), COMMAND_ENTRY);
  const code = entry.code;
  const exports = new ExportedFunctions(file.root, instances.exports, file.budget);
  glue.module.addExport(COMMAND_ENTRY, entry);
  // WASI flushes what a stream still holds before it ends the process.
  if (host.usesWasi) glue.pushInstance(code);
  if (options.entry !== null) {
    writeInvocations(glue, code, options.entry!, exports, file.budget);
  } else {
    const run = exports.findRun();
    if (run) writeCommand(glue, code, run);
  }
  glue.callRuntime(code, host.usesWasi ? RuntimeFunction.wasi2_exit : RuntimeFunction.componentExit);
  const module = !hasFailed() ? closeComponent(glue) : null;
  return module ? new ComponentCommand(module, host.usesWasi, host.opensFiles, pathStyle) : null;
}

/** That of wasi-libc, unless a module behind the adapter from preview 1 has another. */
function pathStyleAmong(modules: Module[]): PathStyle {
  for (let i = 0; i < modules.length; i++) {
    const style = pathStyleOf(modules[i]);
    if (style === PathStyle.Exact || style === PathStyle.Absolute) return style;
  }
  return PathStyle.Blurred;
}

/** Leaves the exit status on the stack. */
function writeInvocations(glue: Glue, code: Code, text: string, exports: ExportedFunctions, budget: Budget): void {
  const calls = readWaveCalls(text);
  for (let i = 0; i < calls.length && !hasFailed(); i++) {
    const callee = exports.find(calls[i].text);
    if (callee) writeInvocation(glue, code, new ArgumentWriter(calls[i], callee, budget).write());
  }
  code.int(0);
}
