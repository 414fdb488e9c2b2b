// Makes an instance in a store, where it can be joined to others.

import { FunctionDescriptor, ModuleDescriptor } from "../model/abi/descriptors";
import { FunctionRecord } from "../model/abi/instance";
import { InstanceHeader } from "../model/abi/instance-header";
import { ProgramDescriptor } from "../model/abi/program";
import { Trap } from "../model/abi/trap";
import { enterGuest } from "./context";
import { Extern } from "./externs";
import { fail } from "./failure";
import { meetImports, writeFunction } from "./imports";
import { locate, moduleOf } from "./instance";
import { adoptInstance, initializeInstance, startFunction } from "./instantiate";
import { Address, callCode, load32, load64, store64 } from "./intrinsics";
import { thisProgram } from "./program";
import { follow, isLinked, itemOf, lengthOf } from "./records";
import { allocate } from "./store";
import { describeTrap } from "./trap-words";
import { defineTypes, typeOf } from "./types";

/** Runs the start function too, and only then stores the instance at `out`. `grants` is a `SuppliedGrants`, or 0. */
export function instantiateOpen(
  context: Address,
  module: Address,
  imports: Address,
  grants: Address,
  out: Address,
): Trap {
  const instance = allocate(context, load32(module + offsetof<ModuleDescriptor>("instanceBytes")));
  const exportCount = lengthOf(module + offsetof<ModuleDescriptor>("exports")) as u64;
  adoptInstance(context, instance, module);
  store64(instance + offsetof<InstanceHeader>("externs"), allocate(context, exportCount * offsetof<Extern>()));
  defineTypes(context, instance);
  defineFunctions(instance);
  let outcome = meetImports(instance, imports, grants !== 0);
  if (outcome !== Trap.None) return outcome;

  // Before the segments, which may hand the instance's functions to others even if a later one fails.
  const wasi = thisProgram() + offsetof<ProgramDescriptor>("attachWasi");
  if (grants !== 0 && isLinked(wasi)) callCode(instance, grants, 0, follow(wasi));
  outcome = initializeInstance(instance, 0);
  if (outcome !== Trap.None) return fail(context, outcome, describeTrap(outcome));

  const start = startFunction(instance);
  if (start !== 0) {
    const code = load64(start + offsetof<FunctionRecord>("code"));
    outcome = enterGuest(context, code, load64(start + offsetof<FunctionRecord>("instance")));
  }
  if (outcome === Trap.None) store64(out, instance);
  return outcome;
}

function defineFunctions(instance: Address): void {
  const functions = moduleOf(instance) + offsetof<ModuleDescriptor>("functions");
  for (let i: u32 = 0; i < lengthOf(functions); i++) {
    const descriptor = itemOf<FunctionDescriptor>(functions, i);
    const record = locate(instance, descriptor + offsetof<FunctionDescriptor>("place"));
    const type = typeOf(instance, load32(descriptor + offsetof<FunctionDescriptor>("typeIndex")));
    writeFunction(record, follow(descriptor + offsetof<FunctionDescriptor>("code")), instance, type);
  }
}
