// Symbolic links and junctions, which are reparse points ([MS-FSCC] 2.1.2). The runtime reads and follows them itself.

import { Bytes } from "../../../../model/abi/record";
import { Address, copyForward, load8, load64, stackAllocate, store8 } from "../../../intrinsics";
import { addressOf, addressOfField, onStack, recordAt, sizeOf } from "../../../support/records";
import { behindPrefix, lowerCase, SLASH, textOf } from "../../../support/text";
import { ErrorCode, FileType, Handle, MOST_PATH_BYTES, Result } from "../../types";
import { AdjustTokenPrivileges, LookupPrivilegeValueA, OpenProcessToken } from "../dlls/advapi32";
import { CloseHandle, GetCurrentProcess } from "../dlls/kernel32";
import { NtFsControlFile } from "../dlls/ntdll";
import { resultOfStatus } from "../errors";
import { narrow, UNIT_BYTES } from "../wide-text";
import {
  closeEntry,
  DELETE,
  Entry,
  FILE_DIRECTORY_FILE,
  FILE_WRITE_ATTRIBUTES,
  FILE_WRITE_DATA,
  findEntry,
  SHARE_NOTHING,
} from "./entry";
import { spellCurrentDirectory } from "./host-paths";
import { Outcome } from "./information";
import { COLON, turnBackslashes, widenRelativePath } from "./names";
import { createEntry } from "./open";
import { removeOnClose } from "./removal";

/** A link says whether it leads to a directory, and other programs cannot follow one that is wrong about that. */
export const LINKS_TELL_DIRECTORIES: bool = true;

const FSCTL_SET_REPARSE_POINT: u32 = 0x9_00a4;
const FSCTL_GET_REPARSE_POINT: u32 = 0x9_00a8;
const IO_REPARSE_TAG_MOUNT_POINT: u32 = 0xa000_0003;
const IO_REPARSE_TAG_SYMLINK: u32 = 0xa000_000c;
const SYMLINK_FLAG_RELATIVE: u32 = 1;
const MOST_REPARSE_BYTES: u32 = 16384;
/** The tag, `dataBytes` and a reserved field. */
const HEADER_BYTES: u32 = 8;

/** `TOKEN_QUERY` and `TOKEN_ADJUST_PRIVILEGES` */
const TOKEN_ACCESS: u32 = 0x28;
const SE_PRIVILEGE_ENABLED: u32 = 2;

/** `REPARSE_DATA_BUFFER`. The system follows the substitute name, and programs show the other. */
@unmanaged
class ReparsePoint {
  tag!: u32;
  dataBytes!: u16;
  reserved!: u16;
  substituteOffset!: u16;
  substituteBytes!: u16;
  shownOffset!: u16;
  shownBytes!: u16;
  /** A junction has none: its names start here. */
  flags!: u32;
  names!: Bytes;
}

/** `TOKEN_PRIVILEGES`, with one. */
@unmanaged
class Privileges {
  count!: u32;
  identifier!: Bytes<8>;
  attributes!: u32;
}

/** Writes at most `MOST_PATH_BYTES` and no NUL, and gives their number. Absolute contents start with a slash. */
export function readLinkAt(directory: Handle, name: Address, buffer: Address): Result {
  const entry = onStack<Entry>();
  let result = findEntry(entry, directory, name, 0);
  if (result < 0) return result;
  if (entry.type !== FileType.SymbolicLink) return closeEntry(entry, -ErrorCode.Invalid);
  const point = recordAt<ReparsePoint>(stackAllocate(MOST_REPARSE_BYTES));
  result = closeEntry(entry, control(entry.handle, FSCTL_GET_REPARSE_POINT, point, 0, MOST_REPARSE_BYTES));
  if (result < 0) return result;

  const isJunction = point.tag === IO_REPARSE_TAG_MOUNT_POINT;
  if (!isJunction && point.tag !== IO_REPARSE_TAG_SYMLINK) return -ErrorCode.NotSupported;
  const target = (isJunction ? addressOfField(point.flags) : point.names) + point.substituteOffset;
  if (target + point.substituteBytes > addressOf(point) + (result as u64)) return -ErrorCode.InputOutput;
  const length = narrow(target, point.substituteBytes / UNIT_BYTES, buffer, MOST_PATH_BYTES - 1);
  if (length < 0) return length;
  turnBackslashes(buffer, length);
  store8(buffer + (length as u64), 0);
  return isJunction || !(point.flags & SYMLINK_FLAG_RELATIVE) ? respellAbsolute(buffer, length) : length;
}

/** Turns the system's `/??/D:/x` into Win32's `//?/D:/x`, or into `/x` on the working directory's drive. */
function respellAbsolute(text: Address, length: u64): Result {
  const volume = behindPrefix(text, "/??/");
  if (volume === 0) return -ErrorCode.NotPermitted;
  store8(text + 1, SLASH);
  const current = stackAllocate(MOST_PATH_BYTES);
  if (behindPrefix(volume + 1, ":/") === 0 || !spellCurrentDirectory(current)) return length;
  if (load8(current + 1) !== COLON || lowerCase(load8(current)) !== lowerCase(load8(volume))) return length;
  const restLength = text + length - (volume + 2);
  copyForward(text, volume + 2, restLength);
  return restLength;
}

/** The contents are relative. Names such as `C:` are refused in them, so no program can take them for anything else. */
export function createSymbolicLinkAt(contents: Address, directory: Handle, name: Address, isToDirectory: bool): Result {
  const point = recordAt<ReparsePoint>(stackAllocate(MOST_REPARSE_BYTES));
  const room = (MOST_REPARSE_BYTES - sizeOf<ReparsePoint>()) / UNIT_BYTES / 2;
  const length = widenRelativePath(contents, point.names, room);
  if (length < 0) return length;
  const nameBytes = ((length as u32) * UNIT_BYTES) as u16;
  copyForward(point.names + nameBytes, point.names, nameBytes);
  point.tag = IO_REPARSE_TAG_SYMLINK;
  point.dataBytes = (sizeOf<ReparsePoint>() - HEADER_BYTES + 2 * nameBytes) as u16;
  point.reserved = 0;
  point.substituteOffset = 0;
  point.substituteBytes = nameBytes;
  point.shownOffset = nameBytes;
  point.shownBytes = nameBytes;
  point.flags = SYMLINK_FLAG_RELATIVE;

  // It starts as an empty file or directory. It is not shared, so that no other thread can hold it as a directory.
  const entry = onStack<Entry>();
  const access = FILE_WRITE_DATA | FILE_WRITE_ATTRIBUTES | DELETE;
  let result = createEntry(entry, directory, name, access, SHARE_NOTHING, isToDirectory ? FILE_DIRECTORY_FILE : 0);
  if (result < 0) return result;
  result = entry.name.hasSlash ? -ErrorCode.NoEntry : setReparsePoint(entry.handle, point);
  if (result === -ErrorCode.NotPermitted) result = setWithPrivilege(entry.handle, point);
  if (result < 0) removeOnClose(entry);
  // POSIX's answer for a file system that has no links.
  return closeEntry(entry, result === -ErrorCode.NotSupported ? -ErrorCode.NotPermitted : min<Result>(result, 0));
}

/** Outside of Developer Mode it takes a privilege, which even a user who holds it must switch on. */
function setWithPrivilege(handle: Handle, point: ReparsePoint): Result {
  const token = stackAllocate(8);
  const wanted = onStack<Privileges>();
  wanted.count = 1;
  wanted.attributes = SE_PRIVILEGE_ENABLED;
  if (!LookupPrivilegeValueA(0, textOf("SeCreateSymbolicLinkPrivilege"), wanted.identifier))
    return -ErrorCode.NotPermitted;
  if (!OpenProcessToken(GetCurrentProcess(), TOKEN_ACCESS, token)) return -ErrorCode.NotPermitted;
  const previous = onStack<Privileges>();
  previous.count = 0;
  const room = sizeOf<Privileges>();
  AdjustTokenPrivileges(load64(token), 0, addressOf(wanted), room, addressOf(previous), stackAllocate(4));
  const result = setReparsePoint(handle, point);
  AdjustTokenPrivileges(load64(token), 0, addressOf(previous), 0, 0, 0);
  CloseHandle(load64(token));
  return result;
}

function setReparsePoint(handle: Handle, point: ReparsePoint): Result {
  return control(handle, FSCTL_SET_REPARSE_POINT, point, HEADER_BYTES + point.dataBytes, 0);
}

/** Gives the number of bytes that were put out. */
function control(handle: Handle, code: u32, point: ReparsePoint, inputBytes: u32, outputRoom: u32): Result {
  const outcome = onStack<Outcome>();
  const input = inputBytes !== 0 ? addressOf(point) : 0;
  const output = outputRoom !== 0 ? addressOf(point) : 0;
  const status = NtFsControlFile(handle, 0, 0, 0, addressOf(outcome), code, input, inputBytes, output, outputRoom);
  return status < 0 ? resultOfStatus(status) : (outcome.count as Result);
}
