// Reads and changes what the system knows of an open file.

import { Address } from "../../../intrinsics";
import { addressOf, onStack, sizeOf } from "../../../support/records";
import { ErrorCode, FileType, Handle, Result } from "../../types";
import { NtQueryInformationFile, NtSetInformationFile } from "../dlls/ntdll";
import { resultOfStatus } from "../errors";

export const FILE_ATTRIBUTE_READONLY: u32 = 0x1;
export const FILE_ATTRIBUTE_DIRECTORY: u32 = 0x10;
export const FILE_ATTRIBUTE_NORMAL: u32 = 0x80;
export const FILE_ATTRIBUTE_REPARSE_POINT: u32 = 0x400;

/** The bit of a reparse tag which says that the entry stands for another name. */
const NAME_SURROGATE: u32 = 0x2000_0000;

/** `FILE_INFORMATION_CLASS` */
export const enum Information {
  FullDirectory = 2,
  Basic = 4,
  Standard = 5,
  Internal = 6,
  Rename = 10,
  Link = 11,
  Disposition = 13,
  EndOfFile = 20,
  PipeLocal = 24,
  AttributeTag = 35,
  IdFullDirectory = 38,
  Id = 59,
  DispositionEx = 64,
  RenameEx = 65,
}

/** `IO_STATUS_BLOCK` */
@unmanaged
export class Outcome {
  status!: i32;
  count!: u64;
}

/** `FILE_BASIC_INFORMATION`. In a change, a field of 0 leaves that one alone. */
@unmanaged
export class BasicInformation {
  creationTime!: i64;
  accessTime!: i64;
  modificationTime!: i64;
  changeTime!: i64;
  attributes!: u32;
  protected padding!: u32;
}

/** `FILE_ATTRIBUTE_TAG_INFORMATION` */
@unmanaged
class AttributeTag {
  attributes!: u32;
  tag!: u32;
}

export function queryFile(handle: Handle, kind: Information, information: Address, room: u32): Result {
  return resultOfStatus(NtQueryInformationFile(handle, addressOf(onStack<Outcome>()), information, room, kind));
}

export function changeFile(handle: Handle, kind: Information, information: Address, bytes: u32): Result {
  return resultOfStatus(NtSetInformationFile(handle, addressOf(onStack<Outcome>()), information, bytes, kind));
}

/** Whether a request has failed because the file system does not know its kind. */
export function isUnknownRequest(result: Result): bool {
  return result === -ErrorCode.NotSupported || result === -ErrorCode.Invalid;
}

export function attributesOf(handle: Handle): Result {
  const basic = onStack<BasicInformation>();
  const result = queryFile(handle, Information.Basic, addressOf(basic), sizeOf<BasicInformation>());
  return result < 0 ? result : (basic.attributes as Result);
}

/** A junction is a link too. Other reparse points, such as files that are compressed or in a cloud, are what they seem. */
export function typeOfEntry(attributes: u32, tag: u32): FileType {
  if (attributes & FILE_ATTRIBUTE_REPARSE_POINT && tag & NAME_SURROGATE) return FileType.SymbolicLink;
  return attributes & FILE_ATTRIBUTE_DIRECTORY ? FileType.Directory : FileType.RegularFile;
}

/** A reparse point whose tag cannot be read counts as a link, so that the system never gets to follow it. */
export function typeOfOpenFile(handle: Handle, attributes: u32): FileType {
  const found = onStack<AttributeTag>();
  found.tag = NAME_SURROGATE;
  if (attributes & FILE_ATTRIBUTE_REPARSE_POINT)
    queryFile(handle, Information.AttributeTag, addressOf(found), sizeOf<AttributeTag>());
  return typeOfEntry(attributes, found.tag);
}
