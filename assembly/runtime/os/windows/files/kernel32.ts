// What files and streams need of kernel32.dll.

import { Address } from "../../../intrinsics";

export declare function GetLastError(): u32;
export declare function CloseHandle(handle: u64): i32;
export declare function GetCurrentProcess(): u64;
export declare function WaitForSingleObject(handle: u64, milliseconds: u32): u32;
export declare function AcquireSRWLockExclusive(lock: Address): void;
export declare function ReleaseSRWLockExclusive(lock: Address): void;
export declare function GetProcessHeap(): u64;
export declare function HeapAlloc(heap: u64, flags: u32, bytes: u64): Address;
export declare function HeapFree(heap: u64, flags: u32, block: Address): i32;
export declare function GetSystemTimePreciseAsFileTime(time: Address): void;

export declare function MultiByteToWideChar(
  codePage: u32,
  flags: u32,
  text: Address,
  length: u32,
  units: Address,
  room: u32,
): u32;
export declare function WideCharToMultiByte(
  codePage: u32,
  flags: u32,
  units: Address,
  length: u32,
  text: Address,
  room: u32,
  substitute: Address,
  usedSubstitute: Address,
): u32;
export declare function CompareStringOrdinal(
  one: Address,
  length: u32,
  other: Address,
  otherLength: u32,
  ignoresCase: i32,
): i32;

export declare function CreateFileW(
  path: Address,
  access: u32,
  sharing: u32,
  security: Address,
  disposition: u32,
  flags: u32,
  template: u64,
): u64;
export declare function GetFullPathNameW(path: Address, room: u32, fullPath: Address, lastPart: Address): u32;
export declare function GetFinalPathNameByHandleW(handle: u64, path: Address, room: u32, flags: u32): u32;
export declare function GetCurrentDirectoryW(room: u32, path: Address): u32;
export declare function GetFileType(handle: u64): u32;
export declare function GetFileSizeEx(handle: u64, size: Address): i32;
export declare function SetFilePointerEx(handle: u64, offset: i64, position: Address, whence: u32): i32;
export declare function FlushFileBuffers(handle: u64): i32;
export declare function PeekNamedPipe(
  handle: u64,
  buffer: Address,
  room: u32,
  copied: Address,
  available: Address,
  leftInMessage: Address,
): i32;

export declare function GetStdHandle(stream: i32): u64;
export declare function SetStdHandle(stream: i32, handle: u64): i32;
export declare function GetConsoleMode(handle: u64, mode: Address): i32;
export declare function SetConsoleMode(handle: u64, mode: u32): i32;
export declare function ReadConsoleW(handle: u64, units: Address, room: u32, count: Address, control: Address): i32;
export declare function WriteConsoleW(handle: u64, units: Address, length: u32, count: Address, unused: Address): i32;
