// poll_oneoff: waits until a descriptor is ready or a clock has come, and reports all that are by then.

import {
  Address,
  copyForward,
  load8,
  load16,
  load32,
  load64,
  stackAllocate,
  store8,
  store32,
  store64,
} from "../intrinsics";
import { EINTR, mapPages, PROT_READ_WRITE, unmapPages } from "../linux";
import { MONOTONIC_CLOCK, now, Timespec, writeTimespec } from "./clocks";
import { accessOf, findDescriptor, hostOf, Kind, RIGHT_TO_READ, RIGHT_TO_WRITE } from "./descriptors";
import { Errno, errnoOf } from "./errno";
import { guestBytes, Pointer } from "./guest";
import {
  controlDevice,
  FIONREAD,
  POLLERR,
  POLLHUP,
  POLLIN,
  POLLOUT,
  PollRequest,
  poll,
  setPollRequest,
} from "./kernel";

/** More subscriptions than this are worth a mapping of their own. */
const SUBSCRIPTIONS_ON_STACK: u32 = 64;
const ABSOLUTE_TIME: u32 = 1;
const HANGUP: u32 = 1;
const FOREVER: u64 = u64.MAX_VALUE;

const enum EventType {
  Clock,
  Read,
  Write,
}

@unmanaged
class Subscription {
  userData!: u64;
  /** One byte, and padding. */
  type!: u64;
  /** The clock or the descriptor. */
  source!: u32;
  timeout!: u64;
  precision!: u64;
  /** Two bytes, and padding. */
  clockFlags!: u64;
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

/** Its copy, and its request to the kernel. */
const BYTES_PER_SUBSCRIPTION: u32 = (offsetof<Subscription>() + offsetof<PollRequest>()) as u32;

function typeOf(subscription: Address): EventType {
  return load8(subscription + offsetof<Subscription>("type"));
}

function sourceOf(subscription: Address): u32 {
  return load32(subscription + offsetof<Subscription>("source"));
}

/** The nanoseconds that a clock's subscription has yet to wait. `began`: when the call did, in monotonic time. */
function timeLeft(instance: Address, subscription: Address, began: u64): u64 {
  const timeout = load64(subscription + offsetof<Subscription>("timeout"));
  const isAbsolute = load16(subscription + offsetof<Subscription>("clockFlags")) & ABSOLUTE_TIME;
  const passed = isAbsolute ? now(instance, sourceOf(subscription)) : now(instance, MONOTONIC_CLOCK) - began;
  return timeout - min(timeout, passed);
}

function earliestTimeout(instance: Address, first: Address, end: Address, began: u64): u64 {
  let earliest = FOREVER;
  for (let subscription = first; subscription < end; subscription += offsetof<Subscription>()) {
    if (typeOf(subscription) === EventType.Clock) earliest = min(earliest, timeLeft(instance, subscription, began));
  }
  return earliest;
}

/** Checks the subscriptions, and writes a request for each that names a descriptor. Returns their number, or -Errno. */
function prepareRequests(instance: Address, first: Address, end: Address, requests: Address): i64 {
  let count: u64 = 0;
  for (let subscription = first; subscription < end; subscription += offsetof<Subscription>()) {
    const type = typeOf(subscription);
    // Processor time stands still while the process waits.
    if (type > EventType.Write || (type === EventType.Clock && sourceOf(subscription) > MONOTONIC_CLOCK))
      return -Errno.Invalid;
    if (type === EventType.Clock) continue;
    const descriptor = findDescriptor(instance, sourceOf(subscription), Kind.Stream | Kind.File);
    const isRead = type === EventType.Read;
    if (descriptor === 0 || !(accessOf(descriptor) & (isRead ? RIGHT_TO_READ : RIGHT_TO_WRITE)))
      return -Errno.BadDescriptor;
    setPollRequest(requests + count++ * offsetof<PollRequest>(), hostOf(descriptor), isRead ? POLLIN : POLLOUT);
  }
  return count;
}

function readableBytes(request: Address): u64 {
  const count = stackAllocate(4);
  if (controlDevice(load32(request + offsetof<PollRequest>("descriptor")), FIONREAD, count) < 0) return 1;
  // It is negative past a file's end.
  return max<i32>(load32(count) as i32, 0);
}

/** Returns the number of events. */
function writeEvents(
  instance: Address,
  first: Address,
  end: Address,
  requests: Address,
  began: u64,
  events: Address,
): u32 {
  let count: u32 = 0;
  let request = requests;
  for (let subscription = first; subscription < end; subscription += offsetof<Subscription>()) {
    const type = typeOf(subscription);
    let bytes: u64 = 0;
    let state: u32 = 0;
    if (type === EventType.Clock) {
      if (timeLeft(instance, subscription, began) !== 0) continue;
    } else {
      state = load16(request + offsetof<PollRequest>("returnedEvents"));
      bytes = state !== 0 && type === EventType.Read ? readableBytes(request) : 1;
      request += offsetof<PollRequest>();
      if (state === 0) continue;
    }
    const event = events + (count++ as u64) * offsetof<Event>();
    store64(event + offsetof<Event>("userData"), load64(subscription + offsetof<Subscription>("userData")));
    store64(event + offsetof<Event>("error"), Errno.Success);
    store8(event + offsetof<Event>("type"), type);
    store64(event + offsetof<Event>("bytes"), bytes);
    store64(event + offsetof<Event>("flags"), state & (POLLHUP | POLLERR) ? HANGUP : 0);
  }
  return count;
}

/** There is room for the requests behind the subscriptions. */
function awaitEvents(instance: Address, first: Address, end: Address, events: Address, out: Address): Errno {
  const requests = end;
  const requestCount = prepareRequests(instance, first, end, requests);
  if (requestCount < 0) return -requestCount as Errno;
  const timeout = stackAllocate(offsetof<Timespec>() as u32);
  const began = now(instance, MONOTONIC_CLOCK);
  let count: u32 = 0;
  // A wait may end early: by a signal, or because the real-time clock was set back.
  while (count === 0) {
    const left = earliestTimeout(instance, first, end, began);
    const result = poll(requests, requestCount, left === FOREVER ? 0 : writeTimespec(timeout, left));
    if (result >= 0) count = writeEvents(instance, first, end, requests, began, events);
    else if (result !== -EINTR) return errnoOf(result);
  }
  store32(out, count);
  return Errno.Success;
}

export function wasi_poll_oneoff(
  instance: Address,
  subscriptions: Pointer,
  eventsOut: Pointer,
  count: u32,
  countOut: Pointer,
): Errno {
  return pollOnce(instance, subscriptions, 0, eventsOut, count, countOut);
}

/**
 * Works on a copy of the subscriptions, since the guest's events may lie on top of them and change what was checked.
 * The guest's are longer by `identifierBytes`, which come before a clock's fields.
 */
export function pollOnce(
  instance: Address,
  subscriptions: Pointer,
  identifierBytes: u64,
  eventsOut: Pointer,
  count: u32,
  countOut: Pointer,
): Errno {
  if (count === 0) return Errno.Invalid;
  const given = guestBytes(instance, subscriptions, (count as u64) * (identifierBytes + offsetof<Subscription>()));
  const events = guestBytes(instance, eventsOut, (count as u64) * offsetof<Event>());
  const out = guestBytes(instance, countOut, 4);

  const bytes = (count as u64) * BYTES_PER_SUBSCRIPTION;
  const onStack = stackAllocate(SUBSCRIPTIONS_ON_STACK * BYTES_PER_SUBSCRIPTION);
  const first = count <= SUBSCRIPTIONS_ON_STACK ? onStack : mapPages(0, bytes, PROT_READ_WRITE);
  if (first === 0) return Errno.NoMemory;
  const end = first + (count as u64) * offsetof<Subscription>();
  copySubscriptions(first, end, given, identifierBytes);
  const errno = awaitEvents(instance, first, end, events, out);
  if (first !== onStack) unmapPages(first, bytes);
  return errno;
}

function copySubscriptions(first: Address, end: Address, given: Address, identifierBytes: u64): void {
  const size = offsetof<Subscription>() as u64;
  const head = offsetof<Subscription>("source") as u64;
  for (let copy = first, source = given; copy < end; copy += size, source += size + identifierBytes) {
    copyForward(copy, source, head);
    copyForward(copy + head, source + head + (typeOf(source) === EventType.Clock ? identifierBytes : 0), size - head);
  }
}
