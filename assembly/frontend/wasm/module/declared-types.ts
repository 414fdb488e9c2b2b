// The types by which a module declares its tables, memories and globals.

import { ByteReader } from "../../../support/byte-reader";
import { FailureKind, fail } from "../../../support/failure";
import { checkLimit, MAX_TABLE_ENTRIES } from "./limits";
import { Limits, Module, Table, ValueType } from "./module";
import { readReferenceType } from "./types";

const HAS_MAXIMUM: u32 = 1;
const IS_SHARED: u32 = 2;
const IS_64_BIT: u32 = 4;
export const HAS_PAGE_SIZE: u32 = 8;

export function readTableType(reader: ByteReader, module: Module): Table {
  const elementType = readReferenceType(reader, module);
  const offset = reader.offset;
  const limits = readLimits(reader, HAS_MAXIMUM | IS_64_BIT);
  if (limits.addressType === ValueType.I32 && max(limits.minimum, limits.maximum) > (u32.MAX_VALUE as u64)) {
    fail(FailureKind.Invalid, "table size must be below 2^32", offset);
  }
  checkLimit(limits.minimum, MAX_TABLE_ENTRIES, "entries in a table", offset);
  return new Table(elementType, limits);
}

export function readMemoryType(reader: ByteReader): Limits {
  const offset = reader.offset;
  const isShared = (reader.peek() & IS_SHARED) !== 0;
  const hasPageSize = (reader.peek() & HAS_PAGE_SIZE) !== 0;
  const limits = readLimits(reader, HAS_MAXIMUM | IS_SHARED | IS_64_BIT | HAS_PAGE_SIZE);
  const pageShift = hasPageSize ? (reader.unsigned32() as u64) : limits.pageShift;
  limits.hasBytePages = pageShift === 0;
  if (pageShift !== limits.pageShift)
    fail(FailureKind.Invalid, "invalid custom page size: a page has 1 byte or 65536", offset);
  const lastAddress = limits.addressType === ValueType.I64 ? u64.MAX_VALUE : (u32.MAX_VALUE as u64);
  // The number of pages must itself be an address.
  const mostPages = limits.hasBytePages ? lastAddress : (lastAddress >> limits.pageShift) + 1;
  if (max(limits.minimum, limits.maximum) > mostPages) {
    fail(FailureKind.Invalid, `memory size must be at most ${mostPages} pages`, offset);
  }
  if (isShared && !limits.hasMaximum) fail(FailureKind.Invalid, "shared memory must have maximum", offset);
  limits.isShared = isShared;
  return limits;
}

function readLimits(reader: ByteReader, knownFlags: u32): Limits {
  const offset = reader.offset;
  const flags = reader.byte();
  if (flags & ~knownFlags) fail(FailureKind.Malformed, "malformed limits flags", offset);
  const limits = new Limits();
  limits.addressType = flags & IS_64_BIT ? ValueType.I64 : ValueType.I32;
  limits.hasMaximum = (flags & HAS_MAXIMUM) !== 0;
  limits.minimum = reader.unsigned64();
  limits.maximum = limits.hasMaximum ? reader.unsigned64() : 0;
  if (limits.hasMaximum && limits.minimum > limits.maximum) {
    fail(FailureKind.Invalid, "size minimum must not be above maximum", offset);
  }
  return limits;
}

export function readMutability(reader: ByteReader): bool {
  const offset = reader.offset;
  const flag = reader.byte();
  if (flag > 1) fail(FailureKind.Malformed, "malformed mutability", offset);
  return flag === 1;
}
