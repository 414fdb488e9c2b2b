// Tells which of a module's functions a reference is, for a script's `(ref.func N)`.

import { EntityKind } from "../../model/abi/descriptors";
import { FunctionRecord } from "../../model/abi/instance";
import { InstanceHeader } from "../../model/abi/instance-header";
import { locate } from "../instance";
import { Address } from "../intrinsics";
import { addressOf, recordAt } from "../support/records";
import { findOwnCodeRange } from "../thread/frames";

/** Of a reference that is not null. -1 if the instance neither defines nor imports it. */
export function indexOfFunction(instance: InstanceHeader, reference: u64): i64 {
  if (instance.module.isClosed) return indexAt(addressOf(instance) + (reference as i32 as i64));
  const record = recordAt<FunctionRecord>(reference);
  if (record.instance === addressOf(instance)) return indexAt(record.code);
  let index: i64 = 0;
  for (const entity of instance.module.imports) {
    if (entity.kind !== EntityKind.Function) continue;
    const imported = recordAt<FunctionRecord>(locate(instance, entity.place));
    if (imported.code === record.code && imported.instance === record.instance) return index;
    index++;
  }
  return -1;
}

function indexAt(code: Address): i64 {
  const range = findOwnCodeRange(code);
  return range === null ? -1 : (range.functionIndex as i64);
}
