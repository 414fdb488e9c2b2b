// Tables. One that may grow reserves room for its greatest length at once. Fresh pages read as null.
// An operation that would go out of bounds writes nothing.

import { ActiveSegment, Constant, StorageDescriptor } from "../../model/abi/descriptors";
import { TableRecord } from "../../model/abi/instance";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Items, Words } from "../../model/abi/record";
import { Trap } from "../../model/abi/trap";
import { dropSegment, evaluate, maximumOf, segmentLength, segmentOffset, tableAt } from "../instance";
import { Address, trap } from "../intrinsics";
import { giveUp } from "../report/print";
import { moveBytes } from "../support/bytes";
import { addressOf, addressOfField, recordAt } from "../support/records";
import { allocate, charge, refund } from "./allocation";
import { confinedCount, confinedStart, isInBounds } from "./bounds";
import { Store } from "./records";
import { openRoom, reserveRoom } from "./room";

const MOST_ELEMENTS: u64 = 10_000_000;
export const ELEMENT_BYTES: u64 = 8;
/** Room for up to so many is not worth a reservation of its own. */
const FEW_ELEMENTS: u64 = 1024;

function capacityOf(table: TableRecord): u64 {
  return min(table.maximum, MOST_ELEMENTS);
}

/** Fills in a record. `inline` is 0, or where the instance has room for the elements. */
export function createTable(
  store: Store,
  table: TableRecord,
  limits: StorageDescriptor,
  inline: Address,
  value: u64,
): void {
  table.maximum = maximumOf(limits);
  table.hasMaximum = limits.hasMaximum;
  table.is64Bit = limits.is64Bit;
  table.store = store;
  const bytes = capacityOf(table) * ELEMENT_BYTES;
  const isReserved = inline === 0 && capacityOf(table) > FEW_ELEMENTS;
  const elements = inline !== 0 ? inline : isReserved ? reserveRoom(store, bytes) : allocate(store, max(bytes, 1));
  table.isReserved = isReserved;
  table.elements = recordAt<Words>(elements);
  if (elements === 0 || tableGrow(table, value, limits.minimum) < 0)
    giveUp("out of memory for a table, or past the limit on memory");
}

export function tableGrow(table: TableRecord, value: u64, delta: u64): i64 {
  const length = table.length;
  if (!isInBounds(length, delta, capacityOf(table)) || !charge(table.store, delta * ELEMENT_BYTES)) return -1;
  if (
    table.isReserved &&
    !openRoom(addressOf(table.elements), length * ELEMENT_BYTES, (delta + length) * ELEMENT_BYTES)
  ) {
    refund(table.store, delta * ELEMENT_BYTES);
    return -1;
  }
  table.length = length + (delta as u32);
  if (value !== 0) tableFill(table, length, value, delta);
  return length;
}

export function tableFill(table: TableRecord, index: u64, value: u64, count: u64): void {
  if (!isInBounds(index, count, table.length)) trap(Trap.TableOutOfBounds);
  const elements = table.elements;
  for (let i = index; i < index + count; i++) elements[i] = value;
}

export function tableCopy(to: TableRecord, from: TableRecord, target: u64, source: u64, count: u64): void {
  const length = from.length;
  if (!isInBounds(target, count, to.length) || !isInBounds(source, count, length)) trap(Trap.TableOutOfBounds);
  const first = addressOfField(from.elements[confinedStart(source, length)]);
  moveBytes(addressOfField(to.elements[target]), first, confinedCount(source, count, length) * ELEMENT_BYTES);
}

/** Returns false if the values of the `count` constants from `first` on do not fit. */
function writeElements(instance: InstanceHeader, table: TableRecord, target: u64, first: Constant, count: u64): bool {
  if (!isInBounds(target, count, table.length)) return false;
  const constants = recordAt<Items<Constant>>(addressOf(first));
  for (let i: u64 = 0; i < count; i++) table.elements[target + i] = evaluate(instance, constants[i]);
  return true;
}

/** Returns false if the segment does not fit. */
export function applyElements(instance: InstanceHeader, segment: ActiveSegment): bool {
  const table = tableAt(instance, segment.target);
  const offset = segmentOffset(instance, segment, table.is64Bit);
  return writeElements(instance, table, offset, segment.contents[0], segment.contents.length);
}

export function tableInit(
  instance: InstanceHeader,
  table: TableRecord,
  index: u32,
  target: u64,
  source: u64,
  count: u64,
): void {
  const segment = instance.module.elementSegments[index];
  const length = segmentLength(instance, segment);
  const first = segment.contents[confinedStart(source, length)];
  if (
    !isInBounds(source, count, length) ||
    !writeElements(instance, table, target, first, confinedCount(source, count, length))
  ) {
    trap(Trap.TableOutOfBounds);
  }
}

export function elementDrop(instance: InstanceHeader, index: u32): void {
  dropSegment(instance, instance.module.elementSegments[index]);
}
