// The steps of instantiation that closed and open worlds share. An open world resolves its imports between the two.

import { calculate } from "../model/abi/arithmetic";
import { Context } from "../model/abi/context";
import {
  ActiveSegment,
  ComputationDescriptor,
  GlobalDescriptor,
  ModuleDescriptor,
  StorageDescriptor,
} from "../model/abi/descriptors";
import { InstanceHeader } from "../model/abi/instance-header";
import { Trap } from "../model/abi/trap";
import { contextOf, evaluate, locate, moduleOf } from "./instance";
import { Address, load32, load64, store64 } from "./intrinsics";
import { applyData, createMemory } from "./memory";
import { follow, isLinked, itemOf, lengthOf } from "./records";
import { applyElements, createTable } from "./table";

/** Makes zeroed memory an instance of the context. */
export function adoptInstance(context: Address, instance: Address, module: Address): void {
  const newest = context + offsetof<Context>("newestInstance");
  store64(instance + offsetof<InstanceHeader>("module"), module);
  store64(instance + offsetof<InstanceHeader>("previous"), load64(newest));
  store64(instance + offsetof<InstanceHeader>("context"), context);
  store64(newest, instance);
}

/**
 * Makes what the module defines, with its first memory at `memoryAddress` unless that is 0, and applies its active
 * segments. If one does not fit, the earlier ones keep their effect. The start function is left to the caller.
 */
export function initializeInstance(instance: Address, memoryAddress: Address): Trap {
  const module = moduleOf(instance);
  const computations = module + offsetof<ModuleDescriptor>("computations");
  for (let i: u32 = 0; i < lengthOf(computations); i++)
    compute(instance, itemOf<ComputationDescriptor>(computations, i));
  createMemories(instance, memoryAddress);
  const tables = module + offsetof<ModuleDescriptor>("tables");
  for (let i: u32 = 0; i < lengthOf(tables); i++) defineTable(instance, itemOf<StorageDescriptor>(tables, i));
  const globals = module + offsetof<ModuleDescriptor>("globals");
  for (let i: u32 = 0; i < lengthOf(globals); i++) initializeGlobal(instance, itemOf<GlobalDescriptor>(globals, i));

  const elements = module + offsetof<ModuleDescriptor>("activeElements");
  for (let i: u32 = 0; i < lengthOf(elements); i++) {
    if (!applyElements(instance, itemOf<ActiveSegment>(elements, i))) return Trap.TableOutOfBounds;
  }
  const data = module + offsetof<ModuleDescriptor>("activeData");
  for (let i: u32 = 0; i < lengthOf(data); i++) {
    if (!applyData(instance, itemOf<ActiveSegment>(data, i))) return Trap.MemoryOutOfBounds;
  }
  return Trap.None;
}

/** What `ModuleDescriptor.start` evaluates to. */
export function startFunction(instance: Address): Address {
  return evaluate(instance, follow(moduleOf(instance) + offsetof<ModuleDescriptor>("start")));
}

function createMemories(instance: Address, firstAddress: Address): void {
  const module = moduleOf(instance);
  const memories = module + offsetof<ModuleDescriptor>("memories");
  for (let i: u32 = 0; i < lengthOf(memories); i++) {
    const descriptor = itemOf<StorageDescriptor>(memories, i);
    const memory = locate(instance, descriptor + offsetof<StorageDescriptor>("place"));
    createMemory(contextOf(instance), memory, descriptor, i === 0 ? firstAddress : 0);
  }
  const place = module + offsetof<ModuleDescriptor>("wasiMemory");
  const memory = load32(place) !== 0 ? locate(instance, place) : instance + offsetof<InstanceHeader>("emptyMemory");
  store64(instance + offsetof<InstanceHeader>("wasiMemory"), memory);
}

function defineTable(instance: Address, descriptor: Address): void {
  const table = locate(instance, descriptor + offsetof<StorageDescriptor>("place"));
  const inline = load32(descriptor + offsetof<StorageDescriptor>("inlineElements"));
  const initializer = descriptor + offsetof<StorageDescriptor>("initializer");
  const value = isLinked(initializer) ? evaluate(instance, follow(initializer)) : 0;
  createTable(contextOf(instance), table, descriptor, inline !== 0 ? instance + inline : 0, value);
}

function initializeGlobal(instance: Address, global: Address): void {
  const value = evaluate(instance, follow(global + offsetof<GlobalDescriptor>("initializer")));
  store64(locate(instance, global + offsetof<GlobalDescriptor>("place")), value);
}

function compute(instance: Address, computation: Address): void {
  const left = evaluate(instance, follow(computation + offsetof<ComputationDescriptor>("left")));
  const right = evaluate(instance, follow(computation + offsetof<ComputationDescriptor>("right")));
  const result = calculate(load32(computation + offsetof<ComputationDescriptor>("operation")), left, right);
  store64(locate(instance, computation + offsetof<ComputationDescriptor>("place")), result);
}
