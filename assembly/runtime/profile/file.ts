// Adds an executable's counts to its profile. The file only ever grows, by one write for each run, so runs need no lock,
// and one that fails cannot harm the others' records.

import {
  BEFORE_CHECKSUM,
  BEFORE_COUNT,
  BEFORE_FIELD,
  COUNTER_BYTES,
  EMPTY_CHECKSUM,
  extendChecksum,
  ProfileDescriptor,
  RECORD_END,
  RECORD_START,
} from "../../model/abi/profile";
import { REPORT_MICROSECONDS, UNABLE_TO_RUN_STATUS } from "../../model/abi/program";
import { Address, load8, load64, profileCounters, stackAllocate, store8, store64 } from "../intrinsics";
import { appendToLog, exit, mapPages, openLog, readLog, resumeAlarm, stopAlarm, writeBytes } from "../os/index";
import { Handle, STANDARD_ERROR } from "../os/types";
import { thisProgram } from "../program";

const MOST_HEADER_BYTES: u32 = 64;
/** Two numbers, each behind a separator. The checksum and the record's end take less. */
const MOST_FIELD_BYTES: u64 = 34;

/** Reached only through the program's descriptor, so that the wall does not admit what it asks of the system. */
export function openProfile(): void {
  const profile = thisProgram().profile.target;
  const file = openLog(profile.path.start);
  const first = stackAllocate(MOST_HEADER_BYTES);
  const length = file < 0 ? file : readLog(file as Handle, first, MOST_HEADER_BYTES);
  if (length < 0) refuse(profile.cannotOpen.start, profile.cannotOpen.length);
  if (!isOwn(profile, first, length)) refuse(profile.isForeign.start, profile.isForeign.length);
  store64(endOfCounters(profile), file);
}

/** Does nothing if the file is not open yet, or has this run's record. The time that it takes does not count against a timeout. */
export function saveProfile(): void {
  const profile = thisProgram().profile.target;
  const file = load64(endOfCounters(profile)) as Handle;
  if (file === 0) return;
  const hasAlarm = thisProgram().timeoutMicroseconds !== 0;
  if (hasAlarm) stopAlarm();
  store64(endOfCounters(profile), 0);
  if (!appendRecord(profile, file)) writeBytes(STANDARD_ERROR, profile.cannotWrite.start, profile.cannotWrite.length);
  if (hasAlarm) resumeAlarm(REPORT_MICROSECONDS);
}

function endOfCounters(profile: ProfileDescriptor): Address {
  return profileCounters() + (profile.counterCount as u64) * COUNTER_BYTES;
}

function refuse(message: Address, length: u32): void {
  writeBytes(STANDARD_ERROR, message, length);
  exit(UNABLE_TO_RUN_STATUS);
}

/** The file may be empty, and a record may have been cut short even in its header. */
function isOwn(profile: ProfileDescriptor, found: Address, length: u64): bool {
  for (let i: u64 = 0, matched: u64 = 0; i < length && matched < profile.header.length; i++, matched++) {
    if (load8(found + i) === RECORD_START) matched = 0;
    if (load8(found + i) !== load8(profile.header.start + matched)) return false;
  }
  return true;
}

function appendRecord(profile: ProfileDescriptor, file: Handle): bool {
  const end = endOfCounters(profile);
  let fields: u64 = 0;
  for (let counter = profileCounters(); counter < end; counter += COUNTER_BYTES) fields += u64(load64(counter) !== 0);
  // Other threads go on counting, so there is room to spare, and no more is written than fits.
  const room = MOST_HEADER_BYTES + (2 * fields + 2) * MOST_FIELD_BYTES;
  const record = mapPages(0, room);
  if (record === 0) return false;
  const limit = record + room - 2 * MOST_FIELD_BYTES;
  let cursor = record;
  for (let i: u64 = 0; i < profile.header.length; i++) store8(cursor++, load8(profile.header.start + i));
  for (let counter = profileCounters(), last = counter; counter < end && cursor <= limit; counter += COUNTER_BYTES) {
    const count = load64(counter);
    if (count === 0) continue;
    cursor = spell(spell(cursor, BEFORE_FIELD, (counter - last) / COUNTER_BYTES), BEFORE_COUNT, count);
    last = counter;
  }
  let checksum = EMPTY_CHECKSUM;
  for (let at = record; at < cursor; at++) checksum = extendChecksum(checksum, load8(at));
  cursor = spell(cursor, BEFORE_CHECKSUM, checksum);
  store8(cursor++, RECORD_END);
  return appendToLog(file, record, cursor - record) === ((cursor - record) as i64);
}

/** Writes a separator and a number in hexadecimal, and gives their end. */
function spell(start: Address, separator: u32, value: u64): Address {
  const digits = (67 - clz(value | 1)) / 4;
  store8(start, separator);
  for (let i: u64 = 0; i < digits; i++) {
    const digit = ((value >> (4 * i)) & 15) as u32;
    store8(start + digits - i, digit + (digit < 10 ? 0x30 : 0x57));
  }
  return start + digits + 1;
}
