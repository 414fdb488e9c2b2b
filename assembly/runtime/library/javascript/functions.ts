// What JavaScript must know of a function besides its type.

import { Context } from "../../../model/abi/context";
import { EntityKind } from "../../../model/abi/descriptors";
import { ExternType } from "../../../model/abi/embedding";
import { FunctionRecord, HostFunction } from "../../../model/abi/instance";
import { InstanceHeader } from "../../../model/abi/instance-header";
import { NOT_A_GUEST_FUNCTION } from "../../../model/abi/program";
import { functionAt } from "../../instance";
import { Address } from "../../intrinsics";
import { Extern } from "../../store/records";
import { addressOf, recordAt } from "../../support/records";
import { findCodeRange } from "../../thread/frames";
import { describeSignature, ownModule } from "../description";

/** The function record's first two fields are its identity, since an import's record is a copy. */
@unmanaged
class FunctionDescription extends FunctionRecord {
  /** In the module that defines it or first imports it. */
  index!: u64;
}

/** `callback` is the one that all of JavaScript's functions have. */
export function js_describe_function(
  context: Context,
  record: FunctionRecord,
  callback: Address,
  out: FunctionDescription,
): void {
  const range = findCodeRange(context.store, record.code);
  const index = range === null ? NOT_A_GUEST_FUNCTION : range.functionIndex;
  out.code = record.code;
  out.instance = record.instance;
  out.type = record.type;
  out.index = index !== NOT_A_GUEST_FUNCTION ? index : importIndexOf(record, callback);
}

function importIndexOf(record: FunctionRecord, callback: Address): u32 {
  // WASI's functions take the instance itself, whose first word is no code.
  const host = recordAt<HostFunction>(record.instance);
  const instance = recordAt<InstanceHeader>(host.callback === callback ? host.instance : record.instance);
  let index: u32 = 0;
  for (const entity of instance.module.imports) {
    if (entity.kind !== EntityKind.Function) continue;
    const imported = functionAt(instance, entity.place);
    if (imported.code === record.code && imported.instance === record.instance) break;
    index++;
  }
  return index;
}

/** Fills in a zeroed extern, by which any function can be imported. */
export function js_function_extern(context: Context, record: FunctionRecord, item: Extern): void {
  item.kind = EntityKind.Function;
  item.type = record.type;
  item.address = addressOf(record);
  item.store = context.store;
}

/** How many types the module defines. */
export function js_signature_count(): u64 {
  return ownModule().signatures.length;
}

/** Writes only the signature's part. */
export function js_signature_describe(index: u64, out: ExternType): void {
  describeSignature(ownModule().signatures[index], out);
}
