// The C interface's functions on instances, and the calls between host and guest.

import { Context } from "../../model/abi/context";
import { ModuleDescriptor } from "../../model/abi/descriptors";
import { SuppliedGrants, SuppliedImport } from "../../model/abi/embedding";
import { ExceptionRecord, ExceptionState } from "../../model/abi/exception";
import { FunctionRecord, HostFunction } from "../../model/abi/instance";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Items, Out } from "../../model/abi/record";
import { describeTrap, Trap } from "../../model/abi/trap";
import { Address, callCode, currentContext, enter, load64, trap } from "../intrinsics";
import { instantiateOpen } from "../open-world";
import { thisProgram, usesGuardRegions } from "../program";
import { registerCode } from "../store/allocation";
import { exportAt, exportNamed } from "../store/externs";
import { Extern } from "../store/records";
import { addressOf, recordAt } from "../support/records";
import { enterGuest } from "../thread/context";
import { fail, leaveWithFailure } from "../thread/failure";
import { extendBacktrace } from "../thread/stack-walk";
import { findHandler } from "../thread/unwinder";
import { ownModule } from "./description";
import { isCompatible, store_create, store_destroy } from "./store";

export function instance_create(
  context: Context | null,
  imports: Items<SuppliedImport> | null,
  grants: SuppliedGrants | null,
  out: Out<InstanceHeader>,
): Trap {
  if (context !== null) return createInstance(context, ownModule(), imports, grants, out);
  const made = recordAt<Out<Context>>(addressOf(out));
  let status = store_create(made);
  const own = made.value;
  if (own === null) return status;
  status = createInstance(own, ownModule(), imports, grants, out);
  if (status === Trap.None) own.store.owner = out.value;
  else store_destroy(own);
  return status;
}

/** In a store that others share, anything may refer to the instance, so it has to stay. */
export function instance_destroy(instance: InstanceHeader | null): Trap {
  return instance !== null && instance.context.store.owner === instance ? store_destroy(instance.context) : Trap.None;
}

export function createInstance(
  context: Context,
  module: ModuleDescriptor,
  imports: Items<SuppliedImport> | null,
  grants: SuppliedGrants | null,
  out: Out<InstanceHeader>,
): Trap {
  out.value = null;
  if (!isCompatible(context)) return Trap.Unsupported;
  const code = thisProgram().buildInstance.target;
  return enter(addressOf(module), addressOf(imports), addressOf(grants), addressOf(out), context, code);
}

/** Runs as a guest, so that a lack of resources can end it anywhere. */
export function buildInstance(
  module: ModuleDescriptor,
  imports: Items<SuppliedImport> | null,
  grants: SuppliedGrants | null,
  out: Out<InstanceHeader>,
): void {
  const context = currentContext();
  prepareStore(context);
  const outcome = instantiateOpen(context, module, imports, grants, out);
  if (outcome !== Trap.None) leaveWithFailure(context, outcome);
}

/** For this library's code. */
export function prepareStore(context: Context): void {
  if (usesGuardRegions()) callCode(addressOf(context), 0, 0, thisProgram().relyOnFaults.target);
  registerCode(context.store, thisProgram().codeRanges);
  if (thisProgram().collectFor.isLinked) context.store.collector = thisProgram().collectFor.target;
}

export function instance_store(instance: InstanceHeader): Context {
  return instance.context;
}

export function instance_export(instance: InstanceHeader, index: u64): Extern | null {
  return index < (instance.module.exports.length as u64) ? exportAt(instance, index as u32) : null;
}

export function instance_find(instance: InstanceHeader, name: Address, length: u64): Extern | null {
  return length <= (u32.MAX_VALUE as u64) ? exportNamed(instance, name, length as u32) : null;
}

export function function_call(context: Context, record: FunctionRecord | null, cells: Address): Trap {
  if (record === null) return fail(context, Trap.NullFunctionReference, describeTrap(Trap.NullFunctionReference));
  if (record.type.store !== context.store)
    return fail(context, Trap.BadArgument, "the function belongs to another store");
  return enterGuest(context, record.type.entry, addressOf(record), cells);
}

/** Called through `Stub.ExposeRegisters` when a callback has returned `status`. Goes on at a handler, if at all. */
export function failAfterCallback(host: HostFunction, status: u32, exposed: Address): void {
  const context = recordAt<InstanceHeader>(host.instance).context;
  const isPassedOn = context.failure.isUnderWay && context.failure.status === status;
  const kind = isPassedOn || status <= (Trap.Interrupted as u32) ? (status as Trap) : Trap.HostError;
  if (!isPassedOn) fail(context, kind, describeTrap(kind));
  else if (kind === Trap.UncaughtException && isInFlight(context.exception)) findHandler(context, 0, exposed);
  extendBacktrace(context, load64(exposed - 8) - 1, exposed, 0);
  leaveWithFailure(context, kind);
}

function isInFlight(exception: ExceptionRecord | null): bool {
  return exception !== null && exception.state !== ExceptionState.Caught;
}

/** Stands in for an import that the host may leave out. */
export function trapUnknownImport(): void {
  trap(Trap.UnknownImport);
}
