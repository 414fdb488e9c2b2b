// Makes and removes a closed world's instance, whose place and memory are fixed, so that there is only one at a time.

import { Context } from "../model/abi/context";
import { ModuleDescriptor } from "../model/abi/descriptors";
import { CLOSED_MEMORY_ADDRESS } from "../model/abi/instance";
import { InstanceHeader } from "../model/abi/instance-header";
import { Out } from "../model/abi/record";
import { Trap } from "../model/abi/trap";
import { releaseHeap } from "./heap/spaces";
import { memoryAt } from "./instance";
import { adoptInstance, initializeInstance } from "./instantiate";
import { isArm64, spawnsThreads, staticInstance } from "./intrinsics";
import { LENDS_LOW_ADDRESSES, releasePages, setMemoryBase } from "./os/index";
import { giveUp } from "./report/print";
import { Store } from "./store/records";
import { fillBytes } from "./support/bytes";
import { addressOf, addressOfField, recordAt } from "./support/records";

export function closedInstance(): InstanceHeader {
  return recordAt<InstanceHeader>(staticInstance());
}

/** The start function is left to the caller. */
export function instantiateClosed(context: Context, module: ModuleDescriptor): Trap {
  if (LENDS_LOW_ADDRESSES && !isArm64() && !setMemoryBase(CLOSED_MEMORY_ADDRESS)) giveUp("cannot set the gs register");
  const hasHeapAtZero = !spawnsThreads() && module.objects.isLinked && module.objects.target.layoutsEnd !== 0;
  const instance = adoptInstance(context, staticInstance(), module);
  const outcome = initializeInstance(instance, hasHeapAtZero || !LENDS_LOW_ADDRESSES ? 0 : CLOSED_MEMORY_ADDRESS);
  if (!LENDS_LOW_ADDRESSES && module.memories.length > 0)
    setMemoryBase(memoryAt(instance, module.memories[0].place).base);
  return outcome;
}

/** Frees the fixed places, if an instance has them. The store's heap is that instance's. */
export function removeClosed(store: Store): void {
  const instance = closedInstance();
  if (store.heap !== null) releaseHeap(store.heap);
  let link = recordAt<Out<InstanceHeader>>(addressOfField(store.newestInstance));
  while (link.value !== null && link.value !== instance)
    link = recordAt<Out<InstanceHeader>>(addressOfField(link.value.previous));
  if (link.value === null) return;
  link.value = instance.previous;

  for (const descriptor of instance.module.memories) {
    const memory = memoryAt(instance, descriptor.place);
    releasePages(memory.base, memory.reservedBytes);
  }
  fillBytes(addressOf(instance), 0, instance.module.instanceBytes);
}
