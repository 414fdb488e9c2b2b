// The calls that read a file's attributes and set its times, by descriptor and by path.

import { Inline } from "../../../../model/abi/record";
import { Address } from "../../../intrinsics";
import { ErrorCode, FileStatus, NANOSECONDS_PER_SECOND, NewTimes, Result, TimeSource } from "../../../os/types";
import { onStack } from "../../../support/records";
import { setFileTimes } from "../../descriptors";
import { readPathStatus, setPathTimes } from "../../entries";
import { statusOfFile } from "../../files";
import { Location } from "../../location";
import { ByteOutcome, Datetime, giveDatetime, giveWord, WordOutcome } from "../outcomes";
import { Rep } from "../records";
import { Guest } from "../session";
import { descriptorType, fileAnswer, giveFileResult } from "./codes";
import { descriptorOf } from "./descriptors";
import { FOLLOW_LINKS, locate } from "./locate";

/** An odd number with no pattern in its bits: 2 to the 64th, divided by the golden ratio. */
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

/** The cases of `new-timestamp`. */
const enum NewTime {
  NoChange,
  Now,
  Given,
}

@unmanaged
class OptionalDatetime {
  isSome!: u8;
  value!: Inline<Datetime>;
}

/** The three words are the type, the number of links and the size. */
@unmanaged
class StatOutcome extends WordOutcome {
  accessTime!: Inline<OptionalDatetime>;
  modificationTime!: Inline<OptionalDatetime>;
  changeTime!: Inline<OptionalDatetime>;
}

function giveTime(out: OptionalDatetime, nanoseconds: u64): void {
  out.isSome = 1;
  giveDatetime(out.value, nanoseconds);
}

function giveStatus(result: Result, status: FileStatus, out: StatOutcome): void {
  giveWord(out, result < 0 ? fileAnswer(result) : descriptorType(status.type));
  if (result < 0) return;
  out.second = status.links;
  out.third = status.size;
  giveTime(out.accessTime, status.accessTime);
  giveTime(out.modificationTime, status.modificationTime);
  giveTime(out.changeTime, status.changeTime);
}

/** C libraries take the lower half for the inode. So it tells files apart, and stays as it is when one is written. */
function giveHash(result: Result, status: FileStatus, out: WordOutcome): void {
  giveWord(out, fileAnswer(result));
  if (result < 0) return;
  out.value = status.inode + status.device * SCATTER;
  out.second = status.device;
}

function readStatusAt(
  guest: Guest,
  directory: Rep,
  pathFlags: u32,
  path: Address,
  length: u64,
  status: FileStatus,
): Result {
  const location = locate(guest, onStack<Location>(), directory, path, length);
  return readPathStatus(guest.wasiState!, location, length !== 0, (pathFlags & FOLLOW_LINKS) !== 0, status);
}

export function wasi2_get_type(guest: Guest, rep: Rep, out: ByteOutcome): void {
  const status = onStack<FileStatus>();
  const result = statusOfFile(descriptorOf(guest, rep).handle, status);
  giveFileResult(out, result < 0 ? result : descriptorType(status.type));
}

export function wasi2_stat(guest: Guest, rep: Rep, out: StatOutcome): void {
  const status = onStack<FileStatus>();
  giveStatus(statusOfFile(descriptorOf(guest, rep).handle, status), status, out);
}

export function wasi2_stat_at(
  guest: Guest,
  directory: Rep,
  pathFlags: u32,
  path: Address,
  length: u64,
  out: StatOutcome,
): void {
  const status = onStack<FileStatus>();
  giveStatus(readStatusAt(guest, directory, pathFlags, path, length, status), status, out);
}

export function wasi2_metadata_hash(guest: Guest, rep: Rep, out: WordOutcome): void {
  const status = onStack<FileStatus>();
  giveHash(statusOfFile(descriptorOf(guest, rep).handle, status), status, out);
}

export function wasi2_metadata_hash_at(
  guest: Guest,
  directory: Rep,
  pathFlags: u32,
  path: Address,
  length: u64,
  out: WordOutcome,
): void {
  const status = onStack<FileStatus>();
  giveHash(readStatusAt(guest, directory, pathFlags, path, length, status), status, out);
}

export function wasi2_is_same_object(guest: Guest, rep: Rep, otherRep: Rep): u32 {
  const status = onStack<FileStatus>();
  const other = onStack<FileStatus>();
  if (statusOfFile(descriptorOf(guest, rep).handle, status) < 0) return 0;
  if (statusOfFile(descriptorOf(guest, otherRep).handle, other) < 0) return 0;
  return u32(status.device === other.device && status.inode === other.inode);
}

function sourceOf(time: NewTime): TimeSource {
  if (time === NewTime.Given) return TimeSource.Given;
  return time === NewTime.Now ? TimeSource.Now : TimeSource.Unchanged;
}

/** Whether its nanoseconds fit in 64 bits, as they do until the year 2554. */
function fits(time: NewTime, seconds: u64, nanoseconds: u32): bool {
  return time !== NewTime.Given || seconds <= (u64.MAX_VALUE - nanoseconds) / NANOSECONDS_PER_SECOND;
}

function decodeTimes(
  times: NewTimes,
  access: NewTime,
  accessSeconds: u64,
  accessNanoseconds: u32,
  modification: NewTime,
  modificationSeconds: u64,
  modificationNanoseconds: u32,
): Result {
  times.accessSource = sourceOf(access);
  times.modificationSource = sourceOf(modification);
  times.accessTime = accessSeconds * NANOSECONDS_PER_SECOND + accessNanoseconds;
  times.modificationTime = modificationSeconds * NANOSECONDS_PER_SECOND + modificationNanoseconds;
  const bothFit =
    fits(access, accessSeconds, accessNanoseconds) && fits(modification, modificationSeconds, modificationNanoseconds);
  return bothFit ? 0 : -ErrorCode.Overflow;
}

export function wasi2_set_times(
  guest: Guest,
  rep: Rep,
  access: NewTime,
  accessSeconds: u64,
  accessNanoseconds: u32,
  modification: NewTime,
  modificationSeconds: u64,
  modificationNanoseconds: u32,
  out: ByteOutcome,
): void {
  const times = onStack<NewTimes>();
  const result = decodeTimes(
    times,
    access,
    accessSeconds,
    accessNanoseconds,
    modification,
    modificationSeconds,
    modificationNanoseconds,
  );
  giveFileResult(out, result < 0 ? result : setFileTimes(descriptorOf(guest, rep), times));
}

export function wasi2_set_times_at(
  guest: Guest,
  directory: Rep,
  pathFlags: u32,
  path: Address,
  length: u64,
  access: NewTime,
  accessSeconds: u64,
  accessNanoseconds: u32,
  modification: NewTime,
  modificationSeconds: u64,
  modificationNanoseconds: u32,
  out: ByteOutcome,
): void {
  const times = onStack<NewTimes>();
  const result = decodeTimes(
    times,
    access,
    accessSeconds,
    accessNanoseconds,
    modification,
    modificationSeconds,
    modificationNanoseconds,
  );
  const location = locate(guest, onStack<Location>(), directory, path, length);
  giveFileResult(out, result < 0 ? result : setPathTimes(location, (pathFlags & FOLLOW_LINKS) !== 0, times));
}
