// The instructions on many elements of an array, which is not null. One that would go out of bounds writes nothing.

import { Constant } from "../../model/abi/descriptors";
import { ELEMENTS_OFFSET, LayoutKind, LENGTH_OFFSET, OLD_START, SLOT_BYTES } from "../../model/abi/heap";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Items } from "../../model/abi/record";
import { Trap } from "../../model/abi/trap";
import { evaluate, segmentLength } from "../instance";
import { Address, load32, store16, store64, trap } from "../intrinsics";
import { confinedCount, confinedStart, isInBounds } from "../store/bounds";
import { fillBytes, moveBytes } from "../support/bytes";
import { addressOf, recordAt } from "../support/records";
import { collectFor, newArray } from "./allocation";
import { boxInPlace, lacksRoomForBoxes } from "./boxes";
import { heapAt } from "./collector";
import { isYoung, layoutAt, layoutOf, remember, storeReference } from "./objects";

/** @inline Gives the offset of the first element. */
function checkRange(base: Address, array: u32, first: u32, count: u32): u32 {
  const length = load32(base + array + LENGTH_OFFSET);
  if (!isInBounds(first, count, length)) trap(Trap.ArrayOutOfBounds);
  return array + ELEMENTS_OFFSET + first * layoutOf(base, array).bytes;
}

/** @inline */
function needsBarrier(base: Address, array: u32): bool {
  return array >= OLD_START && layoutOf(base, array).kind === LayoutKind.ReferenceArray;
}

/** `high` is the upper half of a vector. */
export function arrayFill(base: Address, array: u32, first: u32, low: u64, high: u64, count: u32): void {
  const start = checkRange(base, array, first, count);
  const size = layoutOf(base, array).bytes;
  const bytes = count * size;
  if (needsBarrier(base, array) && isYoung(low as u32)) {
    for (let slot = start; slot < start + bytes; slot += SLOT_BYTES) remember(base, slot);
  }
  let pattern = size < 8 ? low & (((1 as u64) << ((size * 8) as u64)) - 1) : low;
  for (let width = size * 8; width < 64; width *= 2) pattern |= pattern << (width as u64);
  const second = size > 8 ? high : pattern;
  if (second === pattern && pattern === rotl<u64>(pattern, 8)) {
    fillBytes(base + start, pattern as u32, bytes);
    return;
  }
  const end = base + start + bytes;
  let at = base + start;
  for (; at + 16 <= end; at += 16) {
    store64(at, pattern);
    store64(at + 8, second);
  }
  for (; at < end; at += 2, pattern = rotr<u64>(pattern, 16)) store16(at, pattern as u32);
}

/** The sum of 32 bits keeps even a guess of the processor's inside the heap. */
export function arrayCopy(base: Address, to: u32, target: u32, from: u32, source: u32, count: u32): void {
  const start = checkRange(base, to, target, count);
  const origin = checkRange(base, from, source, count);
  const bytes = confinedCount(origin, count * layoutOf(base, to).bytes, u32.MAX_VALUE) as u32;
  if (needsBarrier(base, to)) {
    for (let at: u32 = 0; at < bytes; at += SLOT_BYTES)
      if (isYoung(load32(base + origin + at))) remember(base, start + at);
  }
  moveBytes(base + start, base + origin, bytes);
}

/** Gives the bytes. */
function checkData(instance: InstanceHeader, index: u32, source: u32, bytes: u64): Address {
  const segment = instance.module.dataSegments[index];
  const length = segmentLength(instance, segment);
  if (!isInBounds(source, bytes, length)) trap(Trap.MemoryOutOfBounds);
  return segment.contents.start + confinedStart(source, length);
}

export function arrayInitData(
  instance: InstanceHeader,
  index: u32,
  array: u32,
  target: u32,
  source: u32,
  count: u32,
): void {
  const base = instance.heapBase;
  const start = checkRange(base, array, target, count);
  const bytes = (count as u64) * (layoutOf(base, array).bytes as u64);
  const data = checkData(instance, index, source, bytes);
  moveBytes(base + start, data, confinedCount(source, bytes, instance.module.dataSegments[index].contents.length));
}

export function newArrayOfData(instance: InstanceHeader, index: u32, header: u32, source: u32, count: u32): u32 {
  checkData(instance, index, source, (count as u64) * (layoutAt(instance.heapBase, header).bytes as u64));
  const array = newArray(instance.heapBase, header, count);
  arrayInitData(instance, index, array, 0, source, count);
  return array;
}

function checkElements(instance: InstanceHeader, index: u32, source: u32, count: u32): Items<Constant> {
  const segment = instance.module.elementSegments[index];
  const length = segmentLength(instance, segment);
  if (!isInBounds(source, count, length)) trap(Trap.TableOutOfBounds);
  return recordAt<Items<Constant>>(addressOf(segment.contents[confinedStart(source, length)]));
}

/** `isExternal`: the items are `externref`s, which an array keeps as references. */
export function arrayInitElements(
  instance: InstanceHeader,
  index: u32,
  isExternal: u32,
  array: u32,
  target: u32,
  source: u32,
  count: u32,
): void {
  copyElements(instance, index, isExternal, array, target, source, count);
  // Only now may the array move. A loop of these would otherwise fill the heap with dead boxes.
  const heap = heapAt(instance.heapBase);
  if (!isExternal || !lacksRoomForBoxes(heap, count)) return;
  heap.mustCompact = true;
  collectFor(heap, 0);
}

function copyElements(
  instance: InstanceHeader,
  index: u32,
  isExternal: u32,
  array: u32,
  target: u32,
  source: u32,
  count: u32,
): void {
  const base = instance.heapBase;
  const start = checkRange(base, array, target, count);
  const items = checkElements(instance, index, source, count);
  const holdsFunctions = layoutOf(base, array).kind !== LayoutKind.ReferenceArray;
  for (let i: u32 = 0; i < count; i++) {
    const item = evaluate(instance, items[i]);
    const reference = isExternal ? boxInPlace(instance.context.store, item) : (item as i64);
    if (holdsFunctions) store64(base + start + i * 8, item);
    else if (reference < 0) trap(Trap.OutOfResources);
    else storeReference(base, start + i * SLOT_BYTES, reference as u32);
  }
}

export function newArrayOfElements(
  instance: InstanceHeader,
  index: u32,
  isExternal: u32,
  header: u32,
  source: u32,
  count: u32,
): u32 {
  checkElements(instance, index, source, count);
  const array = newArray(instance.heapBase, header, count);
  copyElements(instance, index, isExternal, array, 0, source, count);
  return array;
}
