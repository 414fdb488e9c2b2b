// How the decoder reports a broken rule: at the start of the item that it is reading.

import { ByteReader } from "../../../support/byte-reader";
import { blameComponent, FailureKind, fail, hasFailed, NOWHERE } from "../../../support/failure";
import { checkLimit } from "../../wasm/module/limits";
import { ComponentFeature, refuseFeature } from "../features";

let itemOffset: i32 = NOWHERE;

export function beginItem(offset: i32): void {
  itemOffset = offset;
}

export function invalid(message: string): void {
  if (hasFailed()) return;
  fail(FailureKind.Invalid, message, itemOffset);
  blameComponent();
}

export function refuseItem(feature: ComponentFeature): void {
  refuseFeature(feature, itemOffset);
}

export function keepsLimit(count: u64, limit: u32, what: string): bool {
  return checkLimit(count, limit, what, itemOffset);
}

/** For the byte that has just been read, and that begins no `what`. */
export function rejectByte(reader: ByteReader, byte: u32, what: string): void {
  fail(FailureKind.Malformed, `malformed ${what}: unexpected byte 0x${byte.toString(16)}`, reader.offset - 1);
}

export function expectByte(reader: ByteReader, wanted: u32, what: string): void {
  const byte = reader.byte();
  if (byte !== wanted) rejectByte(reader, byte, what);
}

/** The byte in front of something optional. */
export function readPresence(reader: ByteReader, what: string): bool {
  const byte = reader.byte();
  if (byte > 1) rejectByte(reader, byte, what);
  return byte === 1;
}
