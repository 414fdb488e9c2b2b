// Reads the `EntityDescriptor`s of a module's imports and exports.

import { EntityDescriptor, EntityKind, FunctionDescriptor, ModuleDescriptor } from "../model/abi/descriptors";
import { locate, moduleOf } from "./instance";
import { Address, load32 } from "./intrinsics";
import { follow, itemOf, lengthOf, textEquals } from "./records";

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
