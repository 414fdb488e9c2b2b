// Threads, on stacks that the system makes.

import { Address, callCode, currentInstance, setInstance, spawnsThreads } from "../../intrinsics";
import { addressOf } from "../../support/records";
import { INFINITE } from "./constants";
import { CloseHandle, CreateThread, ExitThread, WaitForSingleObject } from "./dlls/kernel32";
import * as entries from "./entries";
import { SPARE_STACK_BYTES } from "./stacks";

const STACK_SIZE_PARAM_IS_A_RESERVATION: u32 = 0x1_0000;

@unmanaged
export class SystemThread {
  handle!: u64;
  code!: Address;
  instance!: Address;
}

export function startThread(thread: SystemThread, _stackTop: Address, code: Address, stackBytes: u64): bool {
  thread.code = code;
  if (spawnsThreads()) thread.instance = currentInstance();
  const bytes = stackBytes + SPARE_STACK_BYTES;
  thread.handle = CreateThread(
    0,
    bytes,
    entries.onThreadStart(),
    addressOf(thread),
    STACK_SIZE_PARAM_IS_A_RESERVATION,
    0,
  );
  return thread.handle !== 0;
}

export function onThreadStart(thread: SystemThread): void {
  if (spawnsThreads()) setInstance(thread.instance);
  callCode(addressOf(thread), 0, 0, thread.code);
}

export function endThread(): void {
  ExitThread(0);
}

export function joinThread(thread: SystemThread): void {
  WaitForSingleObject(thread.handle, INFINITE);
  CloseHandle(thread.handle);
}
