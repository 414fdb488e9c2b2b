// The steps of instantiation that closed and open worlds share. An open world resolves its imports between the two.

import { calculate } from "../abi/arithmetic";
import { Context } from "../abi/context";
import {
  ActiveSegment,
  ComputationDescriptor,
  GlobalDescriptor,
  ModuleDescriptor,
  StorageDescriptor,
} from "../abi/descriptors";
import { InstanceHeader } from "../abi/instance-header";
import { Trap } from "../abi/trap";
import { evaluate, locate, moduleOf } from "./instance";
import { Address, load32, load64, store64 } from "./intrinsics";
import { mapPages, PROT_READ_WRITE } from "./linux";
import { applyData, createMemory } from "./memory";
import { giveUp } from "./print";
import { follow, itemOf, lengthOf } from "./records";
import { applyElements, createTable } from "./table";

/** Maps a zeroed instance at `address` or, if that is 0, anywhere. */
export function allocateInstance(module: Address, address: Address): Address {
  const instance = mapPages(address, load32(module + offsetof<ModuleDescriptor>("instanceBytes")), PROT_READ_WRITE);
  if (instance === 0) giveUp("cannot map the module's instance");
  store64(instance + offsetof<InstanceHeader>("module"), module);
  return instance;
}

/**
 * Makes what the module defines, with its first memory at `memoryAddress` unless that is 0, and applies its active
 * segments. If one does not fit, the earlier ones keep their effect. The start function is left to the caller.
 */
export function initializeInstance(context: Address, instance: Address, memoryAddress: Address): Trap {
  const newest = context + offsetof<Context>("newestInstance");
  store64(instance + offsetof<InstanceHeader>("previous"), load64(newest));
  store64(newest, instance);
  store64(instance + offsetof<InstanceHeader>("context"), context);

  const module = moduleOf(instance);
  const computations = module + offsetof<ModuleDescriptor>("computations");
  for (let i: u32 = 0; i < lengthOf(computations); i++)
    compute(instance, itemOf<ComputationDescriptor>(computations, i));
  createMemories(instance, memoryAddress);
  const tables = module + offsetof<ModuleDescriptor>("tables");
  for (let i: u32 = 0; i < lengthOf(tables); i++) createTable(instance, itemOf<StorageDescriptor>(tables, i));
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
    createMemory(instance, itemOf<StorageDescriptor>(memories, i), i === 0 ? firstAddress : 0);
  }
  const place = module + offsetof<ModuleDescriptor>("firstMemory");
  const first = load32(place) !== 0 ? locate(instance, place) : instance + offsetof<InstanceHeader>("emptyMemory");
  store64(instance + offsetof<InstanceHeader>("firstMemory"), first);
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
