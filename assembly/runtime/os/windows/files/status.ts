// An open file's attributes.

import { Bytes } from "../../../../model/abi/record";
import { Address, fill, store64 } from "../../../intrinsics";
import { addressOf, addressOfField, onStack, sizeOf } from "../../../support/records";
import { FileStatus, FileType, Handle, NewTimes, Result, TimeSource } from "../../types";
import { closeEntry, Entry, FILE_WRITE_ATTRIBUTES, findEntry, reopen } from "./entry";
import { BasicInformation, changeFile, Information, Outcome, queryFile, typeOfOpenFile } from "./information";
import { CloseHandle, GetSystemTimePreciseAsFileTime } from "./kernel32";
import { FILE_TYPE_CHAR, FILE_TYPE_DISK, kindOf } from "./kinds";
import { NtQueryVolumeInformationFile } from "./ntdll";

/** Files' times count ticks since 1601. */
const NANOSECONDS_PER_TICK: u64 = 100;
const TICKS_BEFORE_1970: i64 = 116_444_736_000_000_000;
const FS_VOLUME_INFORMATION: u32 = 1;

/** `FILE_STANDARD_INFORMATION` */
@unmanaged
class StandardInformation {
  allocatedBytes!: u64;
  size!: u64;
  links!: u32;
  protected flags!: u32;
}

/** `FILE_FS_VOLUME_INFORMATION`, with no room for the label. */
@unmanaged
class VolumeInformation {
  creationTime!: u64;
  serialNumber!: u32;
  protected label!: Bytes<12>;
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
  queryFile(handle, Information.Internal, addressOfField(status.inode), 8);
  const volume = onStack<VolumeInformation>();
  volume.serialNumber = 0;
  const outcome = addressOf(onStack<Outcome>());
  NtQueryVolumeInformationFile(handle, outcome, addressOf(volume), sizeOf<VolumeInformation>(), FS_VOLUME_INFORMATION);
  status.device = volume.serialNumber;
  const standard = onStack<StandardInformation>();
  const sized = queryFile(handle, Information.Standard, addressOf(standard), sizeOf<StandardInformation>());
  status.size = standard.size;
  status.links = standard.links;
  return sized;
}

/** @inline */
function nanosecondsOf(ticks: i64): u64 {
  return (max<i64>(ticks - TICKS_BEFORE_1970, 0) as u64) * NANOSECONDS_PER_TICK;
}

export function isSameOpenFile(handle: Handle, otherHandle: Handle): bool {
  const status = onStack<FileStatus>();
  const other = onStack<FileStatus>();
  if (readStatus(handle, status) < 0 || readStatus(otherHandle, other) < 0) return false;
  return status.inode !== 0 && status.device === other.device && status.inode === other.inode;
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
  if (source === TimeSource.Given) store64(field, nanoseconds / NANOSECONDS_PER_TICK + (TICKS_BEFORE_1970 as u64));
}
