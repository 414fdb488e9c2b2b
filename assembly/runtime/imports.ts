// Meets the imports of an open world's instance, by the specification's rules for matching external types.

import {
  EntityDescriptor,
  EntityKind,
  IMPORTED_PLACE,
  ImportDescriptor,
  ModuleDescriptor,
  StorageDescriptor,
} from "../model/abi/descriptors";
import { SuppliedImport } from "../model/abi/embedding";
import { FunctionRecord, HostFunction, MemoryRecord, PAGE_BYTES, TableRecord } from "../model/abi/instance";
import { Trap } from "../model/abi/trap";
import { MUTABLE, mayBeSubtype } from "../model/abi/type-bits";
import { entityKind, entityType } from "./entities";
import { declaredType, externAddress, externContext, externKind, externType, externValueType } from "./externs";
import { addName, addText, fail } from "./failure";
import { contextOf, memoryLength, moduleOf, reservationOf, tableLength } from "./instance";
import { Address, copyForward, load32, load64, store64 } from "./intrinsics";
import { neededReservation } from "./memory";
import { usesGuardRegions } from "./program";
import { follow, isLinked, itemOf, lengthOf } from "./records";
import { allocate } from "./store";
import { isEmpty } from "./text";
import { isTypeBelow } from "./types";

/** `supplied` has a `SuppliedImport` for each, or is 0. The instance's types must be in place. */
export function meetImports(instance: Address, supplied: Address, hasWasi: bool): Trap {
  const imports = moduleOf(instance) + offsetof<ModuleDescriptor>("imports");
  for (let i: u32 = 0; i < lengthOf(imports); i++) {
    const wanted = itemOf<ImportDescriptor>(imports, i);
    const offer = supplied === 0 ? 0 : supplied + (i as u64) * offsetof<SuppliedImport>();
    const item = offer === 0 ? 0 : load64(offer + offsetof<SuppliedImport>("item"));
    if (item !== 0) {
      const problem = findMismatch(instance, wanted, item);
      if (!isEmpty(problem)) return refuse(instance, i, Trap.IncompatibleImport, problem);
      if (entityKind(wanted) !== EntityKind.Function) store64(placeOf(instance, wanted), externAddress(item));
      else copyForward(placeOf(instance, wanted), externAddress(item), offsetof<FunctionRecord>());
    } else if (!bindCallback(instance, wanted, offer) && !bindOwnFunction(instance, wanted, hasWasi)) {
      const isWasi = isLinked(wanted + offsetof<ImportDescriptor>("wasiFunction"));
      return refuse(
        instance,
        i,
        Trap.MissingImport,
        isWasi ? " is missing; supply it, or WASI's grants" : " is missing",
      );
    }
  }
  return Trap.None;
}

function refuse(instance: Address, index: u32, status: Trap, problem: string): Trap {
  const context = contextOf(instance);
  const wanted = itemOf<ImportDescriptor>(moduleOf(instance) + offsetof<ModuleDescriptor>("imports"), index);
  const moduleName = wanted + offsetof<ImportDescriptor>("moduleName");
  const name = wanted + offsetof<EntityDescriptor>("name");
  fail(context, status, "the import ", index);
  addName(context, follow(moduleName), lengthOf(moduleName));
  addText(context, " ");
  addName(context, follow(name), lengthOf(name));
  addText(context, problem);
  return status;
}

function placeOf(instance: Address, wanted: Address): Address {
  return instance + (load32(wanted + offsetof<EntityDescriptor>("place")) & ~IMPORTED_PLACE);
}

function bindCallback(instance: Address, wanted: Address, offer: Address): bool {
  if (offer === 0 || entityKind(wanted) !== EntityKind.Function) return false;
  const typed = load64(offer + offsetof<SuppliedImport>("callback"));
  const callback = typed !== 0 ? typed : load64(offer + offsetof<SuppliedImport>("untyped"));
  if (callback === 0) return false;
  let host = createHostFunction(instance, callback, load64(offer + offsetof<SuppliedImport>("user")));
  if (typed !== 0)
    host = createHostFunction(instance, follow(wanted + offsetof<ImportDescriptor>("typedAdapter")), host);
  const thunk = follow(wanted + offsetof<ImportDescriptor>("callbackThunk"));
  writeFunction(placeOf(instance, wanted), thunk, host, declaredType(instance, wanted));
  return true;
}

function createHostFunction(instance: Address, callback: Address, user: u64): Address {
  const host = allocate(contextOf(instance), offsetof<HostFunction>());
  store64(host + offsetof<HostFunction>("callback"), callback);
  store64(host + offsetof<HostFunction>("user"), user);
  store64(host + offsetof<HostFunction>("instance"), instance);
  return host;
}

function bindOwnFunction(instance: Address, wanted: Address, hasWasi: bool): bool {
  const wasi = wanted + offsetof<ImportDescriptor>("wasiFunction");
  const code = hasWasi && isLinked(wasi) ? wasi : wanted + offsetof<ImportDescriptor>("standIn");
  if (isLinked(code)) writeFunction(placeOf(instance, wanted), follow(code), instance, declaredType(instance, wanted));
  return isLinked(code);
}

export function writeFunction(record: Address, code: Address, instance: Address, type: Address): void {
  store64(record + offsetof<FunctionRecord>("code"), code);
  store64(record + offsetof<FunctionRecord>("instance"), instance);
  store64(record + offsetof<FunctionRecord>("type"), type);
}

/** Why an `Extern` cannot meet an import, or "". */
function findMismatch(instance: Address, wanted: Address, item: Address): string {
  const kind = entityKind(wanted);
  if (externContext(item) !== contextOf(instance)) return " belongs to another store";
  if (externKind(item) !== kind) return " is of another kind";
  if (!hasType(item, entityType(wanted), declaredType(instance, wanted))) return " has another type";
  if (kind !== EntityKind.Memory && kind !== EntityKind.Table) return "";
  const address = externAddress(item);
  if (!meetsLimits(kind, address, follow(wanted + offsetof<EntityDescriptor>("limits")))) return " has other limits";
  if (kind !== EntityKind.Memory || reservationOf(address) >= neededReservation(address)) return "";
  return usesGuardRegions()
    ? " has no guard regions, which this library relies on"
    : " is a compact memory, and this library was not built for those";
}

function hasType(item: Address, bound: i32, boundRecord: Address): bool {
  const kind = externKind(item);
  const type = externValueType(item);
  const record = externType(item);
  if (kind === EntityKind.Memory) return true;
  if (kind === EntityKind.Function) return isTypeBelow(record, boundRecord);
  if (kind === EntityKind.Tag) return record === boundRecord;
  if ((type ^ bound) & MUTABLE || !isSubtype(type, record, bound, boundRecord)) return false;
  const isWritable = kind === EntityKind.Table || (bound & MUTABLE) !== 0;
  return !isWritable || isSubtype(bound, boundRecord, type, record);
}

/** Each value type comes with the record of the defined type that it refers to, or 0. */
function isSubtype(type: i32, record: Address, bound: i32, boundRecord: Address): bool {
  return mayBeSubtype(type, bound) && (record === 0 || boundRecord === 0 || isTypeBelow(record, boundRecord));
}

function meetsLimits(kind: EntityKind, record: Address, limits: Address): bool {
  const isTable = kind === EntityKind.Table;
  const is64Bit = load32(record + (isTable ? offsetof<TableRecord>("is64Bit") : offsetof<MemoryRecord>("is64Bit")));
  const size = isTable ? (tableLength(record) as u64) : memoryLength(record) / PAGE_BYTES;
  if (is64Bit !== load32(limits + offsetof<StorageDescriptor>("is64Bit"))) return false;
  if (size < load64(limits + offsetof<StorageDescriptor>("minimum"))) return false;
  if (load32(limits + offsetof<StorageDescriptor>("hasMaximum")) === 0) return true;
  const isBounded = load32(
    record + (isTable ? offsetof<TableRecord>("hasMaximum") : offsetof<MemoryRecord>("hasMaximum")),
  );
  const maximum = load64(
    record + (isTable ? offsetof<TableRecord>("maximum") : offsetof<MemoryRecord>("maximumPages")),
  );
  return isBounded !== 0 && maximum <= load64(limits + offsetof<StorageDescriptor>("maximum"));
}
