// Reads objects: their sizes, and where they have references.

import { ExceptionRecord, ExceptionState } from "../../model/abi/exception";
import {
  alignObject,
  CONTROL_START,
  DIRTY_PAGE_SHIFT,
  DIRTY_START,
  ELEMENTS_OFFSET,
  EXTERNAL_TAG,
  HeapControl,
  LAYOUTS_START,
  Layout,
  LayoutKind,
  LENGTH_OFFSET,
  NURSERY_START,
  OLD_START,
  REMEMBERED_START,
  SLOT_BYTES,
  SLOT_SHIFT,
  SLOTS_PER_MASK,
  YOUNG_MASK,
} from "../../model/abi/heap";
import { CELL_BYTES } from "../../model/abi/instance";
import { HeapType } from "../../model/abi/type-bits";
import { Address, load8, load32, load64, store8, store32 } from "../intrinsics";
import { fillBytes } from "../support/bytes";
import { behind, recordAt } from "../support/records";

export const CHUNK_BYTES: u32 = SLOTS_PER_MASK * SLOT_BYTES;
/** Where a box has its pointer. */
export const BOXED_OFFSET: u32 = 8;
export const BOX_BYTES: u32 = 16;

/** @inline */
export function controlOf(base: Address): HeapControl {
  return recordAt<HeapControl>(base + CONTROL_START);
}

/** @inline */
export function layoutAt(base: Address, header: u32): Layout {
  return recordAt<Layout>(base + LAYOUTS_START + header);
}

/** @inline */
export function layoutOf(base: Address, object: u32): Layout {
  return layoutAt(base, load32(base + object));
}

/** @inline */
export function isYoung(reference: u32): bool {
  return (reference & YOUNG_MASK) === NURSERY_START;
}

/** @inline Whether it is neither null nor an `i31`. */
export function isObject(reference: u32): bool {
  return reference !== 0 && (reference & 1) === 0;
}

/** @inline Whether an `externref` holds a reference, and not the host's pointer. */
export function isTagged(external: u64): bool {
  return ((external >> 32) as u32) === EXTERNAL_TAG;
}

/** @inline */
export function tagged(reference: u32): u64 {
  return ((EXTERNAL_TAG as u64) << 32) | (reference as u64);
}

/** @inline Not rounded. An array of this length may be absurd. */
export function arrayBytes(layout: Layout, length: u32): u64 {
  return (length as u64) * (layout.bytes as u64) + (ELEMENTS_OFFSET as u64);
}

/** @inline */
export function bytesOf(object: Address, layout: Layout): u32 {
  const kind = layout.kind;
  const isArray = kind >= LayoutKind.NumberArray || kind === LayoutKind.Exception;
  return isArray ? alignObject(ELEMENTS_OFFSET + load32(object + LENGTH_OFFSET) * layout.bytes) : layout.bytes;
}

/** @inline The start of the last chunk of an object that may have references. Chunks are what one mask covers. */
export function lastChunk(layout: Layout, bytes: u32): u32 {
  return layout.kind === LayoutKind.NumberArray ? 0 : (bytes - 1) & -CHUNK_BYTES;
}

/** @inline A bit for each slot of the chunk that holds a reference. */
export function maskOf(base: Address, object: Address, layout: Layout, chunk: u32): u64 {
  const kind = layout.kind;
  if (kind === LayoutKind.ReferenceArray) {
    const slots = load32(object + LENGTH_OFFSET) + (ELEMENTS_OFFSET >> SLOT_SHIFT) - (chunk >> SLOT_SHIFT);
    const all = u64.MAX_VALUE >> ((SLOTS_PER_MASK - min(slots, SLOTS_PER_MASK)) as u64);
    return chunk === 0 ? all & ~3 : all;
  }
  if (kind === LayoutKind.LongStruct) return load64(base + layout.references + (chunk / CHUNK_BYTES) * 8);
  return kind === LayoutKind.Exception ? maskOfException(object, chunk) : layout.references;
}

function maskOfException(object: Address, chunk: u32): u64 {
  const record = recordAt<ExceptionRecord>(object + ELEMENTS_OFFSET);
  let mask: u64 = 0;
  for (let i: u32 = 0; record.state === ExceptionState.ThrownWithReferences && i < record.valueCount; i++) {
    const offset = ((cellOf(record, i) - object) as u32) - chunk;
    if (offset < CHUNK_BYTES && holdsReference(cellOf(record, i), typeOfValue(record, i))) {
      mask |= (1 as u64) << ((offset >> SLOT_SHIFT) as u64);
    }
  }
  return mask;
}

export function cellOf(record: ExceptionRecord, index: u32): Address {
  return behind(record) + index * CELL_BYTES;
}

/** Only where it has references. */
export function typeOfValue(record: ExceptionRecord, index: u32): u32 {
  return load8(cellOf(record, record.valueCount) + index);
}

/** Whether a type's values are references of 32 bits. `top` is the top of its hierarchy. */
export function isReferenceType(top: u32): bool {
  return top === HeapType.Any || top === HeapType.Exception;
}

/** Whether the lower half of a cell is a reference. */
export function holdsReference(cell: Address, top: u32): bool {
  return top === HeapType.Extern ? isTagged(load64(cell)) : isReferenceType(top);
}

/** What the write barrier does, for a slot of an old object that is about to get a young one. */
export function remember(base: Address, slot: u32): void {
  const word = base + REMEMBERED_START + (slot >> (SLOT_SHIFT + 5)) * 4;
  store8(base + DIRTY_START + (slot >> DIRTY_PAGE_SHIFT), 1);
  store32(word, load32(word) | (1 << (slot >> SLOT_SHIFT)));
}

export function storeReference(base: Address, slot: u32, reference: u32): void {
  if (slot >= OLD_START && isYoung(reference)) remember(base, slot);
  store32(base + slot, reference);
}

/** Under stress: makes whatever reads a dead object go wrong at once. As a reference or a header, the pattern leads nowhere. */
export function poison(start: Address, bytes: u64): void {
  fillBytes(start, 0x04, bytes);
}
