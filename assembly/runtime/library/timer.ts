// Interruption. A timeout is a thread that sleeps until the deadline: a signal would need a handler, and reading the
// clock would slow every loop. The thread is made by the kernel's call alone, with all signals blocked and
// no privileges.

import { Context } from "../../model/abi/context";
import { ProgramDescriptor } from "../../model/abi/program";
import { Trap } from "../../model/abi/trap";
import { fail } from "../failure";
import { Address, load32, load64, spawnThread, stackAllocate, store32, store64 } from "../intrinsics";
import { ETIMEDOUT, exitThread, maskSignals, processId, SIG_SETMASK, waitWhile, wake } from "../linux";
import { thisProgram } from "../program";
import { follow } from "../records";
import { CHUNK_BYTES } from "../store";
import { clockTime } from "../wasi/kernel";
import { hasPrivileges, shedPrivileges } from "./privileges";

/** The `Timer`, then its thread's stack. */
export const TIMER_BYTES: u64 = 1024;
const CLOCK_MONOTONIC: i32 = 1;
const NANOSECONDS_PER_SECOND: u64 = 1_000_000_000;
/** CLONE_VM, FS, FILES, SIGHAND, THREAD, SYSVSEM, PARENT_SETTID and CHILD_CLEARTID. */
const THREAD_FLAGS: u64 = 0x0035_0f00;

@unmanaged
class Timer {
  /** The kernel clears it once the thread has ended. */
  threadId!: u32;
  isCancelled!: u32;
  /** The deadline, as a `Timespec`. */
  seconds!: u64;
  nanoseconds!: u64;
  /** A child of `fork` has a copy of this record, but no thread. */
  process!: u64;
  store!: u64;
  /** Set until the thread has shed them. */
  hasPrivileges!: u32;
}

export function store_interrupt(store: Address): void {
  store64(store + offsetof<Context>("interruption"), u64.MAX_VALUE);
}

export function store_set_timeout(store: Address, nanoseconds: u64): Trap {
  stopTimer(store);
  store64(store + offsetof<Context>("interruption"), 0);
  if (nanoseconds === 0) return Trap.None;
  const timer = store + CHUNK_BYTES - TIMER_BYTES;
  const deadline = timer + offsetof<Timer>("seconds");
  clockTime(CLOCK_MONOTONIC, deadline);
  const fraction = load64(timer + offsetof<Timer>("nanoseconds")) + (nanoseconds % NANOSECONDS_PER_SECOND);
  store64(deadline, load64(deadline) + nanoseconds / NANOSECONDS_PER_SECOND + fraction / NANOSECONDS_PER_SECOND);
  store64(timer + offsetof<Timer>("nanoseconds"), fraction % NANOSECONDS_PER_SECOND);
  store32(timer + offsetof<Timer>("isCancelled"), 0);
  store64(timer + offsetof<Timer>("process"), processId());
  store64(timer + offsetof<Timer>("store"), store);
  const isPrivileged = timer + offsetof<Timer>("hasPrivileges");
  store32(isPrivileged, u32(hasPrivileges()));

  const masks = stackAllocate(16);
  store64(masks, u64.MAX_VALUE);
  maskSignals(SIG_SETMASK, masks, masks + 8);
  const code = follow(thisProgram() + offsetof<ProgramDescriptor>("watchDeadline"));
  const result = spawnThread(THREAD_FLAGS, timer + TIMER_BYTES, timer + offsetof<Timer>("threadId"), code);
  maskSignals(SIG_SETMASK, masks + 8);
  if (result < 0) return fail(store, Trap.OutOfResources, "cannot start a thread for the timeout");
  store64(store + offsetof<Context>("timer"), timer);
  while (load32(isPrivileged) !== 0) waitWhile(isPrivileged, 1, 0);
  return Trap.None;
}

export function watchDeadline(timer: Address): void {
  const isPrivileged = timer + offsetof<Timer>("hasPrivileges");
  if (load32(isPrivileged) !== 0) {
    shedPrivileges();
    store32(isPrivileged, 0);
    wake(isPrivileged);
  }
  const cancellation = timer + offsetof<Timer>("isCancelled");
  while (load32(cancellation) === 0) {
    if (waitWhile(cancellation, 0, timer + offsetof<Timer>("seconds")) !== -ETIMEDOUT) continue;
    store_interrupt(load64(timer + offsetof<Timer>("store")));
    break;
  }
  exitThread();
}

/** Returns once the thread has ended. */
export function stopTimer(store: Address): void {
  const timer = load64(store + offsetof<Context>("timer"));
  store64(store + offsetof<Context>("timer"), 0);
  if (timer === 0 || load64(timer + offsetof<Timer>("process")) !== (processId() as u64)) return;
  store32(timer + offsetof<Timer>("isCancelled"), 1);
  wake(timer + offsetof<Timer>("isCancelled"));
  const word = timer + offsetof<Timer>("threadId");
  for (let id = load32(word); id !== 0; id = load32(word)) waitWhile(word, id, 0);
}
