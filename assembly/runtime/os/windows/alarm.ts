// An alarm stops the thread that has started it, and runs the handler on another, with the first one's registers.

import { Address, callCode } from "../../intrinsics";
import { addressOf, onStack, recordAt } from "../../support/records";
import { GetCurrentThreadId, GetThreadContext, OpenThread, ResumeThread, SuspendThread } from "./dlls/kernel32";
import * as entries from "./entries";
import { Registers, stepOutOfSystem } from "./registers";
import { processState } from "./state";
import { setHandlerStack, ThreadState, threadState } from "./thread-state";
import { setTimer, startTimer } from "./timers";

/** THREAD_SUSPEND_RESUME and THREAD_GET_CONTEXT. */
const STOP_AND_INSPECT: u32 = 0xa;
/** CONTEXT_CONTROL and CONTEXT_INTEGER. */
const GENERAL_REGISTERS: u32 = 0x10_0003;

export function startAlarm(handler: Address, delayMicroseconds: u64, intervalMicroseconds: u64): bool {
  const state = processState();
  state.alarmHandler = handler;
  state.alarmedThread = OpenThread(STOP_AND_INSPECT, 0, GetCurrentThreadId());
  state.alarmedState = addressOf(threadState());
  const delay = min(delayMicroseconds, u64.MAX_VALUE / 1000) * 1000;
  if (state.alarmedThread !== 0)
    state.alarmTimer = startTimer(entries.onAlarm(), 0, delay, (intervalMicroseconds / 1000) as u32);
  return state.alarmTimer !== 0;
}

/** A flag, since a timer that is stopped may still have a call queued. */
export function stopAlarm(): void {
  processState().isAlarmStopped = true;
}

export function resumeAlarm(intervalMicroseconds: u64): void {
  const state = processState();
  setTimer(state.alarmTimer, intervalMicroseconds * 1000, (intervalMicroseconds / 1000) as u32);
  state.isAlarmStopped = false;
}

/** One that comes meanwhile is left to the next. */
export function holdAlarm(isHeld: bool): void {
  threadState()!.holdsAlarm = isHeld;
}

export function onAlarm(): void {
  const state = processState();
  const registers = onStack<Registers>();
  registers.flags = GENERAL_REGISTERS;
  SuspendThread(state.alarmedThread);
  // Only this waits until the thread has stopped.
  if (!GetThreadContext(state.alarmedThread, addressOf(registers))) registers.rip = 0;
  if (state.isAlarmStopped || recordAt<ThreadState>(state.alarmedState).holdsAlarm) {
    ResumeThread(state.alarmedThread);
    return;
  }
  // Unwinding takes a lock that the thread may hold. The next alarm then does without.
  const isFirst = !state.hasAlarmRung;
  state.hasAlarmRung = true;
  if (isFirst) stepOutOfSystem(registers);
  setHandlerStack(state.alarmedState, 0);
  callCode(0, 0, addressOf(registers), state.alarmHandler);
}
