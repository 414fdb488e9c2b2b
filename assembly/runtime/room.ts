// Room to grow in place. It is reserved at once and opened as it is used, so that `ulimit -d` and strict overcommit
// count only that part.

import { Address } from "./intrinsics";
import { LARGEST_PAGE_BYTES, PROT_NONE, PROT_READ_WRITE, protectPages } from "./linux";
import { mapForStore } from "./store";

function inSteps(bytes: u64): u64 {
  return (bytes + LARGEST_PAGE_BYTES - 1) & -LARGEST_PAGE_BYTES;
}

/** Gives 0 on failure. */
export function reserveRoom(context: Address, bytes: u64): Address {
  return mapForStore(context, 0, inSteps(bytes), PROT_NONE);
}

/** Makes the first `wanted` bytes from a page's start writable, of which `used` are already. False on failure. */
export function openRoom(start: Address, used: u64, wanted: u64): bool {
  const open = inSteps(used);
  return wanted <= open || protectPages(start + open, inSteps(wanted) - open, PROT_READ_WRITE) >= 0;
}
