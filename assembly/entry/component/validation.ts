// The entry points of the `validation` resource, and `check`.

import { Validation } from "../../driver/validation";
import { hasFailed } from "../../support/failure";
import { retain } from "./lifetimes";
import { Returned, returnOutcome } from "./results";

/** @witImport compiler#[resource-new]validation */
declare function newHandle(resource: usize): u32;

/** @witExport compiler#[constructor]validation */
export function createValidation(): u32 {
  return newHandle(retain(new Validation()));
}

/** @witExport compiler#[method]validation.feed */
export function feedValidation(self: Validation, chunk: usize, size: i32): Returned {
  self.feed(chunk, size);
  return returnOutcome();
}

/** @witExport compiler#[method]validation.finish */
export function finishValidation(self: Validation): Returned {
  self.finish();
  return returnOutcome(self.module);
}

/** @witExport compiler#[method]validation.check-features */
export function checkFeatures(self: Validation): Returned {
  self.checkFeatures();
  return returnOutcome(self.module);
}

/** @witExport compiler#check */
export function check(module: usize, size: i32): Returned {
  const validation = new Validation();
  validation.feed(module, size);
  return hasFailed() ? returnOutcome() : finishValidation(validation);
}
