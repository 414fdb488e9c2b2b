// An open file's attributes.

import { Address, fill, store64 } from "../../../intrinsics";
import { addressOf, addressOfField, onStack, sizeOf } from "../../../support/records";
import { FileStatus, FileType, Handle, NewTimes, Result, TimeSource } from "../../types";
import { FILE_TYPE_CHAR, FILE_TYPE_DISK, NANOSECONDS_PER_STEP, STEPS_FROM_1601_TO_1970 } from "../constants";
import { CloseHandle, GetSystemTimePreciseAsFileTime } from "../dlls/kernel32";
import { closeEntry, Entry, FILE_WRITE_ATTRIBUTES, findEntry, reopen } from "./entry";
import { inodeOf, volumeOf } from "./identity";
import { BasicInformation, changeFile, Information, queryFile, typeOfOpenFile } from "./information";
import { kindOf } from "./kinds";

/** `FILE_STANDARD_INFORMATION` */
@unmanaged
class StandardInformation {
  allocatedBytes!: u64;
  size!: u64;
  links!: u32;
  protected flags!: u32;
}

/** WASI has no type for a pipe. A file system that does not number its volumes or files gives 0 for them. */
export function readStatus(handle: Handle, status: FileStatus): Result {
  fill(addressOf(status), 0, sizeOf<FileStatus>());
  const kind = kindOf(handle);
  if (kind === FILE_TYPE_CHAR) status.type = FileType.CharacterDevice;
  if (kind !== FILE_TYPE_DISK) return 0;
  const basic = onStack<BasicInformation>();
  const result = queryFile(handle, Information.Basic, addressOf(basic), sizeOf<BasicInformation>());
  if (result < 0) return result;
  status.type = typeOfOpenFile(handle, basic.attributes);
  status.accessTime = nanosecondsOf(basic.accessTime);
  status.modificationTime = nanosecondsOf(basic.modificationTime);
  status.changeTime = nanosecondsOf(basic.changeTime);
  status.inode = inodeOf(handle);
  status.device = volumeOf(handle);
  const standard = onStack<StandardInformation>();
  const sized = queryFile(handle, Information.Standard, addressOf(standard), sizeOf<StandardInformation>());
  status.size = standard.size;
  status.links = standard.links;
  return sized;
}

/** @inline */
function nanosecondsOf(steps: i64): u64 {
  return (max<i64>(steps - (STEPS_FROM_1601_TO_1970 as i64), 0) as u64) * NANOSECONDS_PER_STEP;
}

/** Of an entry, even if it is a symbolic link, or with a `name` of 0 of the handle's own file. */
export function setTimes(handle: Handle, name: Address, times: NewTimes): Result {
  if (name !== 0) {
    const entry = onStack<Entry>();
    const result = findEntry(entry, handle, name, FILE_WRITE_ATTRIBUTES);
    return result < 0 ? result : closeEntry(entry, changeTimes(entry.handle, times));
  }
  // The guest's handle may lack the access, and writes through a handle that has set a time no longer update it.
  const other = reopen(handle, FILE_WRITE_ATTRIBUTES);
  // A file that has been removed cannot be opened again.
  if (other < 0) return changeTimes(handle, times);
  const result = changeTimes(other as Handle, times);
  CloseHandle(other);
  return result;
}

function changeTimes(handle: Handle, times: NewTimes): Result {
  const basic = onStack<BasicInformation>();
  fill(addressOf(basic), 0, sizeOf<BasicInformation>());
  encodeTime(addressOfField(basic.accessTime), times.accessSource, times.accessTime);
  encodeTime(addressOfField(basic.modificationTime), times.modificationSource, times.modificationTime);
  return changeFile(handle, Information.Basic, addressOf(basic), sizeOf<BasicInformation>());
}

function encodeTime(field: Address, source: TimeSource, nanoseconds: u64): void {
  if (source === TimeSource.Now) GetSystemTimePreciseAsFileTime(field);
  if (source === TimeSource.Given) store64(field, nanoseconds / NANOSECONDS_PER_STEP + STEPS_FROM_1601_TO_1970);
}
