// Sets a word when a time has passed, in someone else's process. That takes a thread that sleeps, since a signal would
// need a handler. The thread is made by the kernel's call alone, with all signals blocked and no privileges.

import { Bytes, Flag, Inline } from "../../../model/abi/record";
import { Address, store64 } from "../../intrinsics";
import { addressOfField, behind } from "../../support/records";
import { Clock, NANOSECONDS_PER_SECOND } from "../types";
import { askForTime } from "./clocks";
import { waitWhile, wake } from "./futex";
import { spawnThread } from "./intrinsics";
import { hasPrivileges, shedPrivileges } from "./privileges";
import { processId } from "./process";
import { maskSignals, SIG_SETMASK } from "./signals";
import { ETIMEDOUT, systemCall } from "./system-calls";
import { Timespec } from "./timespec";

/** CLONE_VM, FS, FILES, SIGHAND, THREAD, SYSVSEM, PARENT_SETTID and CHILD_CLEARTID. */
const THREAD_FLAGS: u64 = 0x0035_0f00;

/** Must be aligned to 16 bytes. */
@unmanaged
export class Deadline {
  /** The kernel clears it once the thread has ended. It comes first, since the thread is given its address. */
  threadId!: u32;
  isCancelled!: Flag;
  time!: Inline<Timespec>;
  /** A child of `fork` has a copy of this record, but no thread. */
  process!: i64;
  word!: Address;
  /** Set until the thread has shed them. */
  hasPrivileges!: Flag;
  protected stack!: Bytes<980>;
}

/** Sets the 64 bits at `word` to ones after so long. `watcher` is the code of `watchDeadline`. */
export function startDeadline(deadline: Deadline, nanoseconds: u64, word: Address, watcher: Address): bool {
  const time = deadline.time;
  askForTime(Clock.Monotonic, time);
  const fraction = time.nanoseconds + (nanoseconds % NANOSECONDS_PER_SECOND);
  time.seconds += nanoseconds / NANOSECONDS_PER_SECOND + fraction / NANOSECONDS_PER_SECOND;
  time.nanoseconds = fraction % NANOSECONDS_PER_SECOND;
  deadline.isCancelled = false;
  deadline.process = processId();
  deadline.word = word;
  deadline.hasPrivileges = hasPrivileges();

  const blocked = maskSignals(SIG_SETMASK, u64.MAX_VALUE);
  const outcome = spawnThread(THREAD_FLAGS, behind(deadline), addressOfField(deadline.threadId), watcher);
  maskSignals(SIG_SETMASK, blocked);
  if (outcome < 0) return false;
  while (deadline.hasPrivileges) waitWhile(addressOfField(deadline.hasPrivileges), 1, null);
  return true;
}

export function watchDeadline(deadline: Deadline): void {
  if (deadline.hasPrivileges) {
    shedPrivileges();
    deadline.hasPrivileges = false;
    wake(addressOfField(deadline.hasPrivileges));
  }
  while (!deadline.isCancelled) {
    if (waitWhile(addressOfField(deadline.isCancelled), 0, deadline.time) !== -ETIMEDOUT) continue;
    store64(deadline.word, u64.MAX_VALUE);
    break;
  }
  systemCall(60, 93); // ends the thread
}

/** Returns once the thread has ended. */
export function cancelDeadline(deadline: Deadline): void {
  if (deadline.process !== processId()) return;
  deadline.isCancelled = true;
  wake(addressOfField(deadline.isCancelled));
  for (let id = deadline.threadId; id !== 0; id = deadline.threadId)
    waitWhile(addressOfField(deadline.threadId), id, null);
}
