// What files need of ntdll.dll. Win32 has no call that opens a name relative to a handle. All of these are documented
// in the Windows Driver Kit, and give an NTSTATUS.

import { Address } from "../../../intrinsics";

export declare function NtCreateFile(
  handle: Address,
  access: u32,
  objectAttributes: Address,
  outcome: Address,
  allocation: Address,
  fileAttributes: u32,
  sharing: u32,
  disposition: u32,
  options: u32,
  extendedAttributes: Address,
  extendedBytes: u32,
): i32;
export declare function NtReadFile(
  handle: u64,
  event: u64,
  routine: Address,
  routineContext: Address,
  outcome: Address,
  buffer: Address,
  bytes: u32,
  offset: Address,
  key: Address,
): i32;
export declare function NtWriteFile(
  handle: u64,
  event: u64,
  routine: Address,
  routineContext: Address,
  outcome: Address,
  buffer: Address,
  bytes: u32,
  offset: Address,
  key: Address,
): i32;
export declare function NtQueryInformationFile(
  handle: u64,
  outcome: Address,
  information: Address,
  room: u32,
  kind: u32,
): i32;
export declare function NtQueryVolumeInformationFile(
  handle: u64,
  outcome: Address,
  information: Address,
  room: u32,
  kind: u32,
): i32;
export declare function NtSetInformationFile(
  handle: u64,
  outcome: Address,
  information: Address,
  bytes: u32,
  kind: u32,
): i32;
export declare function NtQueryDirectoryFile(
  handle: u64,
  event: u64,
  routine: Address,
  routineContext: Address,
  outcome: Address,
  entries: Address,
  room: u32,
  kind: u32,
  givesOneEntry: u32,
  pattern: Address,
  restarts: u32,
): i32;
export declare function NtFsControlFile(
  handle: u64,
  event: u64,
  routine: Address,
  routineContext: Address,
  outcome: Address,
  control: u32,
  input: Address,
  inputBytes: u32,
  output: Address,
  outputRoom: u32,
): i32;
