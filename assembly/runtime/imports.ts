// Joins an open world's instance to others: gives it function records and signature ids, and meets its imports with
// the exports of registered instances, by the specification's rules for matching external types.

import {
  EntityDescriptor,
  EntityKind,
  FunctionDescriptor,
  IMPORTED_PLACE,
  ImportDescriptor,
  ModuleDescriptor,
  SignatureDescriptor,
  StorageDescriptor,
} from "../abi/descriptors";
import { FunctionRecord, MemoryRecord, PAGE_BYTES, SignatureRecord, TableRecord } from "../abi/instance";
import { definedIndexOf, MUTABLE, mayBeSubtype } from "../abi/type-bits";
import { locate, memoryLength, moduleOf, tableLength } from "./instance";
import { Address, copyForward, load32, load64, store32, store64 } from "./intrinsics";
import { follow, itemOf, lengthOf, textEquals } from "./records";
import { findInstance } from "./store";

export const enum ImportOutcome {
  Met,
  Unknown,
  Incompatible,
}

// Of an `EntityDescriptor`:

export function entityKind(entity: Address): EntityKind {
  return load32(entity + offsetof<EntityDescriptor>("kind"));
}

export function entityType(entity: Address): u32 {
  return load32(entity + offsetof<EntityDescriptor>("type"));
}

export function locateEntity(instance: Address, entity: Address): Address {
  return locate(instance, entity + offsetof<EntityDescriptor>("place"));
}

/** The code of a function that the instance defines. */
export function codeOf(instance: Address, entity: Address): Address {
  const place = load32(entity + offsetof<EntityDescriptor>("place"));
  let descriptor = itemOf<FunctionDescriptor>(moduleOf(instance) + offsetof<ModuleDescriptor>("functions"), 0);
  while (load32(descriptor + offsetof<FunctionDescriptor>("place")) !== place)
    descriptor += offsetof<FunctionDescriptor>();
  return follow(descriptor + offsetof<FunctionDescriptor>("code"));
}

/** The `EntityDescriptor` of the export with a name, or 0. */
export function findExport(instance: Address, name: Address, length: u32): Address {
  const exports = moduleOf(instance) + offsetof<ModuleDescriptor>("exports");
  for (let i: u32 = 0; i < lengthOf(exports); i++) {
    const entity = itemOf<EntityDescriptor>(exports, i);
    if (textEquals(entity + offsetof<EntityDescriptor>("name"), name, length)) return entity;
  }
  return 0;
}

function signatureSlot(instance: Address, typeIndex: u32): Address {
  return (
    locate(instance, moduleOf(instance) + offsetof<ModuleDescriptor>("signaturesPlace")) +
    typeIndex * offsetof<SignatureRecord>()
  );
}

/** Fills in the signature ids, and the records of the functions that the module defines. */
export function defineFunctions(instance: Address): void {
  const signatures = moduleOf(instance) + offsetof<ModuleDescriptor>("signatures");
  for (let i: u32 = 0; i < lengthOf(signatures); i++) {
    store64(
      signatureSlot(instance, i),
      load64(itemOf<SignatureDescriptor>(signatures, i) + offsetof<SignatureDescriptor>("id")),
    );
  }
  const functions = moduleOf(instance) + offsetof<ModuleDescriptor>("functions");
  for (let i: u32 = 0; i < lengthOf(functions); i++) {
    const descriptor = itemOf<FunctionDescriptor>(functions, i);
    const record = locate(instance, descriptor + offsetof<FunctionDescriptor>("place"));
    const typeIndex = load32(descriptor + offsetof<FunctionDescriptor>("typeIndex"));
    store64(record + offsetof<FunctionRecord>("code"), follow(descriptor + offsetof<FunctionDescriptor>("code")));
    store64(record + offsetof<FunctionRecord>("instance"), instance);
    store32(record + offsetof<FunctionRecord>("signature"), load32(signatureSlot(instance, typeIndex)));
  }
}

/** Meets one `ImportDescriptor`. The signature ids must be in place. */
export function resolveImport(store: Address, instance: Address, wanted: Address): ImportOutcome {
  const exporter = findInstance(store, wanted + offsetof<ImportDescriptor>("moduleName"));
  if (exporter === 0) return ImportOutcome.Unknown;
  const name = wanted + offsetof<EntityDescriptor>("name");
  const offered = findExport(exporter, follow(name), lengthOf(name));
  if (offered === 0) return ImportOutcome.Unknown;
  const entity = locateEntity(exporter, offered);
  if (!matches(instance, wanted, exporter, offered, entity)) return ImportOutcome.Incompatible;

  const place = instance + (load32(wanted + offsetof<EntityDescriptor>("place")) & ~IMPORTED_PLACE);
  if (entityKind(wanted) === EntityKind.Function) copyForward(place, entity, offsetof<FunctionRecord>());
  else store64(place, entity);
  return ImportOutcome.Met;
}

function matches(instance: Address, wanted: Address, exporter: Address, offered: Address, entity: Address): bool {
  const kind = entityKind(wanted);
  const bound = entityType(wanted);
  const type = entityType(offered);
  if (kind !== entityKind(offered)) return false;
  if (kind === EntityKind.Function) {
    return isIdBelow(load32(entity + offsetof<FunctionRecord>("signature")), signatureSlot(instance, bound));
  }
  if (kind === EntityKind.Tag) return load32(signatureSlot(exporter, type)) === load32(signatureSlot(instance, bound));
  if ((type ^ bound) & MUTABLE || !isSubtype(exporter, type, instance, bound)) return false;
  const isWritable = kind === EntityKind.Table || (bound & MUTABLE) !== 0;
  if (isWritable && !isSubtype(instance, bound, exporter, type)) return false;
  if (kind === EntityKind.Global) return true;

  const limits = follow(wanted + offsetof<ImportDescriptor>("limits"));
  const isTable = kind === EntityKind.Table;
  const is64Bit = load32(entity + (isTable ? offsetof<TableRecord>("is64Bit") : offsetof<MemoryRecord>("is64Bit")));
  if (is64Bit !== load32(limits + offsetof<StorageDescriptor>("is64Bit"))) return false;
  if (isTable) {
    const isBounded = load32(entity + offsetof<TableRecord>("hasMaximum")) !== 0;
    return meetsLimits(limits, tableLength(entity), isBounded, load64(entity + offsetof<TableRecord>("maximum")));
  }
  const pages = memoryLength(entity) / PAGE_BYTES;
  const hasMaximum = load32(entity + offsetof<MemoryRecord>("hasMaximum")) !== 0;
  return meetsLimits(limits, pages, hasMaximum, load64(entity + offsetof<MemoryRecord>("maximumPages")));
}

/** Each value type has the indices of its own instance. */
function isSubtype(instance: Address, type: i32, boundInstance: Address, bound: i32): bool {
  if (!mayBeSubtype(type, bound)) return false;
  if (definedIndexOf(type) < 0 || definedIndexOf(bound) < 0) return true;
  const id = load32(signatureSlot(instance, definedIndexOf(type)));
  return isIdBelow(id, signatureSlot(boundInstance, definedIndexOf(bound)));
}

function isIdBelow(id: u32, signature: Address): bool {
  const distance = id - load32(signature + offsetof<SignatureRecord>("id"));
  return distance < load32(signature + offsetof<SignatureRecord>("subtypeCount"));
}

function meetsLimits(limits: Address, size: u64, hasMaximum: bool, maximum: u64): bool {
  if (size < load64(limits + offsetof<StorageDescriptor>("minimum"))) return false;
  if (load32(limits + offsetof<StorageDescriptor>("hasMaximum")) === 0) return true;
  return hasMaximum && maximum <= load64(limits + offsetof<StorageDescriptor>("maximum"));
}
