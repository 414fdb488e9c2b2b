// What this folder calls in kernel32.dll.

import { Address } from "../../../intrinsics";

export declare function GetLastError(): u32;
export declare function CloseHandle(handle: u64): i32;
export declare function SetHandleInformation(handle: u64, mask: u32, flags: u32): i32;
export declare function GetFileType(handle: u64): u32;

export declare function PeekNamedPipe(
  pipe: u64,
  buffer: Address,
  room: u32,
  readOut: Address,
  availableOut: Address,
  leftInMessageOut: Address,
): i32;
export declare function PeekConsoleInputW(console: u64, events: Address, room: u32, countOut: Address): i32;
export declare function ReadConsoleInputW(console: u64, events: Address, room: u32, countOut: Address): i32;

export declare function CreateWaitableTimerExW(security: Address, name: Address, flags: u32, access: u32): u64;
export declare function SetWaitableTimer(
  timer: u64,
  dueTime: Address,
  period: u32,
  completion: Address,
  argument: Address,
  resumes: i32,
): i32;
export declare function WaitForSingleObject(handle: u64, milliseconds: u32): u32;
export declare function Sleep(milliseconds: u32): void;

export declare function GetSystemDirectoryW(buffer: Address, room: u32): u32;
export declare function GetComputerNameExW(format: u32, buffer: Address, room: Address): i32;
export declare function CreateFileW(
  path: Address,
  access: u32,
  sharing: u32,
  security: Address,
  disposition: u32,
  flags: u32,
  template: u64,
): u64;
export declare function GetFileSizeEx(file: u64, sizeOut: Address): i32;
export declare function ReadFile(file: u64, buffer: Address, room: u32, countOut: Address, overlapped: Address): i32;
