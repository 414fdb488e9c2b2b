// Finds the parts of an instance.

import {
  ActiveSegment,
  Constant,
  ConstantKind,
  IMPORTED_PLACE,
  Place,
  Segment,
  StorageDescriptor,
} from "../model/abi/descriptors";
import { FunctionRecord, MemoryRecord, TableRecord } from "../model/abi/instance";
import { InstanceHeader } from "../model/abi/instance-header";
import { CodeLink } from "../model/abi/record";
import { Address, currentContext, isLibrary, load8, load64, spawnsThreads, staticInstance, store8 } from "./intrinsics";
import { Store } from "./store/records";
import { addressOf, addressOfField, recordAt } from "./support/records";

/** The record or cell at a place, wherever it was imported from. */
export function locate(instance: InstanceHeader, place: Place): Address {
  return place & IMPORTED_PLACE ? load64(addressOf(instance) + (place - IMPORTED_PLACE)) : addressOf(instance) + place;
}

export function memoryAt(instance: InstanceHeader, place: Place): MemoryRecord {
  return recordAt<MemoryRecord>(locate(instance, place));
}

export function tableAt(instance: InstanceHeader, place: Place): TableRecord {
  return recordAt<TableRecord>(locate(instance, place));
}

export function functionAt(instance: InstanceHeader, place: Place): FunctionRecord {
  return recordAt<FunctionRecord>(locate(instance, place));
}

export function evaluate(instance: InstanceHeader, constant: Constant): u64 {
  const high = (constant.high as u64) << 32;
  switch (constant.kind) {
    case ConstantKind.Global:
      return load64(locate(instance, constant.low));
    case ConstantKind.UpperHalf:
      return load64(locate(instance, constant.low) + 8);
    case ConstantKind.Record:
      return locate(instance, constant.low);
    case ConstantKind.Code:
    case ConstantKind.Reference: {
      const code = recordAt<CodeLink>(addressOfField(constant.low)).target;
      const base = spawnsThreads() ? staticInstance() : addressOf(instance);
      return constant.kind === ConstantKind.Code ? code : high | ((code - base) as u32);
    }
    default:
      return high | constant.low;
  }
}

/** Where a segment goes. The upper half of a 32-bit value may hold anything. */
export function segmentOffset(instance: InstanceHeader, segment: ActiveSegment, is64Bit: bool): u64 {
  const offset = evaluate(instance, segment.offset.target);
  return is64Bit ? offset : (offset as u32 as u64);
}

/** The number of items that a segment still offers. */
export function segmentLength(instance: InstanceHeader, segment: Segment): u32 {
  return load8(locate(instance, segment.dropped)) !== 0 ? 0 : segment.contents.length;
}

export function dropSegment(instance: InstanceHeader, segment: Segment): void {
  store8(locate(instance, segment.dropped), 1);
}

/** All ones if there is none. */
export function maximumOf(limits: StorageDescriptor): u64 {
  return limits.hasMaximum ? limits.maximum : u64.MAX_VALUE;
}

/** The store that is running. In a library, `instance` may be anything. */
export function storeOf(instance: InstanceHeader): Store {
  return isLibrary() ? currentContext().store : instance.context.store;
}
