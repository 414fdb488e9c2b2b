// The C interface's functions on a `gyre_store`, which is a context with a store of its own.
//
// The functions in this directory with C's names become a library's symbols. C calls them with no context in its
// register, so they must not trap or give up outside an `enter`; and it leaves the upper half of a 32-bit argument
// undefined, so they take none.

import { CONTEXT_MAGIC, Context } from "../../model/abi/context";
import { BacktraceFrame } from "../../model/abi/embedding";
import { Items, Out } from "../../model/abi/record";
import { Trap } from "../../model/abi/trap";
import { Address, copyForward, enter, isProcessorSupported, load8 } from "../intrinsics";
import { commitPages, MAPS_STACKS, preferPageSize, releasePages, reservePages } from "../os/index";
import { thisProgram } from "../program";
import { ALIGNMENT, CHUNK_BYTES, releaseMappings } from "../store/allocation";
import { addressOf, behind, recordAt, sizeOf } from "../support/records";
import { attachStore, isRunningGuest } from "../thread/context";
import { addByte, fail, finishMessage } from "../thread/failure";
import { closeAll } from "../wasi/descriptors";
import {
  BELOW_CONTEXT_BYTES,
  ChunkHead,
  deadlineOf,
  GUEST_STACK_BYTES,
  MAPPING_BYTES,
  mappingOf,
  OWN_STACK_BYTES,
} from "./layout";
import { stopTimer } from "./timer";

export function store_create(out: Out<Context>): Trap {
  out.value = null;
  if (!isProcessorSupported()) return Trap.Unsupported;
  const mapping = reservePages(0, MAPPING_BYTES);
  if (mapping === 0) return Trap.OutOfResources;
  const chunk = mapping + BELOW_CONTEXT_BYTES;
  if (!commitPages(chunk - OWN_STACK_BYTES, OWN_STACK_BYTES + CHUNK_BYTES)) {
    releasePages(mapping, MAPPING_BYTES);
    return Trap.OutOfResources;
  }
  preferPageSize(chunk - OWN_STACK_BYTES, OWN_STACK_BYTES + CHUNK_BYTES, false);
  const head = recordAt<ChunkHead>(chunk);
  const context = head.context;
  context.magic = CONTEXT_MAGIC;
  context.version = thisProgram().version;
  context.self = chunk;
  if (MAPS_STACKS) context.ownStack = chunk;
  context.trapExit = thisProgram().trapExit.target;
  context.stackBytes = GUEST_STACK_BYTES;
  context.failure = head.failure;
  attachStore(context, head.store);
  head.store.free = (behind(head) + ALIGNMENT - 1) & -ALIGNMENT;
  head.store.freeEnd = addressOf(deadlineOf(context));
  out.value = context;
  return Trap.None;
}

export function store_destroy(context: Context | null): Trap {
  if (context === null) return Trap.None;
  if (isRunningGuest(context))
    return fail(context, Trap.BadArgument, "a store cannot be destroyed while it runs a guest");
  // One may call the host, which may add more.
  for (let next = context.store.newestFinalizer; next !== null; next = context.store.newestFinalizer) {
    context.store.newestFinalizer = next.next;
    enter(addressOf(next.instance), 0, 0, 0, context, next.code);
  }
  stopTimer(context);
  for (let instance = context.store.newestInstance; instance !== null; instance = instance.previous) {
    if (instance.wasiState !== null) closeAll(instance.wasiState);
  }
  releaseMappings(context.store);
  releasePages(mappingOf(context), MAPPING_BYTES);
  return Trap.None;
}

export function store_limit_memory(context: Context, bytes: u64): void {
  context.store.mostMemoryBytes = bytes;
}

/** A host that sets the limit knows its own stack. */
export function store_limit_stack(context: Context, bytes: u64): void {
  context.ownStack = 0;
  context.stackBytes = min<u64>(bytes, i64.MAX_VALUE);
}

export function store_status(context: Context): Trap {
  return context.failure.status;
}

export function store_message(context: Context): Address {
  return finishMessage(context.failure);
}

export function store_backtrace(context: Context, out: Items<BacktraceFrame>, room: u64): u64 {
  const count = min<u64>(context.failure.frameCount, room);
  copyForward(addressOf(out), addressOf(context.failure.frames), count * sizeOf<BacktraceFrame>());
  return count;
}

export function store_exit_code(context: Context): u32 {
  return context.failure.status === Trap.Exited ? context.failure.detail : 0;
}

export function store_fail(context: Context, message: Address): Trap {
  fail(context, Trap.HostError, "");
  for (let at = message; at !== 0 && load8(at) !== 0; at++) addByte(context, load8(at));
  return Trap.HostError;
}

/** Whether the context and its store have the layout that this library's code expects. */
export function isCompatible(context: Context): bool {
  return context.version === thisProgram().version;
}
