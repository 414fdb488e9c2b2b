// Finds all that keeps a valid input from becoming an executable. It makes the checks that a build does, and goes on
// behind each failure.

import { closeCommand } from "../../driver/component/command";
import { checkEntry, checkImports } from "../../driver/interface/command-interface";
import { closeProgram } from "../../driver/program";
import { runtimeModule } from "../../driver/runtime-library";
import { ComponentFile } from "../../frontend/component/component";
import { Module } from "../../frontend/wasm/module/module";
import { Options } from "../../model/options";
import { takeFailure } from "../../support/failure";

export class Obstacles {
  readonly messages: Set<string> = new Set<string>();

  /** Takes the pending failure, and returns whether there was one. */
  note(): bool {
    const failure = takeFailure();
    if (failure) this.messages.add(failure.message);
    return failure !== null;
  }

  findInModule(module: Module): void {
    const program = closeProgram(module, new Options());
    this.note();
    checkImports(program ? program : module, runtimeModule(), new Options());
    this.note();
    checkEntry(module);
    this.note();
  }

  findInComponent(file: ComponentFile): void {
    const options = new Options();
    closeCommand(file, runtimeModule(), options);
    if (!this.note()) return;
    // The exports are looked at only once the imports are met.
    options.trapsUnknownImports = true;
    closeCommand(file, runtimeModule(), options);
    this.note();
  }
}
