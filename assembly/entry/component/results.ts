// Results on their way out, laid out as the canonical ABI says. They point into the collector's objects, which is safe
// because nothing collects between a call's return and its post-return function.

import { Module } from "../../frontend/wasm/module";
import { ByteWriter } from "../../support/byte-writer";
import { Failure, FailureKind, fail, NOWHERE, takeFailure } from "../../support/failure";
import { MOST_LIST_BYTES } from "../../support/list-limit";
import { describeFailure } from "../requests/failure-message";
import { freeArguments } from "./arguments";

/** The address of a result. */
export type Returned = usize;

@unmanaged
class LoweredList {
  start!: usize;
  length!: i32;
}

/** The WIT's `failure`. Its kinds are in the order of `FailureKind`. */
@unmanaged
class LoweredFailure {
  kind!: u8;
  messageStart!: usize;
  messageSize!: i32;
  hasOffset!: bool;
  offset!: i32;
  hasFunction!: bool;
  functionIndex!: i32;
}

// A result is a tag and then its payload, of which a failure is the largest.
const PAYLOAD_OFFSET: usize = 4;
const RESULT: Returned = memory.data((PAYLOAD_OFFSET + offsetof<LoweredFailure>()) as i32, 4);
const PAYLOAD: usize = RESULT + PAYLOAD_OFFSET;

/** `result<_, failure>`, and the end of every other kind of result: a pending failure replaces the payload. */
export function returnOutcome(module: Module | null = null): Returned {
  freeArguments();
  const failure = takeFailure();
  store<bool>(RESULT, failure !== null);
  if (failure) lowerFailure(failure, module);
  return RESULT;
}

/** `result<u32, failure>` */
export function returnNumber(value: i32, module: Module | null = null): Returned {
  store<i32>(PAYLOAD, value);
  return returnOutcome(module);
}

/** `result<list<T>, failure>` */
export function returnList<T>(elements: ArrayBuffer, module: Module | null = null): Returned {
  lowerList<T>(elements);
  return returnOutcome(module);
}

/** `result<list<u8>, failure>` */
export function returnWritten(bytes: ByteWriter, module: Module | null = null): Returned {
  lowerBytes<u8>(bytes.start, bytes.length);
  return returnOutcome(module);
}

/** `result<list<T>, failure>`, for records that `T` lays out. */
export function returnRecords<T>(records: ArrayBuffer, module: Module | null = null): Returned {
  lowerList<u8>(records);
  changetype<LoweredList>(PAYLOAD).length /= offsetof<T>() as i32;
  return returnOutcome(module);
}

/** `result<record, failure>`, for a record of a few `u32`. */
export function returnWords(words: StaticArray<u32>): Returned {
  for (let i = 0; i < words.length; i++) store<u32>(PAYLOAD + i * sizeof<u32>(), words[i]);
  return returnOutcome();
}

/** `result<string, failure>` */
export function returnText(text: string, module: Module | null): Returned {
  return returnList<u8>(encode(text), module);
}

/** `string` */
export function returnString(text: string): Returned {
  lowerList<u8>(encode(text));
  return PAYLOAD;
}

function lowerList<T>(elements: ArrayBuffer): void {
  lowerBytes<T>(changetype<usize>(elements), elements.byteLength);
}

function lowerBytes<T>(start: usize, size: i32): void {
  if (size > MOST_LIST_BYTES) fail(FailureKind.Limit, `the answer has ${size} bytes, and must have less than 256 MiB`);
  const list = changetype<LoweredList>(PAYLOAD);
  list.start = start;
  list.length = size / (sizeof<T>() as i32);
}

function lowerFailure(failure: Failure, module: Module | null): void {
  const message = encode(describeFailure(failure, module));
  const lowered = changetype<LoweredFailure>(PAYLOAD);
  lowered.kind = failure.kind as u8;
  lowered.messageStart = changetype<usize>(message);
  lowered.messageSize = message.byteLength;
  lowered.hasOffset = failure.offset !== NOWHERE;
  lowered.offset = failure.offset;
  lowered.hasFunction = failure.functionIndex !== NOWHERE;
  lowered.functionIndex = failure.functionIndex;
}

/** A host traps on ill-formed UTF-8, and a message may quote any bytes of a module. */
export function encode(text: string): ArrayBuffer {
  return String.UTF8.encode(text, false, String.UTF8.ErrorMode.REPLACE);
}
