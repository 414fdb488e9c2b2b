// The custom section in which a producer says which way branches tend to go. A fault in it never fails the module.

import { Likelihood } from "../../../ir/graph/operator";
import { ByteReader } from "../../../support/byte-reader";
import { takeFailure } from "../../../support/failure";
import { Module } from "./module";

export const BRANCH_HINT_SECTION: string = "metadata.code.branch_hint";

/** No failure may be pending. */
export function readBranchHints(reader: ByteReader, module: Module): void {
  if (reader.atEnd) return;
  for (let functions = reader.unsigned32(); functions > 0 && !reader.atEnd; functions--) {
    const index = reader.unsigned32() - module.importedFunctionCount;
    if (index >= (module.bodies.sizes.length as u32)) reader.reject("a branch hint for a function with no body");
    else readHintsOfBody(reader, module, index);
  }
  if (takeFailure()) module.branchHints.clear();
}

function readHintsOfBody(reader: ByteReader, module: Module, index: i32): void {
  const bodyOffset = module.codeFileOffset + ((module.bodies.starts[index] - module.codeStart) as i32);
  for (let hints = reader.unsigned32(); hints > 0 && !reader.atEnd; hints--) {
    const offset = reader.unsigned32();
    const size = reader.unsigned32();
    const value = reader.byte();
    if (offset >= (module.bodies.sizes[index] as u32) || size !== 1 || value > 1)
      reader.reject("malformed branch hint");
    else module.branchHints.set(bodyOffset + offset, value === 1);
  }
}

/** @inline For the condition of the instruction at a file offset. */
export function likelihoodAt(module: Module, offset: i32): Likelihood {
  const hints = module.branchHints;
  if (hints.size === 0 || !hints.has(offset)) return Likelihood.Unknown;
  return hints.get(offset) ? Likelihood.Likely : Likelihood.Unlikely;
}
