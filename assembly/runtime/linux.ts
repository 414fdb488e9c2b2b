// The system calls that the runtime's core needs. Each returns the kernel's result, or a negated errno.

import { Address, isArm64, syscall } from "./intrinsics";

export const STANDARD_INPUT: i32 = 0;
export const STANDARD_OUTPUT: i32 = 1;
export const STANDARD_ERROR: i32 = 2;

export const EINTR: i64 = 4;
export const EAGAIN: i64 = 11;
export const EPIPE: i64 = 32;
export const ETIMEDOUT: i64 = 110;

export const PROT_NONE: u64 = 0;
export const PROT_READ_WRITE: u64 = 3;
export const PROT_READ_EXECUTE: u64 = 5;

/** The largest page of any target: a multiple of it is aligned everywhere. */
export const LARGEST_PAGE_BYTES: u64 = 65536;

const MAP_PRIVATE: u64 = 0x2;
const MAP_ANONYMOUS: u64 = 0x20;
const MAP_GROWSDOWN: u64 = 0x100;
const MAP_NORESERVE: u64 = 0x4000;
const MAP_FIXED_NOREPLACE: u64 = 0x10_0000;
const MADV_HUGEPAGE: u64 = 14;
const MADV_NOHUGEPAGE: u64 = 15;
const ARCH_SET_GS: u64 = 0x1001;
const FUTEX_WAKE: u64 = 1;
const FUTEX_WAIT_BITSET: u64 = 9;
/** Only such a wait can read a page that is not writable, and only the other kind sees a thread end. */
export const FUTEX_PRIVATE: u64 = 128;
export const SIG_BLOCK: u64 = 0;
export const SIG_UNBLOCK: u64 = 1;
export const SIG_SETMASK: u64 = 2;
const SIGNAL_SET_BYTES: u64 = 8;

/** @inline Makes the call that has the one number on x64 and the other on arm64. */
export function systemCall(
  x64: u64,
  arm64: u64,
  a: u64 = 0,
  b: u64 = 0,
  c: u64 = 0,
  d: u64 = 0,
  e: u64 = 0,
  f: u64 = 0,
): i64 {
  return syscall(isArm64() ? arm64 : x64, a, b, c, d, e, f);
}

export function read(descriptor: i32, buffer: Address, count: u64): i64 {
  return systemCall(0, 63, descriptor, buffer, count);
}

export function write(descriptor: i32, buffer: Address, count: u64): i64 {
  return systemCall(1, 64, descriptor, buffer, count);
}

/** Ends the process. */
export function exit(status: i32): void {
  systemCall(231, 94, status);
}

/** Maps zeroed pages that cost nothing until touched, at `address` or, if that is 0, anywhere. Gives 0 on failure. */
export function mapPages(address: Address, bytes: u64, protection: u64): Address {
  const flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address !== 0 ? MAP_FIXED_NOREPLACE : 0);
  const result = systemCall(9, 222, address, bytes, protection, flags, -1);
  // Kernels before 4.17 take the address as a hint only.
  return result < 0 || (address !== 0 && (result as Address) !== address) ? 0 : (result as Address);
}

/** Like `mapPages`, for pages that count as a stack, and so not against `ulimit -d`. */
export function mapStack(bytes: u64): Address {
  const result = systemCall(
    9,
    222,
    0,
    bytes,
    PROT_READ_WRITE,
    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_GROWSDOWN,
    -1,
  );
  return result < 0 ? 0 : (result as Address);
}

export function unmapPages(address: Address, bytes: u64): i64 {
  return systemCall(11, 215, address, bytes);
}

export function protectPages(address: Address, bytes: u64, protection: u64): i64 {
  return systemCall(10, 226, address, bytes, protection);
}

export function choosePageSize(address: Address, bytes: u64, isHuge: bool): i64 {
  return systemCall(28, 233, address, bytes, isHuge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

export function setSignalAction(signal: i32, action: Address, previous: Address = 0): i64 {
  return systemCall(13, 134, signal, action, previous, SIGNAL_SET_BYTES);
}

export function maskSignals(how: u64, set: Address, previous: Address = 0): i64 {
  return systemCall(14, 135, how, set, previous, SIGNAL_SET_BYTES);
}

/** Takes one of the set's signals off the queue, waiting as long as the `Timespec` says. */
export function takeSignal(set: Address, patience: Address): i64 {
  return systemCall(128, 137, set, 0, patience, SIGNAL_SET_BYTES);
}

export function processId(): i64 {
  return systemCall(39, 172);
}

export function sendSignal(process: i64, signal: i32): i64 {
  return systemCall(62, 129, process, signal);
}

export function exitThread(): void {
  systemCall(60, 93);
}

/** Sleeps while the 32 bits at `word` are `value`. `deadline` is 0 or a `Timespec` on the monotonic clock. */
export function waitWhile(word: Address, value: u32, deadline: Address, flags: u64 = 0): i64 {
  return systemCall(202, 98, word, FUTEX_WAIT_BITSET | flags, value, deadline, 0, u32.MAX_VALUE);
}

export function wake(word: Address): i64 {
  return systemCall(202, 98, word, FUTEX_WAKE, 1);
}

/** Has SIGALRM sent as an `itimerval` says. */
export function setAlarm(times: Address): i64 {
  return systemCall(38, 103, 0, times);
}

export function setSignalStack(stack: Address): i64 {
  return systemCall(131, 132, stack);
}

/** x64 only. */
export function setSegmentBase(base: Address): i64 {
  return syscall(158, ARCH_SET_GS, base, 0, 0, 0, 0);
}
