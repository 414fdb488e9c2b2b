// The entry points of the `compilation` resource, and `compile`.

import { Compilation } from "../compilation";
import { OptionsBuilder } from "../requests/options-builder";
import { FailureKind, fail, hasFailed } from "../support/failure";
import { MOST_LIST_BYTES } from "../support/list-limit";
import { liftCount, liftString } from "./arguments";
import { retain } from "./lifetimes";
import { Returned, returnList, returnNumber, returnOutcome, returnText, returnWritten } from "./results";

/** @witImport compiler#[resource-new]compilation */
declare function newHandle(resource: usize): u32;

/** @witExport compiler#[constructor]compilation */
export function createCompilation(options: OptionsBuilder): u32 {
  return newHandle(retain(new Compilation(options.use())));
}

/** @witExport compiler#[method]compilation.feed */
export function feedCompilation(self: Compilation, chunk: usize, size: i32): Returned {
  self.feed(chunk, size);
  return returnOutcome();
}

/** @witExport compiler#[method]compilation.analyze */
export function analyze(self: Compilation): Returned {
  return returnNumber(self.analyze(), self.module);
}

/** @witExport compiler#[method]compilation.lacks-directory */
export function lacksDirectory(self: Compilation): bool {
  return self.lacksDirectory;
}

/** @witExport compiler#[method]compilation.function-sizes */
export function functionSizes(self: Compilation): Returned {
  return returnList<u32>(self.functionSizes(), self.module);
}

/** @witExport compiler#[method]compilation.compile-functions */
export function compileFunctions(self: Compilation, first: u32, count: u32): Returned {
  self.compileFunctions(liftCount(first), liftCount(count));
  return returnOutcome(self.module);
}

/** @witExport compiler#[method]compilation.export-fragments */
export function exportFragments(self: Compilation, first: u32, count: u32): Returned {
  return returnWritten(self.exportFragments(liftCount(first), liftCount(count)), self.module);
}

/** @witExport compiler#[method]compilation.import-fragments */
export function importFragments(self: Compilation, fragments: usize, size: i32): Returned {
  self.importFragments(fragments, size);
  return returnOutcome(self.module);
}

/** @witExport compiler#[method]compilation.find-function */
export function findFunction(self: Compilation, name: usize, nameSize: usize): Returned {
  return returnNumber(self.findFunction(liftString(name, nameSize)), self.module);
}

/** @witExport compiler#[method]compilation.step */
export function step(self: Compilation, functionIndex: u32): Returned {
  return returnText(self.step(liftCount(functionIndex)), self.module);
}

/** @witExport compiler#[method]compilation.dump */
export function dump(self: Compilation): Returned {
  return returnText(self.dump(), self.module);
}

/** @witExport compiler#[method]compilation.link */
export function linkCompilation(self: Compilation): Returned {
  return returnNumber(self.link(), self.module);
}

/** @witExport compiler#[method]compilation.read */
export function readCompilation(self: Compilation, maxBytes: u32): Returned {
  return returnWritten(self.read(liftCount(maxBytes)), self.module);
}

/** @witExport compiler#[method]compilation.read-header */
export function readHeader(self: Compilation, maxBytes: u32): Returned {
  return returnWritten(self.readHeader(liftCount(maxBytes)));
}

/** @witExport compiler#compile */
export function compile(module: usize, size: i32, options: OptionsBuilder): Returned {
  const compilation = new Compilation(options.use());
  compilation.feed(module, size);
  if (!hasFailed()) compilation.analyze();
  const outputSize = hasFailed() ? 0 : compilation.link();
  if (outputSize > MOST_LIST_BYTES) {
    const advice = "read it in chunks from a compilation";
    fail(FailureKind.Limit, `the output has ${outputSize} bytes, and one call returns less than 256 MiB; ${advice}`);
  }
  return hasFailed() ? returnOutcome(compilation.module) : readCompilation(compilation, outputSize);
}
