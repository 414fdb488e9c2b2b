// poll_oneoff. It works on a copy of the subscriptions, since the guest's events may lie on top of them.

import { Bytes, Items } from "../../../model/abi/record";
import { fill, stackAllocate } from "../../intrinsics";
import { mapPages, releasePages } from "../../os/index";
import { Clock, ErrorCode, Readiness, Result } from "../../os/types";
import { addressOf, behind, recordAt, sizeOf } from "../../support/records";
import { findTransferable } from "../descriptors";
import { readableBytesOfFile } from "../files";
import { awaitAny, BYTES_PER_POLLABLE, Pollable } from "../poll";
import { Wasi } from "../state";
import { Errno, Guest, giveCount, guestBytes, Pointer, wasiOf } from "./guest";

/** More subscriptions than this are worth a mapping of their own. */
const SUBSCRIPTIONS_ON_STACK: u32 = 64;
const ABSOLUTE_TIME: u16 = 1;
const HANGUP: u64 = 1;

const enum EventType {
  Clock,
  Read,
  Write,
}

/** Followed by its `Subject`. */
@unmanaged
class Subscription {
  userData!: u64;
  type!: u8;
  protected padding!: Bytes<7>;
}

@unmanaged
class Subject {
  /** The clock or the descriptor. */
  source!: u32;
  timeout!: u64;
  protected precision!: u64;
  clockFlags!: u16;
  protected padding!: Bytes<6>;
}

@unmanaged
class Event {
  userData!: u64;
  error!: u16;
  type!: u8;
  bytes!: u64;
  /** Two bytes, and padding. */
  flags!: u64;
}

export function wasi_poll_oneoff(
  guest: Guest,
  subscriptions: Pointer,
  eventsOut: Pointer,
  count: u32,
  countOut: Pointer,
): Errno {
  return pollOnce(guest, subscriptions, 0, eventsOut, count, countOut);
}

/** The guest's subscriptions are longer by `identifierBytes`, which come before a clock's `Subject`. */
export function pollOnce(
  guest: Guest,
  subscriptions: Pointer,
  identifierBytes: u64,
  eventsOut: Pointer,
  count: u32,
  countOut: Pointer,
): Errno {
  if (count === 0) return ErrorCode.Invalid;
  const stride = identifierBytes + sizeOf<Subscription>() + sizeOf<Subject>();
  const given = guestBytes(guest, subscriptions, (count as u64) * stride);
  const events = recordAt<Items<Event>>(guestBytes(guest, eventsOut, (count as u64) * sizeOf<Event>()));
  const out = guestBytes(guest, countOut, 4);
  const bytes = (count as u64) * BYTES_PER_POLLABLE;
  const isFew = count <= SUBSCRIPTIONS_ON_STACK;
  const room = isFew ? stackAllocate(SUBSCRIPTIONS_ON_STACK * BYTES_PER_POLLABLE) : mapPages(0, bytes);
  if (room === 0) return ErrorCode.NoMemory;

  const pollables = recordAt<Items<Pollable>>(room);
  let result: Result = 0;
  for (let i: u32 = 0; i < count && result >= 0; i++) {
    result = subscribe(wasiOf(guest), recordAt<Subscription>(given + i * stride), identifierBytes, pollables[i]);
  }
  if (result >= 0) result = awaitAny(wasiOf(guest), pollables, count);
  if (result >= 0) result = writeEvents(pollables, count, events);
  if (!isFew) releasePages(room, bytes);
  return giveCount(result, out);
}

function subscribe(wasi: Wasi, subscription: Subscription, identifierBytes: u64, pollable: Pollable): Result {
  const type = subscription.type as EventType;
  const subject = recordAt<Subject>(behind(subscription) + (type === EventType.Clock ? identifierBytes : 0));
  pollable.userData = subscription.userData;
  pollable.isWrite = type === EventType.Write;
  if (type > EventType.Write) return -ErrorCode.Invalid;
  if (type !== EventType.Clock) {
    pollable.descriptor = findTransferable(wasi, subject.source, pollable.isWrite);
    return pollable.descriptor === null ? -ErrorCode.BadDescriptor : 0;
  }
  pollable.descriptor = null;
  pollable.clock = subject.source;
  pollable.isAbsolute = (subject.clockFlags & ABSOLUTE_TIME) !== 0;
  pollable.time = subject.timeout;
  // Processor time stands still while the process waits.
  return (pollable.clock as u32) > (Clock.Monotonic as u32) ? -ErrorCode.Invalid : 0;
}

/** Returns their number. */
function writeEvents(pollables: Items<Pollable>, count: u32, events: Items<Event>): u32 {
  let written: u32 = 0;
  for (let i: u32 = 0; i < count; i++) {
    const pollable = pollables[i];
    if (pollable.readiness === Readiness.Waiting) continue;
    const event = events[written++];
    fill(addressOf(event), 0, sizeOf<Event>());
    event.userData = pollable.userData;
    if (pollable.descriptor === null) continue;
    event.type = (pollable.isWrite ? EventType.Write : EventType.Read) as u8;
    event.bytes = pollable.isWrite ? 1 : readableBytesOfFile(pollable.descriptor);
    event.flags = pollable.readiness === Readiness.HungUp ? HANGUP : 0;
  }
  return written;
}
