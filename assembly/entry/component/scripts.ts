// The entry points of the `runner` resource.

import { ScriptRunner } from "../../driver/script-runner";
import { OptionsBuilder } from "../requests/options-builder";
import { liftCount } from "./arguments";
import { retain } from "./lifetimes";
import { Returned, returnNumber, returnWritten } from "./results";

/** @witImport scripts#[resource-new]runner */
declare function newHandle(resource: usize): u32;

/** @witExport scripts#[constructor]runner */
export function createRunner(options: OptionsBuilder): u32 {
  return newHandle(retain(new ScriptRunner(options.use())));
}

/** @witExport scripts#[method]runner.add-module */
export function addModule(self: ScriptRunner, module: usize, size: i32, isUnlinked: bool): Returned {
  return returnNumber(self.addModule(module, size, isUnlinked));
}

/** @witExport scripts#[method]runner.link */
export function linkRunner(self: ScriptRunner): Returned {
  return returnNumber(self.link());
}

/** @witExport scripts#[method]runner.read */
export function readRunner(self: ScriptRunner, maxBytes: u32): Returned {
  return returnWritten(self.read(liftCount(maxBytes)));
}
