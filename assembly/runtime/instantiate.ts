// The steps of instantiation that closed and open worlds share. An open world resolves its imports between the two.

import { calculate } from "../model/abi/arithmetic";
import { Context } from "../model/abi/context";
import { ComputationDescriptor, IMPORTED_PLACE, ModuleDescriptor, StorageDescriptor } from "../model/abi/descriptors";
import { MemoryRecord } from "../model/abi/instance";
import { InstanceHeader } from "../model/abi/instance-header";
import { Trap } from "../model/abi/trap";
import { evaluate, locate, memoryAt, tableAt } from "./instance";
import { Address, callCode, sharesMemory, spawnsThreads, staticInstance, store64 } from "./intrinsics";
import { applyData, createMemory } from "./store/memory";
import { createSharedMemory } from "./store/shared-memory";
import { applyElements, createTable } from "./store/table";
import { addressOf, addressOfField, recordAt } from "./support/records";
import { isFirstThread } from "./thread/group";
import { prepareExceptions } from "./thread/unwinder";

/** @inline Makes zeroed memory an instance in the context's store. */
export function adoptInstance(context: Context, address: Address, module: ModuleDescriptor): InstanceHeader {
  const instance = recordAt<InstanceHeader>(address);
  instance.module = module;
  instance.context = context;
  instance.previous = context.store.newestInstance;
  context.store.newestInstance = instance;
  if (context.store.heap !== null) instance.heapBase = context.store.heap.base;
  return instance;
}

/**
 * Makes what the module defines, with its first memory at `memoryAddress` unless that is 0, and applies its active
 * segments. If one does not fit, the earlier ones keep their effect. The start function is left to the caller.
 */
export function initializeInstance(instance: InstanceHeader, memoryAddress: Address): Trap {
  const module = instance.module;
  for (const computation of module.computations) compute(instance, computation);
  createMemories(instance, memoryAddress);
  if (module.hasTags) prepareExceptions(instance.context);
  if (module.objects.isLinked) {
    const outcome = callCode(addressOf(instance), 0, 0, module.objects.target.define.target) as u32 as Trap;
    if (outcome !== Trap.None) return outcome;
  }
  for (const table of module.tables) defineTable(instance, table);
  for (const global of module.globals)
    store64(locate(instance, global.place), evaluate(instance, global.initializer.target));
  for (const segment of module.activeElements) if (!applyElements(instance, segment)) return Trap.TableOutOfBounds;
  for (const segment of module.activeData) if (!applyData(instance, segment)) return Trap.MemoryOutOfBounds;
  return Trap.None;
}

/** What `ModuleDescriptor.start` evaluates to. */
export function startFunction(instance: InstanceHeader): Address {
  return evaluate(instance, instance.module.start.target);
}

function createMemories(instance: InstanceHeader, firstAddress: Address): void {
  const module = instance.module;
  let address = firstAddress;
  for (const descriptor of module.memories) {
    if (sharesMemory() && descriptor.isShared) {
      const memory: MemoryRecord =
        spawnsThreads() && !isFirstThread()
          ? memoryAt(recordAt<InstanceHeader>(staticInstance()), descriptor.place)
          : createSharedMemory(instance.context.store, descriptor, address);
      store64(addressOf(instance) + (descriptor.place - IMPORTED_PLACE), addressOf(memory));
    } else {
      createMemory(instance.context.store, memoryAt(instance, descriptor.place), descriptor, address);
    }
    address = 0;
  }
  const empty = recordAt<MemoryRecord>(addressOfField(instance.emptyMemory));
  instance.wasiMemory = module.wasiMemory !== 0 ? memoryAt(instance, module.wasiMemory) : empty;
}

function defineTable(instance: InstanceHeader, descriptor: StorageDescriptor): void {
  const inline = descriptor.inlineElements !== 0 ? addressOf(instance) + descriptor.inlineElements : 0;
  const value = descriptor.initializer.isLinked ? evaluate(instance, descriptor.initializer.target) : 0;
  createTable(instance.context.store, tableAt(instance, descriptor.place), descriptor, inline, value);
}

function compute(instance: InstanceHeader, computation: ComputationDescriptor): void {
  const left = evaluate(instance, computation.left.target);
  const right = evaluate(instance, computation.right.target);
  store64(locate(instance, computation.place), calculate(computation.operation, left, right));
}
