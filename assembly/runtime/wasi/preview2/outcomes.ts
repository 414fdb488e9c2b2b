// The layouts of results. A `result` or an `option` is a byte for its case, and then a payload at that payload's
// alignment. So there is a record for each alignment, and an error's code lies where the value would.

import { Address } from "../../intrinsics";
import { NANOSECONDS_PER_SECOND } from "../../os/types";

/** A list or a string. */
@unmanaged
export class Span {
  start!: Address;
  length!: u64;
}

@unmanaged
export class ByteOutcome {
  /** Of an `option`: whether it has a value. */
  isError!: u8;
  value!: u8;
}

@unmanaged
export class HalfOutcome {
  isError!: u8;
  value!: u32;
  second!: u32;
  third!: u32;
}

@unmanaged
export class WordOutcome {
  isError!: u8;
  value!: u64;
  second!: u64;
  third!: u64;
}

/** A value, or else the complement of the number of a case of the call's `error-code`. */
export type Answer = i64;

export function giveByte(out: ByteOutcome, answer: Answer): void {
  out.isError = u8(answer < 0);
  out.value = (answer < 0 ? ~answer : answer) as u8;
}

export function giveHalf(out: HalfOutcome, answer: Answer): void {
  out.isError = u8(answer < 0);
  out.value = (answer < 0 ? ~answer : answer) as u32;
}

export function giveWord(out: WordOutcome, answer: Answer): void {
  out.isError = u8(answer < 0);
  out.value = answer < 0 ? ~answer : answer;
}

/** The answer is the list's length. */
export function giveList(out: WordOutcome, start: Address, answer: Answer): void {
  giveWord(out, answer < 0 ? answer : (start as Answer));
  out.second = answer;
}

@unmanaged
export class Datetime {
  seconds!: u64;
  /** Four bytes, and padding. */
  nanoseconds!: u64;
}

export function giveDatetime(out: Datetime, nanoseconds: u64): void {
  out.seconds = nanoseconds / NANOSECONDS_PER_SECOND;
  out.nanoseconds = nanoseconds % NANOSECONDS_PER_SECOND;
}
