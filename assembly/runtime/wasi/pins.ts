// The table of descriptors, for a guest with threads. No lock is held while the system works, so no call waits for another.
// Instead a call *pins* each descriptor that it looks up, until it returns. Closing one only hides it: its handle and its
// number last until the last pin is gone, so no call ever meets a handle that has come to mean another file.
// Renumbering swaps what two numbers stand for, and closes one.

import { spawnsThreads } from "../intrinsics";
import { ErrorCode, Result } from "../os/types";
import { haltIfEnding } from "../report/ending";
import { lock, unlock } from "../support/lock";
import { addressOfField } from "../support/records";
import { runningContext, threadGroup, threadOf } from "../thread/group";
import { releaseFile } from "./files";
import { Descriptor, Kind, Wasi } from "./state";

export function lockTable(): void {
  lock(addressOfField(threadGroup().descriptorLock));
}

export function unlockTable(): void {
  unlock(addressOfField(threadGroup().descriptorLock));
}

/** @inline For a call that both reads and writes the descriptor's own state. */
export function lockDescriptor(descriptor: Descriptor): void {
  if (spawnsThreads()) lock(addressOfField(descriptor.lock));
}

/** @inline */
export function unlockDescriptor(descriptor: Descriptor): void {
  if (spawnsThreads()) unlock(addressOfField(descriptor.lock));
}

/** @inline */
export function descriptorAt(wasi: Wasi, number: u32): Descriptor {
  return wasi.descriptors[spawnsThreads() ? number ^ wasi.descriptors[number].swap : number];
}

/** `findDescriptor` */
export function pinDescriptor(wasi: Wasi, number: u32, kinds: Kind): Descriptor | null {
  haltIfEnding();
  lockTable();
  const descriptor = isOpen(wasi, number, kinds) ? pin(wasi, number) : null;
  unlockTable();
  return descriptor;
}

/** With the table locked: takes a free number, which is free again after this call unless it is revealed. */
export function reserveNumber(wasi: Wasi, number: u32): void {
  const descriptor = pin(wasi, number);
  // No handle is closed for a stream.
  descriptor.kind = Kind.Stream;
  descriptor.hiddenAs = number + 1;
}

export function reveal(descriptor: Descriptor): void {
  lockTable();
  descriptor.hiddenAs = 0;
  unlockTable();
}

/** Closes what `newNumber` stands for, and gives that number to the descriptor of `oldNumber`. One number twice is a `close`. */
export function replaceNumber(wasi: Wasi, oldNumber: u32, newNumber: u32): Result {
  lockTable();
  const areOpen = isOpen(wasi, oldNumber, Kind.Any) && isOpen(wasi, newNumber, Kind.Any);
  if (areOpen) {
    const kept = oldNumber ^ wasi.descriptors[oldNumber].swap;
    wasi.descriptors[oldNumber].swap = oldNumber ^ newNumber ^ wasi.descriptors[newNumber].swap;
    wasi.descriptors[newNumber].swap = newNumber ^ kept;
    pin(wasi, oldNumber).hiddenAs = oldNumber + 1;
  }
  unlockTable();
  return areOpen ? unpinAll(wasi) : -ErrorCode.BadDescriptor;
}

/** Follows each call of WASI. */
export function releaseDescriptors(): void {
  unpinAll(runningContext().store.newestInstance!.wasiState!);
}

function isOpen(wasi: Wasi, number: u32, kinds: Kind): bool {
  if (number > wasi.highestNumber) return false;
  const descriptor = descriptorAt(wasi, number);
  return descriptor.hiddenAs === 0 && (descriptor.kind & kinds) !== 0;
}

function pin(wasi: Wasi, number: u32): Descriptor {
  const thread = threadOf(runningContext());
  const index = number ^ wasi.descriptors[number].swap;
  const descriptor = wasi.descriptors[index];
  const word = index / 64;
  const bit = (1 as u64) << ((index % 64) as u64);
  if (thread.pins[word] & bit) return descriptor;
  thread.pins[word] = thread.pins[word] | bit;
  const isFirst = thread.pinWordCount === 0;
  const end = isFirst ? word + 1 : max(word + 1, thread.firstPinWord + thread.pinWordCount);
  thread.firstPinWord = isFirst ? word : min(word, thread.firstPinWord);
  thread.pinWordCount = end - thread.firstPinWord;
  descriptor.users += 1;
  return descriptor;
}

/** Gives the error of a handle that this has closed, or 0. */
function unpinAll(wasi: Wasi): Result {
  const thread = threadOf(runningContext());
  let result: Result = 0;
  for (let word = thread.firstPinWord; word < thread.firstPinWord + thread.pinWordCount; word++) {
    for (let rest = thread.pins[word]; rest !== 0; rest &= rest - 1)
      result = min(result, unpin(wasi, wasi.descriptors[word * 64 + (ctz(rest) as u32)]));
    thread.pins[word] = 0;
  }
  thread.pinWordCount = 0;
  return result;
}

function unpin(wasi: Wasi, descriptor: Descriptor): Result {
  lockTable();
  descriptor.users -= 1;
  const isGone = descriptor.users === 0 && descriptor.hiddenAs !== 0;
  const hasOwnHandle = descriptor.kind !== Kind.Stream;
  const handle = descriptor.handle;
  if (isGone) {
    wasi.firstCandidate = min(wasi.firstCandidate, descriptor.hiddenAs - 1);
    descriptor.kind = Kind.Closed;
    descriptor.hiddenAs = 0;
  }
  unlockTable();
  return isGone && hasOwnHandle ? releaseFile(handle) : 0;
}
