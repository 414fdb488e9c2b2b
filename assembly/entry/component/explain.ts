// The entry points that show a compilation's functions, and what the compiler does with one.

import { Inspection } from "../../inspect/inspection";
import { liftCount } from "./arguments";
import { encode, Returned, returnList } from "./results";

/** @witExport compiler#[method]compilation.function-names */
export function functionNames(self: Inspection): Returned {
  const names = self.functionNames();
  const strings = new Uint32Array(2 * names.length);
  for (let i = 0; i < names.length; i++) {
    const bytes = encode(names[i]);
    strings[2 * i] = changetype<u32>(bytes);
    strings[2 * i + 1] = bytes.byteLength;
  }
  return returnList<u64>(strings.buffer, self.module);
}

/** @witExport compiler#[method]compilation.describe-source */
export function describeSource(self: Inspection, functionIndex: u32): Returned {
  return returnList<u8>(self.describeSource(liftCount(functionIndex)), self.module);
}

/** @witExport compiler#[method]compilation.explain */
export function explain(self: Inspection, functionIndex: u32): Returned {
  return returnList<u8>(self.explain(liftCount(functionIndex)), self.module);
}
