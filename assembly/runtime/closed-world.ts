// Makes and removes a closed world's instance, which has fixed addresses, so that there is only one at a time.

import { Context } from "../model/abi/context";
import { ModuleDescriptor, StorageDescriptor } from "../model/abi/descriptors";
import { CLOSED_INSTANCE_ADDRESS, CLOSED_MEMORY_ADDRESS } from "../model/abi/instance";
import { InstanceHeader } from "../model/abi/instance-header";
import { Trap } from "../model/abi/trap";
import { locate, memoryBase, moduleOf, reservationOf } from "./instance";
import { adoptInstance, initializeInstance } from "./instantiate";
import { Address, isArm64, load32, load64, store64 } from "./intrinsics";
import { mapPages, PROT_READ_WRITE, setSegmentBase, unmapPages } from "./linux";
import { giveUp } from "./print";
import { itemOf, lengthOf } from "./records";

/** The start function is left to the caller. */
export function instantiateClosed(context: Address, module: Address): Trap {
  if (!isArm64() && setSegmentBase(CLOSED_MEMORY_ADDRESS) < 0) giveUp("cannot set the gs register");
  const bytes = load32(module + offsetof<ModuleDescriptor>("instanceBytes"));
  const instance = mapPages(CLOSED_INSTANCE_ADDRESS, bytes, PROT_READ_WRITE);
  if (instance === 0) giveUp("cannot map the module's instance");
  adoptInstance(context, instance, module);
  return initializeInstance(instance, CLOSED_MEMORY_ADDRESS);
}

/** Frees the fixed addresses, if an instance has them. */
export function removeClosed(context: Address): void {
  const instance = CLOSED_INSTANCE_ADDRESS;
  let link = context + offsetof<Context>("newestInstance");
  while (load64(link) !== 0 && load64(link) !== instance) link = load64(link) + offsetof<InstanceHeader>("previous");
  if (load64(link) === 0) return;
  store64(link, load64(instance + offsetof<InstanceHeader>("previous")));
  const memories = moduleOf(instance) + offsetof<ModuleDescriptor>("memories");
  for (let i: u32 = 0; i < lengthOf(memories); i++) {
    const memory = locate(instance, itemOf<StorageDescriptor>(memories, i) + offsetof<StorageDescriptor>("place"));
    unmapPages(memoryBase(memory), reservationOf(memory));
  }
  unmapPages(instance, load32(moduleOf(instance) + offsetof<ModuleDescriptor>("instanceBytes")));
}
