// Opens one entry of a directory, by the directory's handle. The system is never allowed to follow a link.

import { Inline } from "../../../../model/abi/record";
import { Address, load64, stackAllocate } from "../../../intrinsics";
import { addressOf, onStack, sizeOf } from "../../../support/records";
import { ErrorCode, FileType, Handle, Result } from "../../types";
import { SHARE_ALL } from "../constants";
import { CloseHandle } from "../dlls/kernel32";
import { NtCreateFile } from "../dlls/ntdll";
import { resultOfStatus } from "../errors";
import { UNIT_BYTES } from "../wide-text";
import { attributesOf, FILE_ATTRIBUTE_NORMAL, Outcome, typeOfOpenFile } from "./information";
import { Name, readName } from "./names";

// Access. To read a directory is to list it.
export const FILE_READ_DATA: u32 = 0x1;
export const FILE_WRITE_DATA: u32 = 0x2;
export const FILE_APPEND_DATA: u32 = 0x4;
export const FILE_TRAVERSE: u32 = 0x20;
export const FILE_WRITE_ATTRIBUTES: u32 = 0x100;
export const DELETE: u32 = 0x1_0000;
/** `SYNCHRONIZE` and `FILE_READ_ATTRIBUTES`, which every handle has. */
export const BASIC_ACCESS: u32 = 0x10_0080;

export const SHARE_NOTHING: u32 = 0;
export const FILE_SHARE_DELETE: u32 = 4;

// Dispositions.
export const FILE_OPEN: u32 = 1;
export const FILE_CREATE: u32 = 2;
export const FILE_OPEN_IF: u32 = 3;

// Options.
export const FILE_DIRECTORY_FILE: u32 = 0x1;
export const FILE_WRITE_THROUGH: u32 = 0x2;
const FILE_SYNCHRONOUS_IO_NONALERT: u32 = 0x20;
export const FILE_OPEN_REPARSE_POINT: u32 = 0x20_0000;

/** Without `OBJ_INHERIT`: a program that a library's host starts must not get a guest's files. */
const OBJ_CASE_INSENSITIVE: u32 = 0x40;
/** For a directory that another process turns into a junction while it is open. The first Windows 10 refuses the flag. */
const OBJ_DONT_REPARSE: u32 = 0x1000;

/** `UNICODE_STRING` */
@unmanaged
class CountedText {
  bytes!: u16;
  roomBytes!: u16;
  units!: Address;
}

/** `OBJECT_ATTRIBUTES` */
@unmanaged
class ObjectAttributes {
  bytes!: u32;
  root!: u64;
  name!: Address;
  flags!: u32;
  security!: Address;
  qualityOfService!: Address;
}

@unmanaged
export class Entry {
  directory!: Handle;
  // These three are known once it is open.
  handle!: Handle;
  attributes!: u32;
  type!: FileType;
  name!: Inline<Name>;
}

/** Gives a handle. With no units, it is another one of `root`'s own file. */
export function openRelative(
  root: Handle,
  units: Address,
  length: u32,
  access: u32,
  sharing: u32,
  disposition: u32,
  options: u32,
): Result {
  const name = onStack<CountedText>();
  name.bytes = (length * UNIT_BYTES) as u16;
  name.roomBytes = name.bytes;
  name.units = units;
  const object = onStack<ObjectAttributes>();
  object.bytes = sizeOf<ObjectAttributes>();
  object.root = root;
  object.name = addressOf(name);
  object.flags = OBJ_CASE_INSENSITIVE | (options & FILE_OPEN_REPARSE_POINT ? OBJ_DONT_REPARSE : 0);
  object.security = 0;
  object.qualityOfService = 0;
  const result = openObject(object, access, sharing, disposition, options);
  if (result !== -ErrorCode.Invalid) return result;
  object.flags = OBJ_CASE_INSENSITIVE;
  return openObject(object, access, sharing, disposition, options);
}

function openObject(object: ObjectAttributes, access: u32, sharing: u32, disposition: u32, options: u32): Result {
  const handle = stackAllocate(8);
  const status = NtCreateFile(
    handle,
    access | BASIC_ACCESS,
    addressOf(object),
    addressOf(onStack<Outcome>()),
    0,
    FILE_ATTRIBUTE_NORMAL,
    sharing,
    disposition,
    options | FILE_SYNCHRONOUS_IO_NONALERT,
    0,
    0,
  );
  return status < 0 ? resultOfStatus(status) : (load64(handle) as Result);
}

/** Gives a new handle of the same file, with other access and a position of its own. */
export function reopen(handle: Handle, access: u32): Result {
  return openRelative(handle, 0, 0, access, SHARE_ALL, FILE_OPEN, FILE_OPEN_REPARSE_POINT);
}

/** Opens an entry whose directory and name are filled in. */
export function openNamed(entry: Entry, access: u32, sharing: u32, disposition: u32, options: u32): Result {
  const name = entry.name;
  const unfollowed = options | FILE_OPEN_REPARSE_POINT;
  const handle = openRelative(entry.directory, name.units, name.length, access, sharing, disposition, unfollowed);
  if (handle < 0) return handle;
  entry.handle = handle as Handle;
  const attributes = attributesOf(entry.handle);
  if (attributes < 0) return closeEntry(entry, attributes);
  entry.attributes = attributes as u32;
  entry.type = typeOfOpenFile(entry.handle, entry.attributes);
  return 0;
}

/** Opens one that exists. */
export function findEntry(entry: Entry, directory: Handle, name: Address, access: u32): Result {
  entry.directory = directory;
  let result = readName(entry.name, name);
  if (result >= 0) result = openNamed(entry, access, SHARE_ALL, FILE_OPEN, 0);
  if (result < 0) return result;
  return entry.name.hasSlash && entry.type !== FileType.Directory ? closeEntry(entry, -ErrorCode.NotDirectory) : 0;
}

/** Passes on the result of what was done with it. */
export function closeEntry(entry: Entry, result: Result): Result {
  CloseHandle(entry.handle);
  return result;
}
