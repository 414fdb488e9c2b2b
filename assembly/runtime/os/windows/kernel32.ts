// What this folder's own files call in kernel32.dll.

import { Address } from "../../intrinsics";

export declare function VirtualAlloc(address: Address, bytes: u64, type: u32, protection: u32): Address;
export declare function VirtualFree(address: Address, bytes: u64, type: u32): i32;
export declare function VirtualProtect(address: Address, bytes: u64, protection: u32, formerOut: Address): i32;
export declare function VirtualQuery(address: Address, regionOut: Address, room: u64): u64;
export declare function FlushInstructionCache(process: u64, address: Address, bytes: u64): i32;
export declare function GetLastError(): u32;

export declare function GetCurrentProcess(): u64;
export declare function TerminateProcess(process: u64, status: u32): i32;
export declare function GetStdHandle(stream: i32): u64;
export declare function WriteFile(file: u64, bytes: Address, count: u32, countOut: Address, overlapped: Address): i32;
export declare function GetModuleHandleExW(flags: u32, address: Address, moduleOut: Address): i32;

export declare function CreateThread(
  attributes: Address,
  stackBytes: u64,
  code: Address,
  argument: Address,
  flags: u32,
  idOut: Address,
): u64;
export declare function ExitThread(status: u32): void;
export declare function WaitForSingleObject(handle: u64, milliseconds: u32): u32;
export declare function CloseHandle(handle: u64): i32;
export declare function Sleep(milliseconds: u32): void;
export declare function GetCurrentThreadId(): u32;
export declare function OpenThread(access: u32, isInherited: i32, id: u32): u64;
export declare function SuspendThread(thread: u64): u32;
export declare function ResumeThread(thread: u64): u32;
export declare function GetThreadContext(thread: u64, registers: Address): i32;
export declare function GetCurrentThreadStackLimits(lowOut: Address, highOut: Address): void;
export declare function SetThreadStackGuarantee(bytes: Address): i32;
export declare function TlsAlloc(): u32;
export declare function TlsGetValue(slot: u32): Address;
export declare function TlsSetValue(slot: u32, value: Address): i32;

export declare function CreateThreadpoolTimer(callback: Address, data: Address, environment: Address): u64;
export declare function SetThreadpoolTimer(timer: u64, due: Address, periodMilliseconds: u32, slack: u32): void;
export declare function WaitForThreadpoolTimerCallbacks(timer: u64, cancelsPending: i32): void;
export declare function CloseThreadpoolTimer(timer: u64): void;

export declare function AddVectoredExceptionHandler(isFirst: u32, handler: Address): u64;
export declare function RtlPcToFileHeader(address: Address, moduleOut: Address): Address;
export declare function RtlLookupFunctionEntry(address: Address, moduleOut: Address, history: Address): Address;
export declare function RtlVirtualUnwind(
  handlerType: u32,
  module: Address,
  address: Address,
  entry: Address,
  registers: Address,
  handlerDataOut: Address,
  frameOut: Address,
  registerPlacesOut: Address,
): Address;
/** Gives a BOOLEAN. */
export declare function RtlInstallFunctionTableCallback(
  table: u64,
  start: Address,
  bytes: u32,
  finder: Address,
  data: Address,
  debuggerLibrary: Address,
): u32;
export declare function RtlDeleteFunctionTable(table: u64): void;
