// How an executable ends. Of several threads, the first to report or to exit ends the process, and any other that tries
// waits for that, as does one that comes to use a descriptor. Its report goes out in one write, so that no guest's output
// lands in the middle.

import {
  Address,
  atomicCompareExchange64,
  atomicLoad64,
  copyForward,
  currentInstance,
  spawnsThreads,
  writesProfile,
} from "../intrinsics";
import { exit, sleepWhile, writeBytes } from "../os/index";
import { STANDARD_ERROR } from "../os/types";
import { saveProfile } from "../profile/file";
import { addressOfField } from "../support/records";
import { REPORT_BYTES, ThreadGroup, threadGroup } from "../thread/group";

/** @inline The runtime writes to standard error only to say why the process ends. */
export function writeOutput(stream: i32, bytes: Address, count: u64): void {
  if (spawnsThreads() && stream === STANDARD_ERROR) addToReport(bytes, count);
  else writeBytes(stream, bytes, count);
}

/** @inline */
export function endProcess(status: i32): void {
  keepCounts();
  if (spawnsThreads()) sendReport(becomeEnder());
  exit(status);
}

/** @inline Only the thread that ends the process writes the profile, so that no other cuts the record short. */
export function keepCounts(): void {
  if (!writesProfile()) return;
  if (spawnsThreads()) becomeEnder();
  saveProfile();
}

/** A report may wait long for its reader. The guest must have no more effects meanwhile. */
export function haltIfEnding(): void {
  if (atomicLoad64(addressOfField(threadGroup().ender)) !== 0) becomeEnder();
}

function addToReport(bytes: Address, count: u64): void {
  const group = becomeEnder();
  for (let done: u64 = 0; done < count; ) {
    if (group.reportLength === REPORT_BYTES) sendReport(group);
    const part = min(count - done, (REPORT_BYTES - group.reportLength) as u64);
    copyForward(group.report + group.reportLength, bytes + done, part);
    group.reportLength += part as u32;
    done += part;
  }
}

function sendReport(group: ThreadGroup): void {
  const length = group.reportLength;
  group.reportLength = 0;
  writeBytes(STANDARD_ERROR, group.report, length);
}

/** Never returns if another thread is that. */
function becomeEnder(): ThreadGroup {
  const group = threadGroup();
  const word = addressOfField(group.ender);
  const other = atomicCompareExchange64(word, 0, currentInstance());
  while (other !== 0 && other !== currentInstance()) sleepWhile(word, other as u32);
  return group;
}
