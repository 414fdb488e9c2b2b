// wasi-threads. A thread has an instance, a store and a stack of its own. It has in common with the others the shared
// memories, WASI's state and the limit on memory. Its spawner makes its instance, and so learns if there is no room for it.

import { Context } from "../../model/abi/context";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Trap } from "../../model/abi/trap";
import { closedInstance } from "../closed-world";
import { reportTrap } from "../command";
import { releaseHeap } from "../heap/spaces";
import { adoptInstance, initializeInstance, startFunction } from "../instantiate";
import {
  Address,
  atomicExchange64,
  atomicLoad32,
  atomicStore32,
  limitsMemory,
  setInstance,
  unwind,
} from "../intrinsics";
import {
  endThread,
  holdAlarm,
  joinThread,
  lendOwnStack,
  preferPageSize,
  releasePages,
  startThread,
  yieldProcessor,
} from "../os/index";
import { ErrorCode } from "../os/types";
import { thisProgram } from "../program";
import { charge, refund, releaseMappings } from "../store/allocation";
import { lock, unlock } from "../support/lock";
import { addressOf, addressOfField, recordAt } from "../support/records";
import * as addresses from "./addresses";
import { catchFaultsHereToo, enterGuest, mapThread, threadBytes } from "./context";
import { GuestThread, headOf, MOST_THREADS, ThreadHead, threadGroup, threadOf } from "./group";

/** What a native thread usually has. */
const STACK_BYTES: u64 = 8 << 20;
/** All of it counts against a limit on memory. This is twice what wasmtime gives. */
const LIMITED_STACK_BYTES: u64 = 1 << 20;
/** Above the guest's stack: for the runtime's own frames, which report a trap. */
const OUTER_STACK_BYTES: u64 = 64 << 10;

/** `thread-spawn`: gives the new thread's id, or a negative number. */
export function spawnGuestThread(spawner: InstanceHeader, argument: u32, start: Address): i32 {
  const id = takeId();
  if (id === 0) return -ErrorCode.WouldBlock;
  const stackBytes = limitsMemory() ? LIMITED_STACK_BYTES : STACK_BYTES;
  const extraBytes = OUTER_STACK_BYTES + spawner.module.instanceBytes;
  const address = mapThread(stackBytes, extraBytes);
  if (address === 0) {
    giveIdBack(id);
    return -ErrorCode.WouldBlock;
  }
  const context = recordAt<ThreadHead>(address).context;
  const thread = threadOf(context);
  thread.id = id;
  thread.argument = argument;
  thread.start = start;
  thread.mappedBytes = threadBytes(stackBytes, extraBytes);
  // Else each might get a huge page for its first frame.
  preferPageSize(address, thread.mappedBytes, false);
  context.store.mostMemoryBytes = spawner.context.store.mostMemoryBytes;
  if (charge(context.store, thread.mappedBytes) && launch(spawner, context, stackBytes)) return id;
  releaseResources(thread);
  releasePages(address, thread.mappedBytes);
  return -ErrorCode.WouldBlock;
}

function launch(spawner: InstanceHeader, context: Context, stackBytes: u64): bool {
  const thread = threadOf(context);
  const instance = adoptInstance(context, context.stackTop + OUTER_STACK_BYTES, spawner.module);
  instance.wasiState = spawner.wasiState;
  const hasAlarm = thisProgram().timeoutMicroseconds !== 0;
  if (hasAlarm) holdAlarm(true);
  setInstance(addressOf(instance));
  thread.isPreparing = true;
  lendOwnStack(context);
  const outcome = enterGuest(context, addresses.prepareGuestThread(), addressOf(instance));
  thread.isPreparing = false;
  const hasStarted =
    outcome === Trap.None && startThread(thread.system, addressOf(instance), addresses.runGuestThread(), stackBytes);
  setInstance(addressOf(spawner));
  if (hasAlarm && spawner === closedInstance()) holdAlarm(false);
  atomicStore32(addressOfField(thread.mayRun), 1);
  return hasStarted;
}

export function prepareGuestThread(instance: InstanceHeader): void {
  const outcome = initializeInstance(instance, 0);
  if (outcome !== Trap.None) unwind(addressOfField(instance.context.resume), outcome);
}

export function runGuestThread(thread: GuestThread): void {
  const context = headOf(thread).context;
  catchFaultsHereToo(context);
  // Zig's spawner stores the id where the thread clears it, and so must be first. A wake-up could put it behind again.
  while (atomicLoad32(addressOfField(thread.mayRun)) === 0) yieldProcessor();
  const initializer = startFunction(context.store.newestInstance!);
  let outcome = initializer !== 0 ? enterGuest(context, initializer) : Trap.None;
  if (outcome === Trap.None) outcome = enterGuest(context, thread.start, thread.id, thread.argument);
  if (outcome !== Trap.None) reportTrap(context, outcome);

  releaseResources(thread);
  const earlier = recordAt<GuestThread | null>(
    atomicExchange64(addressOfField(threadGroup().lastEnded), addressOf(thread)),
  );
  if (earlier !== null) {
    joinThread(earlier.system);
    releasePages(addressOf(headOf(earlier)), earlier.mappedBytes);
  }
  endThread();
}

/** All but the mapping that it runs in. */
function releaseResources(thread: GuestThread): void {
  const store = headOf(thread).store;
  if (store.heap !== null) releaseHeap(store.heap);
  releaseMappings(store);
  refund(store, store.memoryBytes);
  giveIdBack(thread.id);
}

/** From 1 to `MOST_THREADS`, in turn, so that none comes again soon. 0 if all are taken. */
function takeId(): u32 {
  const group = threadGroup();
  let id: u32 = 0;
  lock(addressOfField(group.idLock));
  for (let step: u32 = 0; step < MOST_THREADS && id === 0; step++) {
    const index = (group.lastId + step) % MOST_THREADS;
    const word = group.takenIds[index / 64];
    if (word & bitOf(index)) continue;
    group.takenIds[index / 64] = word | bitOf(index);
    id = index + 1;
    group.lastId = id;
  }
  unlock(addressOfField(group.idLock));
  return id;
}

function giveIdBack(id: u32): void {
  const group = threadGroup();
  const index = id - 1;
  lock(addressOfField(group.idLock));
  group.takenIds[index / 64] = group.takenIds[index / 64] & ~bitOf(index);
  unlock(addressOfField(group.idLock));
}

function bitOf(index: u32): u64 {
  return (1 as u64) << ((index % 64) as u64);
}
