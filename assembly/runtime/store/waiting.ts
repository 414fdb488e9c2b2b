// `memory.atomic.wait` and `notify`. The system's own futexes take no 64 bits, keep no order and may wake for nothing, so
// each memory has queues of its own, and each waiter sleeps on a word of its own.
//
// In a library that word is the context's `interruption`. An interruption then ends the sleep by its one store and a
// wake-up, with no lock, which a signal's handler could not take.

import { Trap } from "../../model/abi/trap";
import {
  Address,
  atomicCompareExchange64,
  atomicLoad32,
  atomicLoad64,
  currentContext,
  isLibrary,
  stackAllocate,
  store64,
  trap,
} from "../intrinsics";
import { sleepUntil, Timespec, timeAfter, wakeOne } from "../os/index";
import { lock, unlock } from "../support/lock";
import { addressOfField, onStack } from "../support/records";
import { QUEUE_COUNT, SharedMemory, Waiter, WaitQueue } from "./shared-records";

/** All but the last are the instruction's results. */
const enum Outcome {
  Notified,
  NotEqual,
  TimedOut,
  Interrupted,
}

// What a waiter's signal holds, unless it is an interruption's ones.
const QUIET: u64 = 0;
const NOTIFIED: u64 = 1;

/** 2 ** 64 over the golden ratio, which spreads addresses with any stride. */
const HASH_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

/** The address is aligned and in bounds, as for `memoryNotify`. A negative timeout is none. */
export function memoryWait(memory: SharedMemory, address: Address, expected: u64, bytes: u32, nanoseconds: i64): u32 {
  const queue = queueFor(memory, address);
  const waiter = onStack<Waiter>();
  waiter.address = address;
  waiter.signal = isLibrary() ? addressOfField(currentContext().interruption) : stackAllocate(8);
  if (!isLibrary()) store64(waiter.signal, QUIET);
  noteSynchronizing(true);
  lock(addressOfField(queue.lock));
  const isEqual = (bytes === 8 ? atomicLoad64(address) : (atomicLoad32(address) as u64)) === expected;
  const sleeps = isEqual && nanoseconds !== 0;
  if (sleeps) enqueue(queue, waiter);
  unlock(addressOfField(queue.lock));
  const outcome = sleeps ? sleep(queue, waiter, nanoseconds) : isEqual ? Outcome.TimedOut : Outcome.NotEqual;
  noteSynchronizing(false);
  if (isLibrary() && outcome === Outcome.Interrupted) trap(Trap.Interrupted);
  return outcome;
}

/** Takes the waiter out of the queue, unless a `notify` has. One that has been counted as woken always is. */
function sleep(queue: WaitQueue, waiter: Waiter, nanoseconds: i64): Outcome {
  const signal = waiter.signal;
  const end = nanoseconds < 0 ? null : timeAfter(nanoseconds, onStack<Timespec>());
  let hasTime: bool = true;
  while (hasTime && atomicLoad64(signal) === QUIET) hasTime = sleepUntil(signal, QUIET as u32, end);
  if (atomicCompareExchange64(signal, NOTIFIED, QUIET) === NOTIFIED) return Outcome.Notified;

  lock(addressOfField(queue.lock));
  const isNotified = !waiter.isQueued;
  if (isNotified) atomicCompareExchange64(signal, NOTIFIED, QUIET);
  else dequeue(queue, waiter);
  unlock(addressOfField(queue.lock));
  return isNotified ? Outcome.Notified : hasTime ? Outcome.Interrupted : Outcome.TimedOut;
}

/** Gives how many it has woken. */
export function memoryNotify(memory: SharedMemory, address: Address, most: u64): u32 {
  const queue = queueFor(memory, address);
  let count: u64 = 0;
  noteSynchronizing(true);
  lock(addressOfField(queue.lock));
  for (let waiter = queue.first; waiter !== null && count < most; ) {
    const next: Waiter | null = waiter.next;
    if (waiter.address === address) {
      const signal = waiter.signal;
      dequeue(queue, waiter);
      // From here on the waiter may be gone, and its store with it.
      atomicCompareExchange64(signal, QUIET, NOTIFIED);
      wakeOne(signal);
      count++;
    }
    waiter = next;
  }
  unlock(addressOfField(queue.lock));
  noteSynchronizing(false);
  return count as u32;
}

/** @inline */
function noteSynchronizing(isSynchronizing: bool): void {
  if (isLibrary()) currentContext().store.isSynchronizing = isSynchronizing;
}

function queueFor(memory: SharedMemory, address: Address): WaitQueue {
  return memory.queues[(((address * HASH_FACTOR) >> 32) * QUEUE_COUNT) >> 32];
}

function enqueue(queue: WaitQueue, waiter: Waiter): void {
  const last = queue.last;
  waiter.next = null;
  waiter.previous = last;
  waiter.isQueued = true;
  if (last !== null) last.next = waiter;
  else queue.first = waiter;
  queue.last = waiter;
}

function dequeue(queue: WaitQueue, waiter: Waiter): void {
  const next = waiter.next;
  const previous = waiter.previous;
  if (previous !== null) previous.next = next;
  else queue.first = next;
  if (next !== null) next.previous = previous;
  else queue.last = previous;
  waiter.isQueued = false;
}
