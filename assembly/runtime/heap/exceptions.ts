// Moves the exception in flight between its context's record and the heap, where an `exnref` refers to it.

import { EXCEPTION_HEADER_BYTES, ExceptionRecord, ExceptionState } from "../../model/abi/exception";
import { alignObject, ELEMENTS_OFFSET, EXCEPTION_HEADER, LENGTH_OFFSET } from "../../model/abi/heap";
import { CELL_BYTES } from "../../model/abi/instance";
import { InstanceHeader } from "../../model/abi/instance-header";
import { storeOf } from "../instance";
import { load32, store64 } from "../intrinsics";
import { moveBytes } from "../support/bytes";
import { addressOf } from "../support/records";
import { allocateYoung, demandHeap } from "./allocation";

function recordBytes(record: ExceptionRecord): u32 {
  const typeBytes = record.state === ExceptionState.ThrownWithReferences ? record.valueCount : 0;
  return EXCEPTION_HEADER_BYTES + record.valueCount * CELL_BYTES + typeBytes;
}

/** The record is a root, so its values are up to date after the allocation. */
export function captureException(instance: InstanceHeader): u32 {
  const record = storeOf(instance).context.exception!;
  if (record.reference !== 0) return record.reference;
  const base = demandHeap(instance).base;
  const bytes = recordBytes(record);
  const object = allocateYoung(base, alignObject(ELEMENTS_OFFSET + bytes));
  store64(base + object, ((bytes as u64) << 32) | (EXCEPTION_HEADER as u64));
  moveBytes(base + object + ELEMENTS_OFFSET, addressOf(record), bytes);
  record.reference = object;
  return object;
}

/** Makes an exception that is not null the one in flight. */
export function restoreException(instance: InstanceHeader, exception: u32): void {
  const store = storeOf(instance);
  const record = store.context.exception!;
  const object = store.heap!.base + exception;
  moveBytes(addressOf(record), object + ELEMENTS_OFFSET, load32(object + LENGTH_OFFSET));
  record.reference = exception;
}
