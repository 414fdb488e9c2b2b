// What this folder calls in kernel32.dll. A FILETIME is 8 bytes that count steps of 100 ns.

import { Address } from "../../../intrinsics";

export declare function GetCommandLineW(): Address;
export declare function GetEnvironmentStringsW(): Address;
export declare function FreeEnvironmentStringsW(block: Address): i32;
export declare function WideCharToMultiByte(
  codePage: u32,
  flags: u32,
  wide: Address,
  units: u32,
  bytes: Address,
  room: u32,
  replacement: Address,
  hasReplacedOut: Address,
): u32;
export declare function CompareStringOrdinal(
  one: Address,
  oneUnits: u32,
  other: Address,
  otherUnits: u32,
  ignoresCase: i32,
): i32;
export declare function GetProcessHeap(): u64;
export declare function HeapAlloc(heap: u64, flags: u32, bytes: u64): Address;
export declare function ExitProcess(status: u32): void;

export declare function GetSystemTimePreciseAsFileTime(timeOut: Address): void;
export declare function GetSystemTimeAdjustment(adjustmentOut: Address, tickOut: Address, isDisabledOut: Address): i32;
export declare function QueryPerformanceCounter(countOut: Address): i32;
export declare function QueryPerformanceFrequency(frequencyOut: Address): i32;
export declare function GetCurrentProcess(): u64;
export declare function GetCurrentThread(): u64;
export declare function GetProcessTimes(
  process: u64,
  creationOut: Address,
  exitOut: Address,
  kernelOut: Address,
  userOut: Address,
): i32;
export declare function GetThreadTimes(
  thread: u64,
  creationOut: Address,
  exitOut: Address,
  kernelOut: Address,
  userOut: Address,
): i32;

export declare function SwitchToThread(): i32;
