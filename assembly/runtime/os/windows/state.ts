// What this folder keeps for the whole process, or in a library for all of its stores.

import { Flag, Inline } from "../../../model/abi/record";
import { Address } from "../../intrinsics";
import { recordAt } from "../../support/records";
import { FileState } from "./files/state";
import { systemData } from "./intrinsics";
import { NetworkState } from "./network/state";

/** It starts zeroed, and must fit in `SYSTEM_DATA_BYTES`. */
@unmanaged
export class ProcessState {
  /** First, where `Stub.CallOnStack` looks for it. */
  fixedMemory!: Address;
  /** An executable's handlers. */
  faultHandler!: Address;
  alarmHandler!: Address;
  /** The thread that the alarm stops, and its `ThreadState`. */
  alarmedThread!: u64;
  alarmedState!: Address;
  hasAlarmRung!: Flag;
  isAlarmStopped!: Flag;
  alarmTimer!: u64;
  /** The index in each thread's local storage of its `ThreadState`. */
  threadSlot!: u32;
  /** A library's. */
  hasFaultRelay!: Flag;
  files!: Inline<FileState>;
  network!: Inline<NetworkState>;
}

/** @inline */
export function processState(): ProcessState {
  return recordAt<ProcessState>(systemData());
}
