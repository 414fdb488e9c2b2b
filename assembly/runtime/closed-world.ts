// Makes and removes a closed world's instance, which has fixed addresses, so that there is only one at a time.

import { Context } from "../model/abi/context";
import { ModuleDescriptor } from "../model/abi/descriptors";
import { CLOSED_INSTANCE_ADDRESS, CLOSED_MEMORY_ADDRESS } from "../model/abi/instance";
import { InstanceHeader } from "../model/abi/instance-header";
import { Out } from "../model/abi/record";
import { Trap } from "../model/abi/trap";
import { memoryAt } from "./instance";
import { adoptInstance, initializeInstance } from "./instantiate";
import { isArm64 } from "./intrinsics";
import { mapPages, releasePages, setSegmentBase } from "./os/index";
import { giveUp } from "./report/print";
import { Store } from "./store/records";
import { addressOf, addressOfField, recordAt } from "./support/records";

export function closedInstance(): InstanceHeader {
  return recordAt<InstanceHeader>(CLOSED_INSTANCE_ADDRESS);
}

/** The start function is left to the caller. */
export function instantiateClosed(context: Context, module: ModuleDescriptor): Trap {
  if (!isArm64() && !setSegmentBase(CLOSED_MEMORY_ADDRESS)) giveUp("cannot set the gs register");
  const address = mapPages(CLOSED_INSTANCE_ADDRESS, module.instanceBytes);
  if (address === 0) giveUp("cannot map the module's instance");
  return initializeInstance(adoptInstance(context, address, module), CLOSED_MEMORY_ADDRESS);
}

/** Frees the fixed addresses, if an instance has them. */
export function removeClosed(store: Store): void {
  const instance = closedInstance();
  let link = recordAt<Out<InstanceHeader>>(addressOfField(store.newestInstance));
  while (link.value !== null && link.value !== instance)
    link = recordAt<Out<InstanceHeader>>(addressOfField(link.value.previous));
  if (link.value === null) return;
  link.value = instance.previous;

  for (const descriptor of instance.module.memories) {
    const memory = memoryAt(instance, descriptor.place);
    releasePages(memory.base, memory.reservedBytes);
  }
  releasePages(addressOf(instance), instance.module.instanceBytes);
}
