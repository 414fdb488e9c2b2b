// Tells the system of a JIT's code.

import { Address } from "../../intrinsics";
import { RtlDeleteFunctionTable, RtlInstallFunctionTableCallback } from "./dlls/kernel32";

/** The name of a table that has a callback must have these bits. */
const CALLBACK_TABLE: u64 = 3;

export function showToUnwinder(start: Address, bytes: u64, finder: Address, data: Address): bool {
  return (RtlInstallFunctionTableCallback(start | CALLBACK_TABLE, start, bytes as u32, finder, data, 0) & 0xff) !== 0;
}

export function hideFromUnwinder(start: Address): void {
  RtlDeleteFunctionTable(start | CALLBACK_TABLE);
}

/** @inline No profiler here reads a file of names. */
export function nameForProfiler(_start: Address, _bytes: u64, _name: Address, _nameBytes: u64): void {}
