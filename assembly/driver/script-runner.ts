// Builds the executable that runs a script's modules, whose protocol runtime/script/protocol.ts gives.

import { NO_INDEX } from "../frontend/wasm/module/module";
import { ModuleDecoder } from "../frontend/wasm/module/module-decoder";
import { CodeModel } from "../model/code-model";
import { Options } from "../model/options";
import { hasFailed } from "../support/failure";
import { CompiledModule } from "./compiled-module";
import { ModuleCompiler } from "./module-compiler";
import { Build, Stage } from "./operation";
import { linkScript } from "./outputs/executable";
import { runtimeModule } from "./runtime-library";

export class ScriptRunner extends Build {
  private readonly modules: CompiledModule[] = [];

  constructor(private readonly options: Options) {
    super();
  }

  /** Returns the module's index, or -1. A module that is refused leaves the runner as it was. */
  addModule(start: usize, size: i32, isUnlinked: bool): i32 {
    if (!this.admit("adding a module", Stage.Feeding)) return NO_INDEX;
    const decoder = new ModuleDecoder();
    decoder.feed(start, size);
    const module = decoder.finish();
    if (!module || hasFailed()) return NO_INDEX;
    const standsAlone = isUnlinked && module.imports.length === 0;
    const model = standsAlone ? CodeModel.of(this.options, module.hasObjects) : CodeModel.open(this.options);
    const compiled = new CompiledModule(new ModuleCompiler(module, model, this.options, runtimeModule()));
    compiled.compileRange(module.importedFunctionCount, module.functionCount - module.importedFunctionCount);
    return hasFailed() ? NO_INDEX : this.modules.push(compiled) - 1;
  }

  link(): i32 {
    return this.admit("link", Stage.Feeding) ? this.finishWith(linkScript(this.modules, this.options)) : 0;
  }
}
