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
import { FunctionRecord, MemoryRecord, PAGE_BYTES, TableRecord } from "../abi/instance";
import { locate, memoryLength, moduleOf, tableLength } from "./instance";
import { Address, copyForward, load32, store32, store64 } from "./intrinsics";
import { follow, itemOf, lengthOf, textEquals } from "./records";
import { findInstance, internSignature } from "./store";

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
  return locate(instance, moduleOf(instance) + offsetof<ModuleDescriptor>("signaturesPlace")) + typeIndex * 4;
}

/** Fills in the signature ids, and the records of the functions that the module defines. */
export function defineFunctions(store: Address, instance: Address): void {
  const signatures = moduleOf(instance) + offsetof<ModuleDescriptor>("signatures");
  for (let i: u32 = 0; i < lengthOf(signatures); i++) {
    store32(signatureSlot(instance, i), internSignature(store, itemOf<SignatureDescriptor>(signatures, i)));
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
  if (!matches(instance, wanted, offered, entity)) return ImportOutcome.Incompatible;

  const place = instance + (load32(wanted + offsetof<EntityDescriptor>("place")) & ~IMPORTED_PLACE);
  if (entityKind(wanted) === EntityKind.Function) copyForward(place, entity, offsetof<FunctionRecord>());
  else store64(place, entity);
  return ImportOutcome.Met;
}

function matches(instance: Address, wanted: Address, offered: Address, entity: Address): bool {
  const kind = entityKind(wanted);
  if (kind !== entityKind(offered)) return false;
  if (kind === EntityKind.Function) {
    const signature = load32(entity + offsetof<FunctionRecord>("signature"));
    return signature === load32(signatureSlot(instance, entityType(wanted)));
  }
  if (entityType(wanted) !== entityType(offered)) return false;
  if (kind === EntityKind.Global) return true;

  const limits = follow(wanted + offsetof<ImportDescriptor>("limits"));
  if (kind === EntityKind.Table) {
    const isBounded = load32(entity + offsetof<TableRecord>("hasMaximum")) !== 0;
    return meetsLimits(limits, tableLength(entity), isBounded, load32(entity + offsetof<TableRecord>("maximum")));
  }
  const pages = (memoryLength(entity) / PAGE_BYTES) as u32;
  const hasMaximum = load32(entity + offsetof<MemoryRecord>("hasMaximum")) !== 0;
  return meetsLimits(limits, pages, hasMaximum, load32(entity + offsetof<MemoryRecord>("maximumPages")));
}

function meetsLimits(limits: Address, size: u32, hasMaximum: bool, maximum: u32): bool {
  if (size < load32(limits + offsetof<StorageDescriptor>("minimum"))) return false;
  if (load32(limits + offsetof<StorageDescriptor>("hasMaximum")) === 0) return true;
  return hasMaximum && maximum <= load32(limits + offsetof<StorageDescriptor>("maximum"));
}
