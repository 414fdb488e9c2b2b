// What JavaScript must know of a function besides its type.

import { EntityKind, ImportDescriptor, ModuleDescriptor } from "../../../model/abi/descriptors";
import { FunctionRecord, HostFunction } from "../../../model/abi/instance";
import { NOT_A_GUEST_FUNCTION } from "../../../model/abi/program";
import { entityKind, locateEntity } from "../../entities";
import { Extern } from "../../externs";
import { findCodeRange, functionIndexOf } from "../../frames";
import { moduleOf } from "../../instance";
import { Address, load64, store32, store64 } from "../../intrinsics";
import { itemOf, lengthOf } from "../../records";
import { describeSignature, ownModule } from "../description";

function codeOf(record: Address): Address {
  return load64(record + offsetof<FunctionRecord>("code"));
}

function receiverOf(record: Address): Address {
  return load64(record + offsetof<FunctionRecord>("instance"));
}

/**
 * Writes four words. The first two are the function's identity, since an import's record is a copy. Then come its
 * `TypeRecord`, and its index in the module that defines it or first imports it. JavaScript's functions have `callback`.
 */
export function js_describe_function(store: Address, record: Address, callback: Address, out: Address): void {
  const range = findCodeRange(store, codeOf(record));
  const index = range === 0 ? NOT_A_GUEST_FUNCTION : functionIndexOf(range);
  store64(out, codeOf(record));
  store64(out + 8, receiverOf(record));
  store64(out + 16, load64(record + offsetof<FunctionRecord>("type")));
  store64(out + 24, index !== NOT_A_GUEST_FUNCTION ? index : importIndexOf(record, callback));
}

function importIndexOf(record: Address, callback: Address): u32 {
  const receiver = receiverOf(record);
  // WASI's functions take the instance itself, whose first word is no code.
  const isHosts = load64(receiver + offsetof<HostFunction>("callback")) === callback;
  const instance = isHosts ? load64(receiver + offsetof<HostFunction>("instance")) : receiver;
  const imports = moduleOf(instance) + offsetof<ModuleDescriptor>("imports");
  let index: u32 = 0;
  for (let i: u32 = 0; i < lengthOf(imports); i++) {
    const entity = itemOf<ImportDescriptor>(imports, i);
    if (entityKind(entity) !== EntityKind.Function) continue;
    const imported = locateEntity(instance, entity);
    if (codeOf(imported) === codeOf(record) && receiverOf(imported) === receiver) break;
    index++;
  }
  return index;
}

/** Fills in a zeroed `Extern`, by which any function can be imported. */
export function js_function_extern(store: Address, record: Address, item: Address): void {
  store32(item + offsetof<Extern>("kind"), EntityKind.Function);
  store64(item + offsetof<Extern>("type"), load64(record + offsetof<FunctionRecord>("type")));
  store64(item + offsetof<Extern>("address"), record);
  store64(item + offsetof<Extern>("context"), store);
}

/** How many types the module defines. */
export function js_signature_count(): u64 {
  return lengthOf(ownModule() + offsetof<ModuleDescriptor>("signatures"));
}

/** Writes the signature's part of an `ExternType`. */
export function js_signature_describe(index: u64, out: Address): void {
  describeSignature(index as u32, out);
}
