// Makes an instance in a store, where it can be joined to others.

import { Context } from "../model/abi/context";
import { ModuleDescriptor } from "../model/abi/descriptors";
import { SuppliedGrants, SuppliedImport } from "../model/abi/embedding";
import { FunctionRecord } from "../model/abi/instance";
import { InstanceHeader } from "../model/abi/instance-header";
import { Items, Out } from "../model/abi/record";
import { describeTrap, Trap } from "../model/abi/trap";
import { functionAt } from "./instance";
import { adoptInstance, initializeInstance, startFunction } from "./instantiate";
import { callCode } from "./intrinsics";
import { thisProgram } from "./program";
import { allocate, releaseAround } from "./store/allocation";
import { meetImports } from "./store/imports";
import { reserveWithMemory } from "./store/memory";
import { Extern } from "./store/records";
import { defineTypes, typesOf } from "./store/types";
import { addressOf, recordAt, sizeOf } from "./support/records";
import { enterGuest } from "./thread/context";
import { fail } from "./thread/failure";

/** Runs the start function too, and only then gives out the instance. */
export function instantiateOpen(
  context: Context,
  module: ModuleDescriptor,
  imports: Items<SuppliedImport> | null,
  grants: SuppliedGrants | null,
  out: Out<InstanceHeader>,
): Trap {
  const instance = allocateInstance(context, module);
  const outcome = meetImports(instance, imports, grants !== null);
  if (outcome === Trap.None) return startInstance(instance, grants, out);
  // Nothing refers to it yet, and a host that tries again and again must not run out of addresses.
  context.store.newestInstance = instance.previous;
  if (module.memoryDistance !== 0) releaseAround(context.store, addressOf(instance));
  return outcome;
}

export function allocateInstance(context: Context, module: ModuleDescriptor): InstanceHeader {
  const store = context.store;
  const distance = module.memoryDistance;
  const address =
    distance !== 0 ? reserveWithMemory(store, module.memories[0], distance) : allocate(store, module.instanceBytes);
  const instance = adoptInstance(context, address, module);
  instance.externs = recordAt<Items<Extern>>(allocate(store, (module.exports.length as u64) * sizeOf<Extern>()));
  defineTypes(store, instance);
  defineFunctions(instance);
  return instance;
}

/** Its imports have been met. */
export function startInstance(instance: InstanceHeader, grants: SuppliedGrants | null, out: Out<InstanceHeader>): Trap {
  const context = instance.context;
  // WASI comes before the segments, which may hand the instance's functions to others even if a later one fails.
  const wasi = thisProgram().attachWasi;
  if (grants !== null && wasi.isLinked) callCode(addressOf(instance), addressOf(grants), 0, wasi.target);
  const distance = instance.module.memoryDistance;
  let outcome = initializeInstance(instance, distance !== 0 ? addressOf(instance) + distance : 0);
  if (outcome !== Trap.None) return fail(context, outcome, describeTrap(outcome));

  const start = recordAt<FunctionRecord | null>(startFunction(instance));
  if (start !== null) outcome = enterGuest(context, start.code, start.instance);
  if (outcome === Trap.None) out.value = instance;
  return outcome;
}

function defineFunctions(instance: InstanceHeader): void {
  for (const descriptor of instance.module.functions) {
    const record = functionAt(instance, descriptor.place);
    record.code = descriptor.code.target;
    record.instance = addressOf(instance);
    record.type = typesOf(instance)[descriptor.typeIndex];
  }
}
