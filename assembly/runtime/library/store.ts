// The C interface's functions on stores. Those in this directory with C's names become a library's symbols. C calls
// them with no context in its register, so they must not trap or give up outside an `enter`; and it leaves the upper
// half of a 32-bit argument undefined, so they take none.

import { CONTEXT_BYTES, Context } from "../../model/abi/context";
import { BacktraceFrame } from "../../model/abi/embedding";
import { InstanceHeader } from "../../model/abi/instance-header";
import { ProgramDescriptor } from "../../model/abi/program";
import { Trap } from "../../model/abi/trap";
import { isRunningGuest } from "../context";
import {
  addByte,
  FAILURE_BYTES,
  fail,
  finishMessage,
  frameCountOfFailure,
  framesOfFailure,
  lastDetail,
  lastStatus,
} from "../failure";
import { wasiState } from "../instance";
import { Address, copyForward, isProcessorSupported, load8, load32, load64, store32, store64 } from "../intrinsics";
import { choosePageSize, mapPages, PROT_NONE, PROT_READ_WRITE, protectPages, unmapPages } from "../linux";
import { thisProgram } from "../program";
import { follow } from "../records";
import { ALIGNMENT, BELOW_STORE_BYTES, CHUNK_BYTES, GUEST_STACK_BYTES, OWN_STACK_BYTES, unmapAll } from "../store";
import { closeAll } from "../wasi/descriptors";
import { stopTimer, TIMER_BYTES } from "./timer";

/** "Gyre" */
export const STORE_MAGIC: u32 = 0x6572_7947;

/** One mapping holds a guard region, the stack and the first chunk: the context, the failure, records and the timer. */
export function store_create(out: Address): Trap {
  store64(out, 0);
  if (!isProcessorSupported()) return Trap.Unsupported;
  const mapping = mapPages(0, BELOW_STORE_BYTES + CHUNK_BYTES, PROT_NONE);
  if (mapping === 0) return Trap.OutOfResources;
  if (protectPages(mapping + BELOW_STORE_BYTES - OWN_STACK_BYTES, OWN_STACK_BYTES + CHUNK_BYTES, PROT_READ_WRITE) < 0) {
    unmapPages(mapping, BELOW_STORE_BYTES + CHUNK_BYTES);
    return Trap.OutOfResources;
  }
  const store = mapping + BELOW_STORE_BYTES;
  choosePageSize(store - OWN_STACK_BYTES, OWN_STACK_BYTES + CHUNK_BYTES, false);
  store64(store + offsetof<Context>("ownStack"), store);
  store32(store + offsetof<Context>("magic"), STORE_MAGIC);
  store32(store + offsetof<Context>("version"), ownVersion());
  store64(store + offsetof<Context>("self"), store);
  store64(store + offsetof<Context>("trapExit"), follow(thisProgram() + offsetof<ProgramDescriptor>("trapExit")));
  store64(store + offsetof<Context>("stackBytes"), GUEST_STACK_BYTES);
  store64(store + offsetof<Context>("mostMemoryBytes"), u64.MAX_VALUE);
  store64(store + offsetof<Context>("failure"), store + CONTEXT_BYTES);
  store64(store + offsetof<Context>("storeNext"), (store + CONTEXT_BYTES + FAILURE_BYTES + ALIGNMENT - 1) & -ALIGNMENT);
  store64(store + offsetof<Context>("storeEnd"), store + CHUNK_BYTES - TIMER_BYTES);
  store64(out, store);
  return Trap.None;
}

export function store_destroy(store: Address): Trap {
  if (store === 0) return Trap.None;
  if (isRunningGuest(store)) return fail(store, Trap.BadArgument, "a store cannot be destroyed while it runs a guest");
  stopTimer(store);
  let instance = load64(store + offsetof<Context>("newestInstance"));
  for (; instance !== 0; instance = load64(instance + offsetof<InstanceHeader>("previous"))) {
    if (wasiState(instance) !== 0) closeAll(instance);
  }
  unmapAll(store);
  unmapPages(store - BELOW_STORE_BYTES, BELOW_STORE_BYTES + CHUNK_BYTES);
  return Trap.None;
}

export function store_limit_memory(store: Address, bytes: u64): void {
  store64(store + offsetof<Context>("mostMemoryBytes"), bytes);
}

/** A host that sets the limit knows its own stack. */
export function store_limit_stack(store: Address, bytes: u64): void {
  store64(store + offsetof<Context>("ownStack"), 0);
  store64(store + offsetof<Context>("stackBytes"), min<u64>(bytes, i64.MAX_VALUE));
}

export function store_status(store: Address): Trap {
  return lastStatus(store);
}

export function store_message(store: Address): Address {
  return finishMessage(store);
}

export function store_backtrace(store: Address, out: Address, room: u64): u64 {
  const count = min<u64>(frameCountOfFailure(store), room);
  copyForward(out, framesOfFailure(store), count * offsetof<BacktraceFrame>());
  return count;
}

export function store_exit_code(store: Address): u32 {
  return lastStatus(store) === Trap.Exited ? lastDetail(store) : 0;
}

export function store_fail(store: Address, message: Address): Trap {
  fail(store, Trap.HostError, "");
  for (let at = message; at !== 0 && load8(at) !== 0; at++) addByte(store, load8(at));
  return Trap.HostError;
}

/** Whether the store has the layout that this library's code expects. */
export function isCompatible(store: Address): bool {
  return load32(store + offsetof<Context>("version")) === ownVersion();
}

function ownVersion(): u32 {
  return load32(thisProgram() + offsetof<ProgramDescriptor>("version"));
}
