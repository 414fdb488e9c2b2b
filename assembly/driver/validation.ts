// Validates without compiling.

import { ComponentFile } from "../frontend/component/component";
import { Module } from "../frontend/wasm/module/module";
import { ModuleCode } from "../link/inputs";
import { CodeModel } from "../model/code-model";
import { Options } from "../model/options";
import { hasFailed } from "../support/failure";
import { ModuleCompiler } from "./module-compiler";
import { ModuleOperation, Operation, Stage } from "./operation";
import { runtimeModule } from "./runtime-library";
import { SourceDecoder } from "./units/source-decoder";

/** Decodes and validates any module or component, whatever it imports and exports. */
export class Validation extends Operation implements ModuleOperation {
  private readonly decoder: SourceDecoder = new SourceDecoder();

  feed(start: usize, size: i32): void {
    if (!this.admit("feed", Stage.Feeding)) return;
    this.decoder.feed(start, size);
    this.conclude();
  }

  finish(): void {
    if (!this.admit("finish", Stage.Feeding)) return;
    const module = this.decoder.finish();
    const component = this.decoder.component;
    this.module = component ? findInvalidModule(component) : module;
    if (module) validateBodies(module);
    this.stage = Stage.Finished;
    this.conclude();
  }
}

/** Validates the bodies of a component's modules, and gives the one that a failure lies in. */
export function findInvalidModule(component: ComponentFile): Module | null {
  for (let i = 0; i < component.modules.length; i++) {
    validateBodies(component.modules[i]);
    if (hasFailed()) return component.modules[i];
  }
  return null;
}

/** Those that `compiled` has a fragment for are valid, and may be gone. */
export function validateBodies(module: Module, compiled: ModuleCode | null = null): void {
  const options = new Options();
  const compiler = new ModuleCompiler(module, CodeModel.open(options), options, runtimeModule());
  for (let i = module.importedFunctionCount; i < module.functionCount && !hasFailed(); i++) {
    if (!compiled || !compiled.fragments[i]) compiler.validate(i);
  }
}
