// The names under which a script's instances are imported, as a list. A name hides an equal one behind it.

import { ModuleDescriptor } from "../model/abi/descriptors";
import { SuppliedImport } from "../model/abi/embedding";
import { InstanceHeader } from "../model/abi/instance-header";
import { Bytes, Items, OptionalRef, Ref } from "../model/abi/record";
import { Address, copyForward } from "./intrinsics";
import { allocate, create } from "./store/allocation";
import { exportNamed } from "./store/externs";
import { Store } from "./store/records";
import { recordAt, sizeOf } from "./support/records";
import { textEquals } from "./support/text";

@unmanaged
export class RegisteredName {
  next!: OptionalRef<RegisteredName>;
  instance!: Ref<InstanceHeader>;
  length!: u32;
  name!: Bytes;
}

/** Gives the longer list. */
export function registerInstance(
  registry: RegisteredName | null,
  instance: InstanceHeader,
  name: Address,
  length: u32,
): RegisteredName {
  const entry = create(instance.context.store, sizeOf<RegisteredName>(), length);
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
    if (entry !== null) supplied[i].item = exportNamed(entry.instance, wanted.name.start, wanted.name.length);
  }
  return supplied;
}
