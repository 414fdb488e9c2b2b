// The entry points of the `compilation` resource, and `compile`.

import { Inspection } from "../../inspect/inspection";
import { FailureKind, fail, hasFailed } from "../../support/failure";
import { MOST_LIST_BYTES } from "../../support/list-limit";
import { OptionsBuilder } from "../requests/options-builder";
import { liftCount, liftString } from "./arguments";
import { retain } from "./lifetimes";
import { Returned, returnList, returnNumber, returnOutcome, returnText, returnWritten } from "./results";

/** @witImport compiler#[resource-new]compilation */
declare function newHandle(resource: usize): u32;

/** @witExport compiler#[constructor]compilation */
export function createCompilation(options: OptionsBuilder): u32 {
  return newHandle(retain(new Inspection(options.use())));
}

/** @witExport compiler#[method]compilation.feed */
export function feedCompilation(self: Inspection, chunk: usize, size: i32): Returned {
  self.feed(chunk, size);
  return returnOutcome();
}

/** @witExport compiler#[method]compilation.analyze */
export function analyze(self: Inspection): Returned {
  return returnNumber(self.analyze(), self.module);
}

/** @witExport compiler#[method]compilation.lacks-directory */
export function lacksDirectory(self: Inspection): bool {
  return self.lacksDirectory;
}

/** @witExport compiler#[method]compilation.function-sizes */
export function functionSizes(self: Inspection): Returned {
  return returnList<u32>(self.functionSizes(), self.module);
}

/** @witExport compiler#[method]compilation.compile-functions */
export function compileFunctions(self: Inspection, first: u32, count: u32): Returned {
  self.compileFunctions(liftCount(first), liftCount(count));
  return returnOutcome(self.module);
}

/** @witExport compiler#[method]compilation.export-fragments */
export function exportFragments(self: Inspection, first: u32, count: u32): Returned {
  return returnWritten(self.exportFragments(liftCount(first), liftCount(count)), self.module);
}

/** @witExport compiler#[method]compilation.import-fragments */
export function importFragments(self: Inspection, fragments: usize, size: i32): Returned {
  self.importFragments(fragments, size);
  return returnOutcome(self.module);
}

/** @witExport compiler#[method]compilation.find-function */
export function findFunction(self: Inspection, name: usize, nameSize: usize): Returned {
  return returnNumber(self.findFunction(liftString(name, nameSize)), self.module);
}

/** @witExport compiler#[method]compilation.step */
export function step(self: Inspection, functionIndex: u32): Returned {
  return returnText(self.step(liftCount(functionIndex)), self.module);
}

/** @witExport compiler#[method]compilation.dump */
export function dump(self: Inspection): Returned {
  return returnText(self.dump(), self.module);
}

/** @witExport compiler#[method]compilation.link */
export function linkCompilation(self: Inspection): Returned {
  return returnNumber(self.link(), self.module);
}

/** @witExport compiler#[method]compilation.read */
export function readCompilation(self: Inspection, maxBytes: u32): Returned {
  return returnWritten(self.read(liftCount(maxBytes)), self.module);
}

/** @witExport compiler#[method]compilation.read-header */
export function readHeader(self: Inspection, maxBytes: u32): Returned {
  return returnWritten(self.readHeader(liftCount(maxBytes)));
}

/** @witExport compiler#compile */
export function compile(module: usize, size: i32, options: OptionsBuilder): Returned {
  const compilation = new Inspection(options.use());
  compilation.feed(module, size);
  if (!hasFailed()) compilation.analyze();
  const outputSize = hasFailed() ? 0 : compilation.link();
  if (outputSize > MOST_LIST_BYTES) {
    const advice = "read it in chunks from a compilation";
    fail(FailureKind.Limit, `the output has ${outputSize} bytes, and one call returns less than 256 MiB; ${advice}`);
  }
  return hasFailed() ? returnOutcome(compilation.module) : readCompilation(compilation, outputSize);
}
