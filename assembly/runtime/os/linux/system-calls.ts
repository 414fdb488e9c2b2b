// Calls the kernel, and translates its errors.

import { ErrorCode, Result } from "../types";
import { syscall, systemCallNumber } from "./intrinsics";

export const EINTR: i64 = 4;
export const EAGAIN: i64 = 11;
export const ETIMEDOUT: i64 = 110;

// biome-ignore format: each row is named by its comment
/** The errno for each `ErrorCode`. */
const ERRNOS: StaticArray<u8> = [
  0, 7, 13, 98, 99, 97, 11, 114, // success 2big acces addrinuse addrnotavail afnosupport again already
  9, 74, 16, 125, 10, 103, 111, 104, // badf badmsg busy canceled child connaborted connrefused connreset
  35, 89, 33, 122, 17, 14, 27, 113, // deadlk destaddrreq dom dquot exist fault fbig hostunreach
  43, 84, 115, 4, 22, 5, 106, 21, // idrm ilseq inprogress intr inval io isconn isdir
  40, 24, 31, 90, 72, 36, 100, 102, // loop mfile mlink msgsize multihop nametoolong netdown netreset
  101, 23, 105, 19, 2, 8, 37, 67, // netunreach nfile nobufs nodev noent noexec nolck nolink
  12, 42, 92, 28, 38, 107, 20, 39, // nomem nomsg noprotoopt nospc nosys notconn notdir notempty
  131, 88, 95, 25, 6, 75, 130, 1, // notrecoverable notsock notsup notty nxio overflow ownerdead perm
  32, 71, 93, 91, 34, 30, 29, 3, // pipe proto protonosupport prototype range rofs spipe srch
  116, 110, 26, 18, // stale timedout txtbsy xdev
];

/** @inline Makes the call that has the one number on x64 and the other on arm64. A failure is a negated errno. */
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
  return syscall(systemCallNumber(x64, arm64), a, b, c, d, e, f);
}

/** A guest has no signals, so one that its host handles must not fail its call. */
function restartedCall(number: u64, a: u64, b: u64, c: u64, d: u64): Result {
  let outcome: i64;
  do outcome = syscall(number, a, b, c, d, 0, 0);
  while (outcome === -EINTR);
  return resultOf(outcome);
}

/** @inline A call that is restarted, and whose errors are translated. */
export function fileCall(x64: u64, arm64: u64, a: u64, b: u64 = 0, c: u64 = 0, d: u64 = 0): Result {
  return restartedCall(systemCallNumber(x64, arm64), a, b, c, d);
}

export function resultOf(outcome: i64): Result {
  if (outcome >= 0) return outcome;
  for (let code = 1; code < ERRNOS.length; code++) if ((ERRNOS[code] as i64) === -outcome) return -code;
  return -ErrorCode.InputOutput;
}
