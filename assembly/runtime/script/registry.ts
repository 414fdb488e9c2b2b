// The names under which a script's instances are imported, as a list. A name hides an equal one behind it.

import { EntityKind, ModuleDescriptor } from "../../model/abi/descriptors";
import { SuppliedImport } from "../../model/abi/embedding";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Bytes, Items, OptionalRef, Ref, Text } from "../../model/abi/record";
import { locate } from "../instance";
import { Address, copyForward } from "../intrinsics";
import { allocate, create } from "../store/allocation";
import { exportNamed, findExport } from "../store/externs";
import { Extern, Store } from "../store/records";
import { shareMemory } from "../store/shared-memory";
import { SharedMemory } from "../store/shared-records";
import { recordAt, sizeOf } from "../support/records";
import { textEquals } from "../support/text";

@unmanaged
export class RegisteredName {
  next!: OptionalRef<RegisteredName>;
  instance!: Ref<InstanceHeader>;
  length!: u32;
  name!: Bytes;
}

/** Gives the longer list. */
export function registerInstance(
  store: Store,
  registry: RegisteredName | null,
  instance: InstanceHeader,
  name: Address,
  length: u32,
): RegisteredName {
  const entry = create(store, sizeOf<RegisteredName>(), length);
  entry.next = registry;
  entry.instance = instance;
  entry.length = length;
  copyForward(entry.name, name, length);
  return entry;
}

/** An item for each of the module's imports, empty if no registered instance exports it. */
export function supplyImports(
  store: Store,
  registry: RegisteredName | null,
  module: ModuleDescriptor,
): Items<SuppliedImport> {
  const imports = module.imports;
  const supplied = recordAt<Items<SuppliedImport>>(allocate(store, (imports.length as u64) * sizeOf<SuppliedImport>()));
  for (let i: u32 = 0; i < imports.length; i++) {
    const wanted = imports[i];
    let entry = registry;
    while (entry !== null && !textEquals(wanted.moduleName, entry.name, entry.length)) entry = entry.next;
    if (entry !== null) supplied[i].item = findItem(store, entry.instance, wanted.name);
  }
  return supplied;
}

/** Another thread's instance offers only its shared memories. */
function findItem(store: Store, instance: InstanceHeader, name: Text): Extern | null {
  if (instance.context.store === store) return exportNamed(instance, name.start, name.length);
  const index = findExport(instance.module, name.start, name.length);
  const entity = index < 0 ? null : instance.module.exports[index];
  if (entity === null || entity.kind !== EntityKind.Memory || !entity.limits.target.isShared) return null;
  return shareMemory(store, recordAt<SharedMemory>(locate(instance, entity.place)));
}
