// Sets a word when a time has passed, in someone else's process. That takes a thread that sleeps, since a signal would
// need a handler. The thread is made by the kernel's call alone, with all signals blocked and no privileges.

import { Bytes, Flag, Inline } from "../../../model/abi/record";
import { Address, store64 } from "../../intrinsics";
import { addressOfField, behind } from "../../support/records";
import { timeAfter } from "./clocks";
import { waitWhile, wake, wakeOne } from "./futex";
import { hasPrivileges, shedPrivileges } from "./privileges";
import { processId } from "./process";
import { maskSignals, SIG_SETMASK } from "./signals";
import { ETIMEDOUT } from "./system-calls";
import { endThread, joinThread, SystemThread, startThread } from "./threads";
import { Timespec } from "./timespec";

/** Must be aligned to 16 bytes. */
@unmanaged
export class Deadline {
  thread!: Inline<SystemThread>;
  isCancelled!: Flag;
  time!: Inline<Timespec>;
  /** A child of `fork` has a copy of this record, but no thread. */
  process!: i64;
  word!: Address;
  /** Set until the thread has shed them. */
  hasPrivileges!: Flag;
  protected stack!: Bytes<980>;
}

/** Sets the 64 bits at `word` to ones after so long, and wakes its sleeper. `watcher` is the code of `watchDeadline`. */
export function startDeadline(deadline: Deadline, nanoseconds: u64, word: Address, watcher: Address): bool {
  timeAfter(nanoseconds, deadline.time);
  deadline.isCancelled = false;
  deadline.process = processId();
  deadline.word = word;
  deadline.hasPrivileges = hasPrivileges();

  const blocked = maskSignals(SIG_SETMASK, u64.MAX_VALUE);
  const hasStarted = startThread(deadline.thread, behind(deadline), watcher, 0);
  maskSignals(SIG_SETMASK, blocked);
  if (!hasStarted) return false;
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
    wakeOne(deadline.word);
    break;
  }
  endThread();
}

/** Returns once the thread has ended. */
export function cancelDeadline(deadline: Deadline): void {
  if (deadline.process !== processId()) return;
  deadline.isCancelled = true;
  wake(addressOfField(deadline.isCancelled));
  joinThread(deadline.thread);
}
