// What the runtime calls in kernel32.dll.

import { Address } from "../../../intrinsics";

// Errors and handles.
export declare function GetLastError(): u32;
export declare function CloseHandle(handle: u64): i32;
export declare function SetHandleInformation(handle: u64, mask: u32, flags: u32): i32;
export declare function WaitForSingleObject(handle: u64, milliseconds: u32): u32;

// Memory.
export declare function VirtualAlloc(address: Address, bytes: u64, type: u32, protection: u32): Address;
export declare function VirtualFree(address: Address, bytes: u64, type: u32): i32;
export declare function VirtualProtect(address: Address, bytes: u64, protection: u32, formerOut: Address): i32;
export declare function VirtualQuery(address: Address, regionOut: Address, room: u64): u64;
export declare function FlushInstructionCache(process: u64, address: Address, bytes: u64): i32;
export declare function GetProcessHeap(): u64;
export declare function HeapAlloc(heap: u64, flags: u32, bytes: u64): Address;
export declare function HeapFree(heap: u64, flags: u32, block: Address): i32;

// The process and its computer.
export declare function GetCurrentProcess(): u64;
export declare function ExitProcess(status: u32): void;
export declare function TerminateProcess(process: u64, status: u32): i32;
export declare function GetCommandLineW(): Address;
export declare function GetEnvironmentStringsW(): Address;
export declare function FreeEnvironmentStringsW(block: Address): i32;
export declare function GetModuleHandleExW(flags: u32, address: Address, moduleOut: Address): i32;
export declare function GetSystemDirectoryW(buffer: Address, room: u32): u32;
export declare function GetComputerNameExW(format: u32, buffer: Address, room: Address): i32;

// Threads.
export declare function CreateThread(
  attributes: Address,
  stackBytes: u64,
  code: Address,
  argument: Address,
  flags: u32,
  idOut: Address,
): u64;
export declare function ExitThread(status: u32): void;
export declare function GetCurrentThread(): u64;
export declare function GetCurrentThreadId(): u32;
export declare function OpenThread(access: u32, isInherited: i32, id: u32): u64;
export declare function SuspendThread(thread: u64): u32;
export declare function ResumeThread(thread: u64): u32;
export declare function SwitchToThread(): i32;
export declare function GetThreadContext(thread: u64, registers: Address): i32;
export declare function GetCurrentThreadStackLimits(lowOut: Address, highOut: Address): void;
export declare function SetThreadStackGuarantee(bytes: Address): i32;
export declare function TlsAlloc(): u32;
export declare function TlsGetValue(slot: u32): Address;
export declare function TlsSetValue(slot: u32, value: Address): i32;
export declare function AcquireSRWLockExclusive(lock: Address): void;
export declare function ReleaseSRWLockExclusive(lock: Address): void;

// Clocks. A FILETIME is 8 bytes that count steps of 100 ns.
export declare function GetSystemTimePreciseAsFileTime(time: Address): void;
export declare function GetSystemTimeAdjustment(adjustmentOut: Address, tickOut: Address, isDisabledOut: Address): i32;
export declare function QueryPerformanceCounter(countOut: Address): i32;
export declare function QueryPerformanceFrequency(frequencyOut: Address): i32;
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

// Timers.
export declare function Sleep(milliseconds: u32): void;
export declare function CreateWaitableTimerExW(security: Address, name: Address, flags: u32, access: u32): u64;
export declare function SetWaitableTimer(
  timer: u64,
  dueTime: Address,
  period: u32,
  completion: Address,
  argument: Address,
  resumes: i32,
): i32;
export declare function CreateThreadpoolTimer(callback: Address, data: Address, environment: Address): u64;
export declare function SetThreadpoolTimer(timer: u64, due: Address, periodMilliseconds: u32, slack: u32): void;
export declare function WaitForThreadpoolTimerCallbacks(timer: u64, cancelsPending: i32): void;
export declare function CloseThreadpoolTimer(timer: u64): void;

// Faults and unwinding.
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

// Text.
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

// Files.
export declare function CreateFileW(
  path: Address,
  access: u32,
  sharing: u32,
  security: Address,
  disposition: u32,
  flags: u32,
  template: u64,
): u64;
export declare function ReadFile(file: u64, buffer: Address, room: u32, countOut: Address, overlapped: Address): i32;
export declare function WriteFile(file: u64, bytes: Address, count: u32, countOut: Address, overlapped: Address): i32;
export declare function GetFullPathNameW(path: Address, room: u32, fullPath: Address, lastPart: Address): u32;
export declare function GetFinalPathNameByHandleW(handle: u64, path: Address, room: u32, flags: u32): u32;
export declare function GetCurrentDirectoryW(room: u32, path: Address): u32;
export declare function GetFileType(handle: u64): u32;
export declare function GetFileSizeEx(handle: u64, size: Address): i32;
export declare function SetFilePointerEx(handle: u64, offset: i64, position: Address, whence: u32): i32;
export declare function FlushFileBuffers(handle: u64): i32;

// Pipes and consoles.
export declare function GetStdHandle(stream: i32): u64;
export declare function SetStdHandle(stream: i32, handle: u64): i32;
export declare function PeekNamedPipe(
  handle: u64,
  buffer: Address,
  room: u32,
  copied: Address,
  available: Address,
  leftInMessage: Address,
): i32;
export declare function GetConsoleMode(handle: u64, mode: Address): i32;
export declare function SetConsoleMode(handle: u64, mode: u32): i32;
export declare function ReadConsoleW(handle: u64, units: Address, room: u32, count: Address, control: Address): i32;
export declare function WriteConsoleW(handle: u64, units: Address, length: u32, count: Address, unused: Address): i32;
export declare function PeekConsoleInputW(console: u64, events: Address, room: u32, countOut: Address): i32;
export declare function ReadConsoleInputW(console: u64, events: Address, room: u32, countOut: Address): i32;
