// Threads that are made by the kernel's call alone, and so have no state of a C library.

import { Address, atomicLoad32 } from "../../intrinsics";
import { addressOfField } from "../../support/records";
import { waitWhile } from "./futex";
import { spawnThread, systemCallNumber } from "./intrinsics";
import { systemCall } from "./system-calls";

/** CLONE_VM, FS, FILES, SIGHAND, THREAD, SYSVSEM, PARENT_SETTID and CHILD_CLEARTID. An executable's filter admits no others. */
const THREAD_FLAGS: u64 = 0x0035_0f00;

/** It must stay until the thread has ended. As the first field of a larger record, it leads the thread to that. */
@unmanaged
export class SystemThread {
  /** The kernel clears it once the thread has ended. */
  id!: u32;
}

/**
 * Runs `code(thread)`, which must finish with `endThread`, below a top that is aligned to 16 bytes, or unless
 * `MAPS_STACKS` on so many bytes of the system's. The thread inherits the instance, the segment base and the blocked
 * signals, but no stack for handlers. False if the system refuses.
 */
export function startThread(thread: SystemThread, stackTop: Address, code: Address, _stackBytes: u64): bool {
  // The stub makes the call, so it is noted here.
  systemCallNumber(56, 220);
  return spawnThread(THREAD_FLAGS, stackTop, addressOfField(thread.id), code) >= 0;
}

export function endThread(): void {
  systemCall(60, 93);
}

/** Returns once the thread has ended, and so left its stack. */
export function joinThread(thread: SystemThread): void {
  const word = addressOfField(thread.id);
  for (let id = atomicLoad32(word); id !== 0; id = atomicLoad32(word)) waitWhile(word, id, null);
}
