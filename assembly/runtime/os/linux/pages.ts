// Address space. Pages are zeroed, and cost nothing until they are touched.
//
// `ulimit -v` counts reserved pages too. So under it, an executable with a limit on memory *claims* them instead: it finds
// them vacant, and leaves them unmapped, where they fault just the same. Claims lie below `CLAIMS_END`. The kernel chooses
// far higher addresses, and `map` refuses any other, so nothing but a commit ever fills a claim.

import { Address, limitsMemory, load64, stackAllocate } from "../../intrinsics";
import { LARGEST_PAGE_BYTES, Protection } from "../types";
import { systemCall } from "./system-calls";

/** Well below the 512 GiB of the smallest address space, and the 256 GiB at which qemu-user starts to map. */
export const CLAIMS_END: Address = 192 << 30;

/** Whether the first 4 GiB are free for a closed world's memory or heap. */
export const LENDS_LOW_ADDRESSES: bool = true;

/** Whether a user can limit a process's address space. */
export const LIMITS_ADDRESS_SPACE: bool = true;

const RLIMIT_AS: u64 = 9;
const RLIM_INFINITY: u64 = u64.MAX_VALUE;
const EEXIST: i64 = 17;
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
  if (
    limitsMemory() &&
    start >= 0 &&
    (address === 0 ? isClaimable(start as Address) : (start as Address) !== address)
  ) {
    releasePages(start as Address, bytes);
    return 0;
  }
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

/** Makes reserved or claimed pages writable. If none of them was, then none is after a failure. */
export function commitPages(address: Address, bytes: u64): bool {
  if (protectPages(address, bytes, Protection.ReadWrite) === 0) return true;
  return limitsMemory() && isClaimable(address) && commitClaimed(address, bytes);
}

/** @inline Whether pages are to be claimed, and not reserved. */
export function mustClaimPages(): bool {
  return limitsMemory() && isAddressSpaceLimited();
}

function isAddressSpaceLimited(): bool {
  const limits = stackAllocate(16);
  return systemCall(97, 163, RLIMIT_AS, limits) === 0 && load64(limits) !== RLIM_INFINITY;
}

function isClaimable(address: Address): bool {
  return address < CLAIMS_END && isAddressSpaceLimited();
}

/** Returns false unless all are vacant. It reserves them for a moment, in pieces as large as the limit allows. */
export function claimPages(address: Address, bytes: u64): bool {
  let step = bytes;
  for (let done: u64 = 0; done < bytes; ) {
    step = min(step, bytes - done);
    if (reservePages(address + done, step) !== 0) {
      releasePages(address + done, step);
      done += step;
    } else {
      if (step <= LARGEST_PAGE_BYTES) return false;
      step = firstHalf(step);
    }
  }
  return true;
}

/** Some of them may be committed already. The halves of the range are then taken in turn. */
function commitClaimed(address: Address, bytes: u64): bool {
  const start = systemCall(9, 222, address, bytes, Protection.ReadWrite, MAP_LAZILY | MAP_FIXED_NOREPLACE, -1);
  if ((start as Address) === address) return true;
  if (start >= 0) releasePages(start as Address, bytes);
  if ((start < 0 && start !== -EEXIST) || bytes <= LARGEST_PAGE_BYTES) return false;
  const half = firstHalf(bytes);
  return commitPages(address, half) && commitPages(address + half, bytes - half);
}

function firstHalf(bytes: u64): u64 {
  return (bytes / 2 + LARGEST_PAGE_BYTES - 1) & -LARGEST_PAGE_BYTES;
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
