// Address space. Pages are zeroed, and cost nothing until they are touched.

import { Address } from "../../intrinsics";
import { Protection } from "../types";
import { systemCall } from "./system-calls";

/** MAP_PRIVATE, MAP_ANONYMOUS and MAP_NORESERVE. */
const MAP_LAZILY: u64 = 0x4022;
const MAP_GROWSDOWN: u64 = 0x100;
const MAP_FIXED_NOREPLACE: u64 = 0x10_0000;
const MADV_DONTNEED: u64 = 4;
const MADV_HUGEPAGE: u64 = 14;
const MADV_NOHUGEPAGE: u64 = 15;

export const NO_ROOM_FOR_MEMORY: string =
  "cannot reserve the address space for a memory; raise the limit with `ulimit -v` or vm.max_map_count";

/** The bits of a `Protection` are the kernel's too. */
function map(address: Address, bytes: u64, protection: Protection, flags: u64): Address {
  const start = systemCall(9, 222, address, bytes, protection, flags | (address !== 0 ? MAP_FIXED_NOREPLACE : 0), -1);
  // Kernels before 4.17 take the address as a hint only.
  return start < 0 || (address !== 0 && (start as Address) !== address) ? 0 : (start as Address);
}

/** Pages that fault until they are committed, at `address` or, if that is 0, anywhere. Gives 0 on failure. */
export function reservePages(address: Address, bytes: u64): Address {
  return map(address, bytes, Protection.None, MAP_LAZILY);
}

/** Reserves and commits at once. */
export function mapPages(address: Address, bytes: u64): Address {
  return map(address, bytes, Protection.ReadWrite, MAP_LAZILY);
}

/** Like `mapPages`, for pages that count as a stack, and so not against `ulimit -d`. */
export function mapStack(bytes: u64): Address {
  return map(0, bytes, Protection.ReadWrite, MAP_LAZILY | MAP_GROWSDOWN);
}

/** Makes reserved pages writable. */
export function commitPages(address: Address, bytes: u64): bool {
  return protectPages(address, bytes, Protection.ReadWrite) === 0;
}

/** Gives 0, or for a message the system's own number for the error, negated. */
export function protectPages(address: Address, bytes: u64, protection: Protection): i64 {
  return systemCall(10, 226, address, bytes, protection);
}

/** Gives the memory back. The pages stay committed, and read as zeros. */
export function discardPages(address: Address, bytes: u64): void {
  systemCall(28, 233, address, bytes, MADV_DONTNEED);
}

export function releasePages(address: Address, bytes: u64): void {
  systemCall(11, 215, address, bytes);
}

/** @inline */
export function preferPageSize(address: Address, bytes: u64, isHuge: bool): void {
  systemCall(28, 233, address, bytes, isHuge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}
