// A pointer of the host's is an `externref` as it is, and lies in a box wherever a reference must have 32 bits.

import { BOX_HEADER } from "../../model/abi/heap";
import { Address, load32, load64, store32, store64 } from "../intrinsics";
import { chargedBytes } from "../store/allocation";
import { Store } from "../store/records";
import { BOX_BYTES, BOXED_OFFSET, isObject, isTagged, tagged } from "./objects";
import { Heap } from "./records";
import { allocateOld, ensureHeap, tenuredBytes } from "./spaces";

export function fillBox(base: Address, box: u32, pointer: u64): u32 {
  store32(base + box, BOX_HEADER);
  store64(base + box + BOXED_OFFSET, pointer);
  return box;
}

/** `extern.convert_any`. `base` matters only for an object. */
export function externFromAny(base: Address, reference: u32): u64 {
  if (reference === 0) return 0;
  return isObject(reference) && load32(base + reference) === BOX_HEADER
    ? load64(base + reference + BOXED_OFFSET)
    : tagged(reference);
}

/** `any.convert_extern` where nothing may move. Gives -1 for a lack of memory. */
export function boxInPlace(store: Store, external: u64): i64 {
  if (external === 0 || isTagged(external)) return external as u32 as i64;
  const heap = ensureHeap(store);
  const box = heap !== null ? allocateOld(heap, BOX_BYTES) : 0;
  return box !== 0 ? (fillBox(heap!.base, box, external) as i64) : -1;
}

/** Such boxes are old from the start, and making one starts no collection. So whoever makes them asks this. */
export function lacksRoomForBoxes(heap: Heap, count: u64): bool {
  const store = heap.store;
  return tenuredBytes(heap) >= heap.threshold || chargedBytes(store) + count * BOX_BYTES > store.mostMemoryBytes;
}
