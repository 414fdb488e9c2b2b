// Makes a component the one closed module of an executable: it imports WASI, and `_start` runs it or invokes its exports.

import { RuntimeFunction } from "../../../build/generated/runtime-functions";
import { CanonFunctions } from "../../frontend/component/abi/canon-functions";
import { Code } from "../../frontend/component/abi/code";
import { writeCommand, writeInvocation } from "../../frontend/component/abi/entries";
import { Glue } from "../../frontend/component/abi/glue";
import { closeComponent } from "../../frontend/component/closing";
import { ComponentFile } from "../../frontend/component/component";
import { Instances } from "../../frontend/component/instantiate/items";
import { Budget } from "../../frontend/component/limits";
import { signatureOf } from "../../frontend/component/types/signature";
import { Module } from "../../frontend/wasm/module/module";
import { PathStyle } from "../../model/abi/grants";
import { Options } from "../../model/options";
import { hasFailed } from "../../support/failure";
import { COMMAND_ENTRY } from "../interface/command-interface";
import { checkDirectoryNames } from "../interface/path-style";
import { ClosedComponent, instantiate, pathStyleAmong } from "./closed-component";
import { ExportedFunctions } from "./exports";
import { WasiHost } from "./wasi-host";
import { readWaveCalls } from "./wave-syntax";
import { ArgumentWriter } from "./wave-values";

/** The component's modules have valid bodies. Null on failure. */
export function closeCommand(file: ComponentFile, runtime: Module, options: Options): ClosedComponent | null {
  const instances = new Instances();
  const host = new WasiHost(instances, runtime, options.trapsUnknownImports, file.budget);
  instantiate(file, instances, host, options);
  const pathStyle = options.guestDirectories.length > 0 ? pathStyleAmong(file.modules) : PathStyle.Blurred;
  if (host.opensFiles) checkDirectoryNames(pathStyle, options.guestDirectories);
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
  return module ? new ClosedComponent(module, host, pathStyle) : null;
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
