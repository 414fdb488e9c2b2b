// Tables. One that may grow reserves room for its greatest length at once. Fresh pages read as null.
// An operation that would go out of bounds writes nothing.

import { ActiveSegment, Constant, ModuleDescriptor, Segment, StorageDescriptor } from "../model/abi/descriptors";
import { TableRecord } from "../model/abi/instance";
import { Trap } from "../model/abi/trap";
import { moveBytes } from "./bytes";
import {
  confinedCount,
  confinedStart,
  dropSegment,
  evaluate,
  isInBounds,
  locate,
  maximumOf,
  moduleOf,
  segmentLength,
  segmentOffset,
  tableLength,
} from "./instance";
import { Address, load32, load64, store32, store64, trap } from "./intrinsics";
import { giveUp } from "./print";
import { follow, itemOf, lengthOf } from "./records";
import { openRoom, reserveRoom } from "./room";
import { allocate, charge, refund } from "./store";

const MOST_ELEMENTS: u64 = 10_000_000;
const ELEMENT_BYTES: u64 = 8;
/** Room for up to so many is not worth a reservation's system calls. */
const FEW_ELEMENTS: u64 = 1024;

export function elementAddress(table: Address, index: u64): Address {
  return load64(table + offsetof<TableRecord>("elements")) + index * ELEMENT_BYTES;
}

function capacityOf(table: Address): u64 {
  return min(load64(table + offsetof<TableRecord>("maximum")), MOST_ELEMENTS);
}

/** Fills in a record by a `StorageDescriptor`'s limits. `inline` is 0, or where the instance has room for the elements. */
export function createTable(context: Address, table: Address, limits: Address, inline: Address, value: u64): void {
  store64(table + offsetof<TableRecord>("maximum"), maximumOf(limits));
  store32(table + offsetof<TableRecord>("hasMaximum"), load32(limits + offsetof<StorageDescriptor>("hasMaximum")));
  store32(table + offsetof<TableRecord>("is64Bit"), load32(limits + offsetof<StorageDescriptor>("is64Bit")));
  store64(table + offsetof<TableRecord>("context"), context);
  const bytes = capacityOf(table) * ELEMENT_BYTES;
  const isReserved = inline === 0 && capacityOf(table) > FEW_ELEMENTS;
  const elements = inline !== 0 ? inline : isReserved ? reserveRoom(context, bytes) : allocate(context, max(bytes, 1));
  store32(table + offsetof<TableRecord>("isReserved"), u32(isReserved));
  store64(table + offsetof<TableRecord>("elements"), elements);
  const minimum = load64(limits + offsetof<StorageDescriptor>("minimum"));
  if (elements === 0 || tableGrow(table, value, minimum) < 0)
    giveUp("out of memory for a table, or past the limit on memory");
}

export function tableGrow(table: Address, value: u64, delta: u64): i64 {
  const length = tableLength(table);
  const context = load64(table + offsetof<TableRecord>("context"));
  if (!isInBounds(length, delta, capacityOf(table)) || !charge(context, delta * ELEMENT_BYTES)) return -1;
  const isReserved = load32(table + offsetof<TableRecord>("isReserved")) !== 0;
  if (isReserved && !openRoom(elementAddress(table, 0), length * ELEMENT_BYTES, (delta + length) * ELEMENT_BYTES)) {
    refund(context, delta * ELEMENT_BYTES);
    return -1;
  }
  store32(table + offsetof<TableRecord>("length"), length + (delta as u32));
  if (value !== 0) tableFill(table, length, value, delta);
  return length;
}

export function tableFill(table: Address, index: u64, value: u64, count: u64): void {
  if (!isInBounds(index, count, tableLength(table))) trap(Trap.TableOutOfBounds);
  const end = elementAddress(table, index + count);
  for (let element = elementAddress(table, index); element < end; element += ELEMENT_BYTES) store64(element, value);
}

export function tableCopy(targetTable: Address, sourceTable: Address, target: u64, source: u64, count: u64): void {
  if (!isInBounds(target, count, tableLength(targetTable)) || !isInBounds(source, count, tableLength(sourceTable))) {
    trap(Trap.TableOutOfBounds);
  }
  const length = tableLength(sourceTable);
  const first = elementAddress(sourceTable, confinedStart(source, length));
  moveBytes(elementAddress(targetTable, target), first, confinedCount(source, count, length) * ELEMENT_BYTES);
}

/** Returns false if the values of the `count` constants do not fit. */
function writeElements(instance: Address, table: Address, target: u64, constants: Address, count: u64): bool {
  if (!isInBounds(target, count, tableLength(table))) return false;
  for (let i: u64 = 0; i < count; i++) {
    store64(elementAddress(table, target + i), evaluate(instance, constants + i * offsetof<Constant>()));
  }
  return true;
}

/** Returns false if the `ActiveSegment` does not fit. */
export function applyElements(instance: Address, segment: Address): bool {
  const table = locate(instance, segment + offsetof<ActiveSegment>("target"));
  const offset = segmentOffset(instance, segment, load32(table + offsetof<TableRecord>("is64Bit")) !== 0);
  const contents = segment + offsetof<ActiveSegment>("contents");
  return writeElements(instance, table, offset, follow(contents), lengthOf(contents));
}

function elementSegment(instance: Address, index: u32): Address {
  return itemOf<Segment>(moduleOf(instance) + offsetof<ModuleDescriptor>("elementSegments"), index);
}

export function tableInit(instance: Address, table: Address, index: u32, target: u64, source: u64, count: u64): void {
  const segment = elementSegment(instance, index);
  const length = segmentLength(instance, segment);
  const constants = itemOf<Constant>(segment + offsetof<Segment>("contents"), confinedStart(source, length) as u32);
  if (
    !isInBounds(source, count, length) ||
    !writeElements(instance, table, target, constants, confinedCount(source, count, length))
  ) {
    trap(Trap.TableOutOfBounds);
  }
}

export function elementDrop(instance: Address, index: u32): void {
  dropSegment(instance, elementSegment(instance, index));
}
