// Empties the nursery: copies what is reachable in it to the end of the old objects. The cost is that of the survivors
// alone. They are copied depth first, so that an object lies next to those that it refers to.
//
// A header is even. A copied object has its new place there instead, plus 1.

import { DIRTY_PAGE_SHIFT, DIRTY_START, OLD_START, REMEMBERED_START, SLOT_SHIFT } from "../../model/abi/heap";
import { Words } from "../../model/abi/record";
import { Address, load32, load64, store32, store64 } from "../intrinsics";
import { recordAt } from "../support/records";
import { bytesOf, CHUNK_BYTES, isYoung, lastChunk, layoutAt, maskOf } from "./objects";
import { Heap, Offset } from "./records";

/** The nursery ends so far below its last page's end, which leaves as much to spare in the old objects' room. */
export const COPY_STEP_BYTES: u32 = 32;

/** The slots that wait on the stack are in copies, and each is there once. */
export function youngStackBytes(heap: Heap): u64 {
  return heap.rootCount * 8 + heap.nurseryBytes;
}

/** The old objects have room for all of the nursery, and the stack has `youngStackBytes`. */
export function collectYoung(heap: Heap): void {
  const roots = recordAt<Words>(heap.stack.start);
  const oldTop = heap.oldTop;
  for (let i: u64 = 0; i < heap.rootCount; i++) if (isYoung(load32(roots[i]))) promote(heap, roots[i]);
  promoteRemembered(heap, OLD_START, oldTop);
  promoteRemembered(heap, heap.largeStart, heap.end);
}

/** Visits the remembered slots in a part of the heap, and forgets them. */
function promoteRemembered(heap: Heap, from: Offset, to: Offset): void {
  const dirty = heap.base + DIRTY_START;
  for (let first = (from >> DIRTY_PAGE_SHIFT) & ~7; first <= to >> DIRTY_PAGE_SHIFT; first += 8) {
    let pages = load64(dirty + first);
    if (pages !== 0) store64(dirty + first, 0);
    for (; pages !== 0; pages &= pages - 1)
      promoteFromPage(heap, (first + (ctz(pages) as u32) / 8) << DIRTY_PAGE_SHIFT);
  }
}

function promoteFromPage(heap: Heap, page: Offset): void {
  const base = heap.base;
  for (let chunk = page; chunk < page + (1 << DIRTY_PAGE_SHIFT); chunk += CHUNK_BYTES) {
    const word = base + REMEMBERED_START + (chunk / CHUNK_BYTES) * 8;
    let slots = load64(word);
    if (slots !== 0) store64(word, 0);
    for (; slots !== 0; slots &= slots - 1) {
      const slot = base + chunk + (ctz(slots) << SLOT_SHIFT);
      if (isYoung(load32(slot))) promote(heap, slot);
    }
  }
}

/** Copies the young object that a slot refers to, and all that it leads to, and updates the slot. */
function promote(heap: Heap, first: Address): void {
  const base = heap.base;
  const bottom = heap.stack.start + heap.rootCount * 8;
  let pending = bottom;
  let top = heap.oldTop;
  for (let slot = first; ; slot = base + load32(pending)) {
    const object = base + load32(slot);
    const header = load32(object);
    if (header & 1) {
      store32(slot, header - 1);
    } else {
      const layout = layoutAt(base, header);
      const bytes = bytesOf(object, layout);
      const copy = base + top;
      copyObject(copy, object, bytes);
      store32(object, top + 1);
      store32(slot, top);
      // The last slot is pushed first, so the first is followed first, and the tail of a list leaves nothing waiting.
      for (let chunk = lastChunk(layout, bytes); ; chunk -= CHUNK_BYTES) {
        for (let mask = maskOf(base, object, layout, chunk); mask !== 0; ) {
          const index = 63 - clz(mask);
          const offset = chunk + ((index as u32) << SLOT_SHIFT);
          mask ^= (1 as u64) << index;
          store32(pending, top + offset);
          pending += u64(isYoung(load32(object + offset))) * 4;
        }
        if (chunk === 0) break;
      }
      top += bytes;
    }
    if (pending === bottom) break;
    pending -= 4;
  }
  heap.oldTop = top;
}

/** @inline It may read and write some bytes behind the objects, which the spaces leave room for. */
function copyObject(target: Address, source: Address, bytes: u32): void {
  let done: u64 = 0;
  do {
    const a = load64(source + done);
    const b = load64(source + done + 8);
    const c = load64(source + done + 16);
    const d = load64(source + done + 24);
    store64(target + done, a);
    store64(target + done + 8, b);
    store64(target + done + 16, c);
    store64(target + done + 24, d);
    done += COPY_STEP_BYTES;
  } while (done < (bytes as u64));
}
