// Translates the errors of Windows. The native calls on files give an NTSTATUS, which tells more cases apart than the
// Win32 code that it would become.

import { ErrorCode, Result } from "../types";
import { GetLastError } from "./dlls/kernel32";

/** 0 for a success. A warning counts as a failure. */
export function resultOfStatus(status: i32): Result {
  if (status >= 0) return 0;
  // As constants of the file, the tables would be in every output.
  // biome-ignore format: a row for each NTSTATUS, less the 0xc000_0000 that marks an error
  const rows = memory.data<u16>([
    0x002, ErrorCode.NotSupported as u16, // NOT_IMPLEMENTED
    0x003, ErrorCode.NotSupported as u16, // INVALID_INFO_CLASS
    0x008, ErrorCode.BadDescriptor as u16, // INVALID_HANDLE
    0x00d, ErrorCode.Invalid as u16, // INVALID_PARAMETER
    0x00f, ErrorCode.NoEntry as u16, // NO_SUCH_FILE
    0x010, ErrorCode.NotSupported as u16, // INVALID_DEVICE_REQUEST
    0x017, ErrorCode.NoMemory as u16, // NO_MEMORY
    0x022, ErrorCode.Access as u16, // ACCESS_DENIED
    0x024, ErrorCode.BadDescriptor as u16, // OBJECT_TYPE_MISMATCH
    0x033, ErrorCode.Invalid as u16, // OBJECT_NAME_INVALID
    0x034, ErrorCode.NoEntry as u16, // OBJECT_NAME_NOT_FOUND
    0x035, ErrorCode.Exists as u16, // OBJECT_NAME_COLLISION
    0x03a, ErrorCode.NoEntry as u16, // OBJECT_PATH_NOT_FOUND
    0x043, ErrorCode.Busy as u16, // SHARING_VIOLATION
    0x054, ErrorCode.Busy as u16, // FILE_LOCK_CONFLICT
    0x056, ErrorCode.NoEntry as u16, // DELETE_PENDING
    0x061, ErrorCode.NotPermitted as u16, // PRIVILEGE_NOT_HELD
    0x07f, ErrorCode.NoSpace as u16, // DISK_FULL
    0x09a, ErrorCode.NoMemory as u16, // INSUFFICIENT_RESOURCES
    0x0a2, ErrorCode.ReadOnly as u16, // MEDIA_WRITE_PROTECTED
    0x0b0, ErrorCode.BrokenPipe as u16, // PIPE_DISCONNECTED
    0x0b1, ErrorCode.BrokenPipe as u16, // PIPE_CLOSING
    0x0ba, ErrorCode.IsDirectory as u16, // FILE_IS_A_DIRECTORY
    0x0bb, ErrorCode.NotSupported as u16, // NOT_SUPPORTED
    0x0d4, ErrorCode.CrossDevice as u16, // NOT_SAME_DEVICE
    0x0d9, ErrorCode.WouldBlock as u16, // PIPE_EMPTY
    0x101, ErrorCode.NotEmpty as u16, // DIRECTORY_NOT_EMPTY
    0x103, ErrorCode.NotDirectory as u16, // NOT_A_DIRECTORY
    0x106, ErrorCode.NameTooLong as u16, // NAME_TOO_LONG
    0x11f, ErrorCode.TooManyFiles as u16, // TOO_MANY_OPENED_FILES
    0x121, ErrorCode.Access as u16, // CANNOT_DELETE
    0x123, ErrorCode.NoEntry as u16, // FILE_DELETED
    0x14b, ErrorCode.BrokenPipe as u16, // PIPE_BROKEN
    0x243, ErrorCode.Busy as u16, // USER_MAPPED_FILE
    0x265, ErrorCode.TooManyLinks as u16, // TOO_MANY_LINKS
    0x50b, ErrorCode.LinkLoop as u16, // REPARSE_POINT_ENCOUNTERED, as Linux answers for a link that it may not follow
    0x802, ErrorCode.Quota as u16, // DISK_QUOTA_EXCEEDED
    0x904, ErrorCode.FileTooLarge as u16, // FILE_TOO_LARGE
    0,
  ]);
  return findError(rows, (status as u32) ^ 0xc000_0000);
}

/** Of the Win32 call that has just failed on this thread. */
export function lastError(): Result {
  // biome-ignore format: a row for each code
  const rows = memory.data<u16>([
    1, ErrorCode.NotSupported as u16, // INVALID_FUNCTION
    2, ErrorCode.NoEntry as u16, // FILE_NOT_FOUND
    3, ErrorCode.NoEntry as u16, // PATH_NOT_FOUND
    4, ErrorCode.TooManyFiles as u16, // TOO_MANY_OPEN_FILES
    5, ErrorCode.Access as u16, // ACCESS_DENIED
    6, ErrorCode.BadDescriptor as u16, // INVALID_HANDLE
    8, ErrorCode.NoMemory as u16, // NOT_ENOUGH_MEMORY
    19, ErrorCode.ReadOnly as u16, // WRITE_PROTECT
    21, ErrorCode.NoEntry as u16, // NOT_READY: a drive with no medium
    32, ErrorCode.Busy as u16, // SHARING_VIOLATION
    50, ErrorCode.NotSupported as u16, // NOT_SUPPORTED
    53, ErrorCode.NoEntry as u16, // BAD_NETPATH
    67, ErrorCode.NoEntry as u16, // BAD_NET_NAME
    87, ErrorCode.Invalid as u16, // INVALID_PARAMETER
    109, ErrorCode.BrokenPipe as u16, // BROKEN_PIPE
    112, ErrorCode.NoSpace as u16, // DISK_FULL
    122, ErrorCode.NameTooLong as u16, // INSUFFICIENT_BUFFER
    123, ErrorCode.NoEntry as u16, // INVALID_NAME
    131, ErrorCode.Invalid as u16, // NEGATIVE_SEEK
    206, ErrorCode.NameTooLong as u16, // FILENAME_EXCED_RANGE
    267, ErrorCode.NotDirectory as u16, // DIRECTORY
    1113, ErrorCode.IllegalBytes as u16, // NO_UNICODE_TRANSLATION
    1921, ErrorCode.LinkLoop as u16, // CANT_RESOLVE_FILENAME
    0,
  ]);
  return findError(rows, GetLastError());
}

function findError(rows: usize, code: u32): Result {
  for (let row = rows; load<u16>(row) !== 0; row += 4) {
    if ((load<u16>(row) as u32) === code) return -(load<u16>(row + 2) as Result);
  }
  return -ErrorCode.InputOutput;
}
