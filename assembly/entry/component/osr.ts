// Describes an OSR entry in the WIT's terms.

import { OsrValue } from "../../../build/generated/wit-records";
import { Compilation } from "../../driver/compilation";

/**
 * The WIT's places are in the order of `EntryPlace`, and its types in that of `Type`, which starts with `None`.
 * @witImplements compilation.describe-osr-entry
 */
export function describeOsrEntry(compilation: Compilation, name: string): OsrValue[] {
  const entry = compilation.describeOsrEntry(name);
  const values: OsrValue[] = [];
  for (let i = 0; entry && i < entry.values.length; i++) {
    const value = entry.values[i];
    values.push({ place: value.place, index: value.index, type: value.type - 1, offset: value.offset });
  }
  return values;
}
