// What this folder keeps for each thread that runs an executable's guest. Handlers run on the thread's own stack, so the
// room that the runtime sets aside for theirs holds this record instead. The system's own threads have none.

import { Flag } from "../../../model/abi/record";
import { Address } from "../../intrinsics";
import { addressOf, recordAt } from "../../support/records";
import { TlsGetValue, TlsSetValue } from "./dlls/kernel32";
import { Registers } from "./registers";
import { processState } from "./state";

@unmanaged
export class ThreadState {
  /** The lowest address of its stack. */
  stackBottom!: Address;
  /** The stack has lost its guard pages since it was last prepared. */
  hasOverflowed!: Flag;
  holdsAlarm!: Flag;
}

export function threadState(): ThreadState | null {
  return recordAt<ThreadState | null>(TlsGetValue(processState().threadSlot));
}

export function setHandlerStack(start: Address, _bytes: u64): i64 {
  return TlsSetValue(processState().threadSlot, start) ? 0 : -1;
}

/** @inline */
export function handlerStackOf(_registers: Registers): Address {
  return addressOf(threadState());
}
