// How an executable's process starts and ends.

import { UNABLE_TO_RUN_STATUS } from "../../../model/abi/program";
import { Address, callCode, stackAllocate } from "../../intrinsics";
import { textOf } from "../../support/text";
import { GetCurrentProcess, GetStdHandle, TerminateProcess, WriteFile } from "./dlls/kernel32";
import { Launch, readLaunch } from "./process/launch";

const STD_ERROR_HANDLE: i32 = -12;
const OLD_PROCESSOR_BYTES: u32 = 62;

/** `SystemFunction.StartProcess`. It only moves and calls, which any processor can. */
export function startProcess(isProcessorSupported: bool, start: Address): void {
  if (isProcessorSupported) callCode(0, 0, 0, start);
  const message = textOf("error: this program needs an x86-64-v3 processor (AVX2, BMI2)\n");
  WriteFile(GetStdHandle(STD_ERROR_HANDLE), message, OLD_PROCESSOR_BYTES, stackAllocate(4), 0);
  exit(UNABLE_TO_RUN_STATUS);
}

/** @inline */
export function launchOf(_handedOver: Address): Launch {
  return readLaunch();
}

/** @inline */
export function targetName(): string {
  return "x64-windows";
}

/** `ExitProcess` would wait for locks, which a thread that has overflowed its stack or been stopped may hold. */
export function exit(status: i32): void {
  TerminateProcess(GetCurrentProcess(), status);
}

/** @inline */
export function ignoreFileSizeLimit(): void {}
