// The entry points that ask for a module's OSR entries and describe them.

import { Compilation } from "../../driver/compilation";
import { EntryValue } from "../../ir/builder/osr";
import { Vector } from "../../support/vector";
import { OptionsBuilder } from "../requests/options-builder";
import { liftString } from "./arguments";
import { Returned, returnOutcome, returnRecords } from "./results";

/** The WIT's `osr-value`. Its places are in the order of `EntryPlace`. */
@unmanaged
class LoweredValue {
  place!: u8;
  index!: i32;
  type!: u8;
  offset!: i32;
}

/** @witExport compiler#[method]options.add-osr-entry */
export function addOsrEntry(
  self: OptionsBuilder,
  name: usize,
  nameSize: usize,
  functionName: usize,
  functionNameSize: usize,
  loop: u32,
): Returned {
  self.addOsrEntry(liftString(name, nameSize), liftString(functionName, functionNameSize), loop);
  return returnOutcome();
}

/** @witExport compiler#[method]compilation.describe-osr-entry */
export function describeOsrEntry(self: Compilation, name: usize, nameSize: usize): Returned {
  const entry = self.describeOsrEntry(liftString(name, nameSize));
  return entry ? returnRecords<LoweredValue>(lowerValues(entry.values), self.module) : returnOutcome(self.module);
}

function lowerValues(values: Vector<EntryValue>): ArrayBuffer {
  const records = new ArrayBuffer(values.length * (offsetof<LoweredValue>() as i32));
  for (let i = 0; i < values.length; i++) {
    const record = changetype<LoweredValue>(changetype<usize>(records) + i * offsetof<LoweredValue>());
    record.place = values[i].place as u8;
    record.index = values[i].index;
    // The WIT has no `Type.None`.
    record.type = (values[i].type - 1) as u8;
    record.offset = values[i].offset;
  }
  return records;
}
