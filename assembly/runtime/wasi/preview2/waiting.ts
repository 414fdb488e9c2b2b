// One wait for several descriptors and times. The caller asks its questions twice: the first round collects what to wait
// for, and behind `finishWait` the same questions give what has come.
//
// A descriptor gets one request however often it is asked about, since a system refuses more than it allows open files.

import { HalfWords, Items, Ref } from "../../../model/abi/record";
import {
  addInterest,
  isReadyFor,
  prepareWait,
  readClock,
  requestedHandle,
  WaitRequest,
  waitForAny,
} from "../../os/index";
import { Clock, ErrorCode, FOREVER } from "../../os/types";
import { giveUp } from "../../report/print";
import { addressOf, recordAt, sizeOf } from "../../support/records";
import { MOST_DESCRIPTORS } from "../descriptors";
import { Descriptor } from "../state";
import { growRoom, Session } from "./session";

@unmanaged
export class Wait {
  session!: Ref<Session>;
  requestCount!: u32;
  /** The earliest of the times that are yet to come. */
  deadline!: u64;
}

export function beginWait(wait: Wait, session: Session): Wait {
  wait.session = session;
  wait.requestCount = 0;
  wait.deadline = FOREVER;
  return wait;
}

export function monotonicTime(session: Session): u64 {
  return readClock(session.wasi.clocks, Clock.Monotonic);
}

export function hasCome(wait: Wait, time: u64): bool {
  if (time <= monotonicTime(wait.session)) return true;
  wait.deadline = min(wait.deadline, time);
  return false;
}

export function canTransfer(wait: Wait, descriptor: Descriptor, isWrite: bool): bool {
  const session = wait.session;
  const number = (addressOf(descriptor) - addressOf(session.wasi.descriptors[0])) / sizeOf<Descriptor>();
  const indices = recordAt<HalfWords>(growRoom(session, session.requestIndices, 4 * number + 4, 4 * MOST_DESCRIPTORS));
  // An index may be left over from an earlier wait.
  let index = indices[number];
  if (index >= wait.requestCount || requestedHandle(requestsOf(wait)[index]) !== descriptor.handle) {
    index = wait.requestCount;
    indices[number] = index;
    wait.requestCount++;
    prepareWait(requestsOf(wait)[index], descriptor.handle, isWrite);
  }
  const request = requestsOf(wait)[index];
  addInterest(request, isWrite);
  return isReadyFor(request, isWrite);
}

/** The second round may ask about as many new descriptors as the first did. */
function requestsOf(wait: Wait): Items<WaitRequest> {
  const size = sizeOf<WaitRequest>() as u64;
  const session = wait.session;
  return recordAt<Items<WaitRequest>>(
    growRoom(session, session.requests, size * wait.requestCount, size * 2 * MOST_DESCRIPTORS),
  );
}

/** It may end early, with nothing found. */
export function finishWait(wait: Wait, blocks: bool): void {
  if (!blocks && wait.requestCount === 0) return;
  let patience = blocks ? wait.deadline : 0;
  if (blocks && patience !== FOREVER) patience -= min(patience, monotonicTime(wait.session));
  const result = waitForAny(requestsOf(wait), wait.requestCount, patience);
  if (result < 0 && result !== -ErrorCode.Interrupted) giveUp("the system refuses to wait for so many descriptors");
}
