// The C interface's functions on instances, and the calls between host and guest.

import { Context } from "../../model/abi/context";
import { ModuleDescriptor } from "../../model/abi/descriptors";
import { FunctionRecord, HostFunction, TypeRecord } from "../../model/abi/instance";
import { ProgramDescriptor } from "../../model/abi/program";
import { Trap } from "../../model/abi/trap";
import { enterGuest } from "../context";
import { exportAt, exportNamed } from "../externs";
import { fail, isUnderWay, leaveWithFailure } from "../failure";
import { contextOf, moduleOf } from "../instance";
import { Address, callCode, currentContext, enter, load64, store64, trap } from "../intrinsics";
import { instantiateOpen } from "../open-world";
import { thisProgram, usesGuardRegions } from "../program";
import { follow, lengthOf } from "../records";
import { extendBacktrace } from "../stack-walk";
import { registerCode } from "../store";
import { describeTrap } from "../trap-words";
import { findHandler } from "../unwinder";
import { isCompatible, store_create, store_destroy } from "./store";

export function instance_create(store: Address, imports: Address, grants: Address, out: Address): Trap {
  const module = follow(thisProgram() + offsetof<ProgramDescriptor>("modules"));
  if (store !== 0) return createInstance(store, module, imports, grants, out);
  let status = store_create(out);
  if (status !== Trap.None) return status;
  const ownStore = load64(out);
  status = createInstance(ownStore, module, imports, grants, out);
  if (status === Trap.None) store64(ownStore + offsetof<Context>("owner"), load64(out));
  else store_destroy(ownStore);
  return status;
}

/** In a store that others share, anything may refer to the instance, so it has to stay. */
export function instance_destroy(instance: Address): Trap {
  if (instance === 0) return Trap.None;
  const store = contextOf(instance);
  return load64(store + offsetof<Context>("owner")) === instance ? store_destroy(store) : Trap.None;
}

export function createInstance(store: Address, module: Address, imports: Address, grants: Address, out: Address): Trap {
  store64(out, 0);
  if (!isCompatible(store)) return Trap.Unsupported;
  return enter(
    module,
    imports,
    grants,
    out,
    store,
    follow(thisProgram() + offsetof<ProgramDescriptor>("buildInstance")),
  );
}

/** Runs as a guest, so that a lack of resources can end it anywhere. */
export function buildInstance(module: Address, imports: Address, grants: Address, out: Address): void {
  const store = currentContext();
  const program = thisProgram();
  if (usesGuardRegions()) callCode(store, 0, 0, follow(program + offsetof<ProgramDescriptor>("relyOnFaults")));
  registerCode(store, program + offsetof<ProgramDescriptor>("codeRanges"));
  const outcome = instantiateOpen(store, module, imports, grants, out);
  if (outcome !== Trap.None) leaveWithFailure(store, outcome);
}

export function instance_store(instance: Address): Address {
  return contextOf(instance);
}

export function instance_export(instance: Address, index: u64): Address {
  const count = lengthOf(moduleOf(instance) + offsetof<ModuleDescriptor>("exports")) as u64;
  return index < count ? exportAt(instance, index as u32) : 0;
}

export function instance_find(instance: Address, name: Address, length: u64): Address {
  return length <= (u32.MAX_VALUE as u64) ? exportNamed(instance, name, length as u32) : 0;
}

export function function_call(store: Address, record: Address, cells: Address): Trap {
  if (record === 0) return fail(store, Trap.NullFunctionReference, "null function reference");
  const type = load64(record + offsetof<FunctionRecord>("type"));
  if (load64(type + offsetof<TypeRecord>("context")) !== store) {
    return fail(store, Trap.BadArgument, "the function belongs to another store");
  }
  return enterGuest(store, load64(type + offsetof<TypeRecord>("entry")), record, cells);
}

/** Called through `Stub.ExposeRegisters` when a `HostFunction` has returned `status`. Goes on at a handler, if at all. */
export function failAfterCallback(host: Address, status: u32, exposed: Address): void {
  const store = contextOf(load64(host + offsetof<HostFunction>("instance")));
  const isPassedOn = isUnderWay(store, status);
  const kind = isPassedOn || status <= (Trap.Interrupted as u32) ? (status as Trap) : Trap.HostError;
  const hasException = load64(store + offsetof<Context>("exception")) !== 0;
  if (!isPassedOn) fail(store, kind, describeTrap(kind));
  else if (kind === Trap.UncaughtException && hasException) findHandler(store, 0, exposed);
  extendBacktrace(store, load64(exposed - 8) - 1, exposed, 0);
  leaveWithFailure(store, kind);
}

/** Stands in for an import that the host may leave out. */
export function trapUnknownImport(): void {
  trap(Trap.UnknownImport);
}
