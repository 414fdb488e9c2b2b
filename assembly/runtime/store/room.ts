// Room to grow in place. It is reserved at once and committed as it is used, so that `ulimit -d` and strict overcommit
// count only that part.

import { Address } from "../intrinsics";
import { commitPages } from "../os/index";
import { LARGEST_PAGE_BYTES } from "../os/types";
import { reserveForStore } from "./allocation";
import { Store } from "./records";

function inSteps(bytes: u64): u64 {
  return (bytes + LARGEST_PAGE_BYTES - 1) & -LARGEST_PAGE_BYTES;
}

/** Gives 0 on failure. */
export function reserveRoom(store: Store, bytes: u64): Address {
  return reserveForStore(store, 0, inSteps(bytes));
}

/** Makes the first `wanted` bytes from a page's start writable, of which `used` are already. False on failure. */
export function openRoom(start: Address, used: u64, wanted: u64): bool {
  const open = inSteps(used);
  return wanted <= open || commitPages(start + open, inSteps(wanted) - open);
}
