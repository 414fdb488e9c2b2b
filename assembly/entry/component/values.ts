// Values on their way in and out. A result points into the collector's objects, which is safe because nothing collects
// between a call's return and its post-return function.

import { ByteWriter } from "../../support/byte-writer";
import { FailureKind, fail } from "../../support/failure";
import { MOST_LIST_BYTES } from "../../support/list-limit";

/** The compiler counts in `i32`, and anything larger is as much too large as its maximum. */
export function liftCount(count: u32): i32 {
  return min<u32>(count, i32.MAX_VALUE) as i32;
}

/** Stores a list or a string. `T` is `string`, or holds elements of `stride` bytes as the canonical ABI lays them out. */
export function lowerList<T>(address: usize, list: T, stride: i32): void {
  if (isString<T>()) {
    // A host traps on ill-formed UTF-8, and a message may quote any bytes of a module.
    lowerList(address, String.UTF8.encode(list as string, false, String.UTF8.ErrorMode.REPLACE), stride);
  } else if (list instanceof ArrayBuffer) {
    lowerSpan(address, changetype<usize>(list), list.byteLength, stride);
  } else if (list instanceof ByteWriter) {
    lowerSpan(address, list.start, list.length, stride);
  } else {
    lowerSpan(address, (list as u32[]).dataStart, (list as u32[]).length * stride, stride);
  }
}

function lowerSpan(address: usize, start: usize, size: i32, stride: i32): void {
  if (size > MOST_LIST_BYTES) fail(FailureKind.Limit, `the answer has ${size} bytes, and must have less than 256 MiB`);
  store<usize>(address, start);
  store<i32>(address + sizeof<usize>(), size / stride);
}
