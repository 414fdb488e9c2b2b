// Interrupts the calling thread once it has used so much processor time. Its handler runs on that thread's stack.

import { Bytes, Inline } from "../../../model/abi/record";
import { Address, fill, isArm64, load32, stackAllocate } from "../../intrinsics";
import { addressOf, onStack, sizeOf } from "../../support/records";
import { Clock } from "../types";
import { loadKeyRights } from "./intrinsics";
import { LibraryAction, sigaction } from "./libc";
import { EventDetails, Registers, SA_NODEFER, SA_SIGINFO, SIG_DFL } from "./signals";
import { systemCall } from "./system-calls";
import { Timespec, toTimespec } from "./timespec";

/** It is ignored by default and passed on by debuggers, so a stray one does no harm. */
const SIGURG: u32 = 23;
const SA_RESTART: u64 = 0x1000_0000;
const SI_TIMER: i32 = -2;
const SIGEV_THREAD_ID: u32 = 4;
/** In `Registers.saved`: the address of an XSAVE area. Its header has a bit for each component that it holds. */
const X64_EXTENDED_STATE: u32 = 23;
const SAVED_COMPONENTS: u64 = 512;
const KEYS_COMPONENT: u32 = 1 << 9;

/** `sigevent` */
@unmanaged
class TimerEvent {
  value!: u64;
  signal!: u32;
  notification!: u32;
  threadId!: u32;
  protected rest!: Bytes<44>;
}

/** `itimerspec` */
@unmanaged
class TimerTimes {
  interval!: Inline<Timespec>;
  delay!: Inline<Timespec>;
}

/** Gives its id, or -1 if there can be none, as when the process has its own use for the signal. `owner` is not 0. */
export function createTicker(handler: Address, owner: Address): i64 {
  const action = onStack<LibraryAction>();
  sigaction(SIGURG, null, action);
  if (action.handler !== SIG_DFL && action.handler !== handler) return -1;
  fill(addressOf(action), 0, sizeOf<LibraryAction>());
  action.handler = handler;
  action.flags = SA_SIGINFO | SA_RESTART | SA_NODEFER;
  sigaction(SIGURG, action, null);

  const event = onStack<TimerEvent>();
  fill(addressOf(event), 0, sizeOf<TimerEvent>());
  event.value = owner;
  event.signal = SIGURG;
  event.notification = SIGEV_THREAD_ID;
  event.threadId = systemCall(186, 178) as u32;
  const id = stackAllocate(4);
  return systemCall(222, 107, Clock.Thread, addressOf(event), id) === 0 ? (load32(id) as i64) : -1;
}

/** It ticks once. */
export function startTicker(id: i64, nanoseconds: u64): void {
  const times = onStack<TimerTimes>();
  toTimespec(times.interval, 0);
  toTimespec(times.delay, nanoseconds);
  systemCall(223, 110, id, 0, addressOf(times));
}

export function deleteTicker(id: i64): void {
  systemCall(226, 111, id);
}

/** 0 if the handler runs for something else than a tick. */
export function ownerOfTick(details: EventDetails): Address {
  return details.code === SI_TIMER ? details.value : 0;
}

/**
 * A handler starts with no rights to memory that has a protection key, where V8 keeps tables that each call reads.
 * This gives it those of the code that it has interrupted.
 */
export function regainMemoryRights(registers: Registers): void {
  if (isArm64()) return;
  const state = registers.saved[X64_EXTENDED_STATE];
  if (load32(state + SAVED_COMPONENTS) & KEYS_COMPONENT) loadKeyRights(state);
}
