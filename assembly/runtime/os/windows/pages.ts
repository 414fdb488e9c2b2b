// Address space. Pages are zeroed. Committed ones count against the system's limit at once, and take memory once touched.

import { Address, stackAllocate } from "../../intrinsics";
import { Protection } from "../types";
import {
  FlushInstructionCache,
  GetCurrentProcess,
  GetLastError,
  Sleep,
  VirtualAlloc,
  VirtualFree,
  VirtualProtect,
} from "./dlls/kernel32";
import { processState } from "./state";

export const MEM_COMMIT: u32 = 0x1000;
const MEM_RESERVE: u32 = 0x2000;
const MEM_DECOMMIT: u32 = 0x4000;
const MEM_RELEASE: u32 = 0x8000;
const PAGE_NOACCESS: u32 = 0x1;
export const PAGE_READWRITE: u32 = 0x4;
const PAGE_EXECUTE_READ: u32 = 0x20;

/** The system has pages of its own below 2 GiB, and `gs` too is its own. */
export const LENDS_LOW_ADDRESSES: bool = false;
export const LIMITS_ADDRESS_SPACE: bool = false;
/** So no page is ever claimed. */
export const CLAIMS_END: Address = 0;

export const NO_ROOM_FOR_MEMORY: string = "cannot reserve the address space for a memory";

export function reservePages(address: Address, bytes: u64): Address {
  return VirtualAlloc(address, bytes, MEM_RESERVE, PAGE_NOACCESS);
}

export function mapPages(address: Address, bytes: u64): Address {
  return VirtualAlloc(address, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

/** @inline */
export function mapStack(bytes: u64): Address {
  return mapPages(0, bytes);
}

export function commitPages(address: Address, bytes: u64): bool {
  return bytes === 0 || VirtualAlloc(address, bytes, MEM_COMMIT, PAGE_READWRITE) !== 0;
}

export function protectPages(address: Address, bytes: u64, protection: Protection): i64 {
  const runs = protection === Protection.ReadExecute;
  const wanted = runs ? PAGE_EXECUTE_READ : protection === Protection.ReadWrite ? PAGE_READWRITE : PAGE_NOACCESS;
  if (!commitPages(address, bytes) || !VirtualProtect(address, bytes, wanted, stackAllocate(4)))
    return -(GetLastError() as i64);
  if (runs) FlushInstructionCache(GetCurrentProcess(), address, bytes);
  return 0;
}

/** Only pages that are committed afresh read as zeros. Another process may take their room meanwhile; then this waits. */
export function discardPages(address: Address, bytes: u64): void {
  if (bytes === 0) return;
  VirtualFree(address, bytes, MEM_DECOMMIT);
  while (!commitPages(address, bytes)) Sleep(1);
}

/** Always all of one reservation. */
export function releasePages(address: Address, _bytes: u64): void {
  VirtualFree(address, 0, MEM_RELEASE);
}

/** @inline Large pages take a privilege that programs seldom have. */
export function preferPageSize(_address: Address, _bytes: u64, _isHuge: bool): void {}

/** @inline */
export function mustClaimPages(): bool {
  return false;
}

/** @inline */
export function claimPages(_address: Address, _bytes: u64): bool {
  return false;
}

/** @inline */
export function setMemoryBase(base: Address): bool {
  processState().fixedMemory = base;
  return true;
}
