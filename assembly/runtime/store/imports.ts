// Meets the imports of an open world's instance, by the specification's rules for matching external types.

import { EntityKind, IMPORTED_PLACE, ImportDescriptor, StorageDescriptor } from "../../model/abi/descriptors";
import { SuppliedImport } from "../../model/abi/embedding";
import { FunctionRecord, HostFunction, TypeRecord } from "../../model/abi/instance";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Items } from "../../model/abi/record";
import { Trap } from "../../model/abi/trap";
import { MUTABLE, mayBeSubtype } from "../../model/abi/type-bits";
import { Address, copyForward, store64 } from "../intrinsics";
import { usesGuardRegions } from "../program";
import { addressOf, recordAt, sizeOf } from "../support/records";
import { isEmpty } from "../support/text";
import { addName, addText, fail } from "../thread/failure";
import { create } from "./allocation";
import { asMemory, asTable, declaredType, ImportedGlobal } from "./externs";
import { neededReservation, sizeOfMemory } from "./memory";
import { Extern } from "./records";
import { isTypeBelow } from "./types";

/** `supplied` has an item for each. The instance's types must be in place. */
export function meetImports(instance: InstanceHeader, supplied: Items<SuppliedImport> | null, hasWasi: bool): Trap {
  const imports = instance.module.imports;
  for (let i: u32 = 0; i < imports.length; i++) {
    const wanted = imports[i];
    const offer = supplied === null ? null : supplied[i];
    const item = offer === null ? null : offer.item;
    if (item !== null) {
      const problem = findMismatch(instance, wanted, item);
      if (!isEmpty(problem)) return refuse(instance, i, Trap.IncompatibleImport, problem);
      bindExtern(placeOf(instance, wanted), item);
    } else if (!bindCallback(instance, wanted, offer) && !bindOwnFunction(instance, wanted, hasWasi)) {
      const problem = wanted.wasiFunction.isLinked ? " is missing; supply it, or WASI's grants" : " is missing";
      return refuse(instance, i, Trap.MissingImport, problem);
    }
  }
  return Trap.None;
}

function refuse(instance: InstanceHeader, index: u32, status: Trap, problem: string): Trap {
  const context = instance.context;
  const wanted = instance.module.imports[index];
  fail(context, status, "the import ", index);
  addName(context, wanted.moduleName.start, wanted.moduleName.length);
  addText(context, " ");
  addName(context, wanted.name.start, wanted.name.length);
  addText(context, problem);
  return status;
}

function placeOf(instance: InstanceHeader, wanted: ImportDescriptor): Address {
  return addressOf(instance) + (wanted.place & ~IMPORTED_PLACE);
}

function bindExtern(place: Address, item: Extern): void {
  if (item.kind === EntityKind.Function) copyForward(place, item.address, sizeOf<FunctionRecord>());
  else store64(place, item.address);
  if (item.kind === EntityKind.Global) recordAt<ImportedGlobal>(place).source = item;
}

function bindCallback(instance: InstanceHeader, wanted: ImportDescriptor, offer: SuppliedImport | null): bool {
  if (offer === null || wanted.kind !== EntityKind.Function) return false;
  const isTyped = offer.callback !== 0;
  const callback = isTyped ? offer.callback : offer.untyped;
  if (callback === 0) return false;
  let host = createHostFunction(instance, callback, offer.user);
  if (isTyped) host = createHostFunction(instance, wanted.typedAdapter.target, host);
  bindFunction(instance, wanted, wanted.callbackThunk.target, host);
  return true;
}

function createHostFunction(instance: InstanceHeader, callback: Address, user: u64): Address {
  const host = create(instance.context.store, sizeOf<HostFunction>());
  host.callback = callback;
  host.user = user;
  host.instance = addressOf(instance);
  return addressOf(host);
}

function bindOwnFunction(instance: InstanceHeader, wanted: ImportDescriptor, hasWasi: bool): bool {
  const code = hasWasi && wanted.wasiFunction.isLinked ? wanted.wasiFunction : wanted.standIn;
  if (code.isLinked) bindFunction(instance, wanted, code.target, addressOf(instance));
  return code.isLinked;
}

function bindFunction(instance: InstanceHeader, wanted: ImportDescriptor, code: Address, receiver: Address): void {
  const record = recordAt<FunctionRecord>(placeOf(instance, wanted));
  record.code = code;
  record.instance = receiver;
  record.type = declaredType(instance, wanted)!;
}

/** Why an extern cannot meet an import, or "". */
function findMismatch(instance: InstanceHeader, wanted: ImportDescriptor, item: Extern): string {
  if (item.store !== instance.context.store) return " belongs to another store";
  if (item.kind !== wanted.kind) return " is of another kind";
  if (!hasType(item, wanted.type, declaredType(instance, wanted))) return " has another type";
  if (item.kind !== EntityKind.Memory && item.kind !== EntityKind.Table) return "";
  if (item.kind === EntityKind.Memory && asMemory(item).isShared !== wanted.limits.target.isShared)
    return asMemory(item).isShared ? " is a shared memory" : " is not a shared memory";
  if (item.kind === EntityKind.Memory && asMemory(item).hasBytePages !== wanted.limits.target.hasBytePages)
    return " has another page size";
  if (!meetsLimits(item, wanted.limits.target)) return " has other limits";
  if (item.kind !== EntityKind.Memory || asMemory(item).reservedBytes >= neededReservation(asMemory(item))) return "";
  return usesGuardRegions()
    ? " has no guard regions, which this library relies on"
    : " is a compact memory, and this library was not built for those";
}

function hasType(item: Extern, bound: i32, boundRecord: TypeRecord | null): bool {
  const type = item.valueType as i32;
  if (item.kind === EntityKind.Memory) return true;
  if (item.kind === EntityKind.Function) return isTypeBelow(item.type!, boundRecord!);
  if (item.kind === EntityKind.Tag) return item.type === boundRecord;
  if ((type ^ bound) & MUTABLE || !isSubtype(type, item.type, bound, boundRecord)) return false;
  const isWritable = item.kind === EntityKind.Table || (bound & MUTABLE) !== 0;
  return !isWritable || isSubtype(bound, boundRecord, type, item.type);
}

/** Each value type comes with the record of the defined type that it refers to, if any. */
function isSubtype(type: i32, record: TypeRecord | null, bound: i32, boundRecord: TypeRecord | null): bool {
  return mayBeSubtype(type, bound) && (record === null || boundRecord === null || isTypeBelow(record, boundRecord));
}

function meetsLimits(item: Extern, limits: StorageDescriptor): bool {
  const memory = asMemory(item);
  const table = asTable(item);
  return item.kind === EntityKind.Table
    ? isWithin(limits, table.is64Bit, table.length, table.hasMaximum, table.maximum)
    : isWithin(limits, memory.is64Bit, sizeOfMemory(memory), memory.hasMaximum, memory.maximumPages);
}

function isWithin(limits: StorageDescriptor, is64Bit: bool, size: u64, hasMaximum: bool, maximum: u64): bool {
  if (is64Bit !== limits.is64Bit || size < limits.minimum) return false;
  return !limits.hasMaximum || (hasMaximum && maximum <= limits.maximum);
}
