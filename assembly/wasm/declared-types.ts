// The types by which a module declares its functions, tables, memories and globals.

import { ByteReader } from "../support/byte-reader";
import { ByteWriter } from "../support/byte-writer";
import { FailureKind, fail, hasFailed } from "../support/failure";
import { Feature, refuse } from "./features";
import { checkLimit, MAX_PARAMETERS, MAX_RESULTS, MAX_TABLE_ENTRIES, MAX_TYPES, readCount } from "./limits";
import { FunctionType, Limits, Module, Table, ValueType } from "./module";
import { readReferenceType, readValueType } from "./types";

const enum TypeForm {
  RecursiveGroup = 0x4e,
  FinalSubtype = 0x4f,
  Subtype = 0x50,
  Array = 0x5e,
  Struct = 0x5f,
  Function = 0x60,
}

const HAS_MAXIMUM: u32 = 1;
const IS_SHARED: u32 = 2;
const IS_64_BIT: u32 = 4;

const MOST_PAGES: u32 = 1 << 16;

export function readTypeSection(reader: ByteReader, module: Module): void {
  const firstIndexOf = new Map<string, i32>();
  const scratch = new ByteWriter();
  const count = readCount(reader, MAX_TYPES, "types");
  for (let index = 0; index < count && !hasFailed(); index++) {
    const type = readFunctionType(reader);
    const key = signatureKey(type, scratch);
    if (!firstIndexOf.has(key)) firstIndexOf.set(key, index);
    type.canonicalIndex = firstIndexOf.get(key);
    module.types.push(type);
  }
}

function readFunctionType(reader: ByteReader): FunctionType {
  const offset = reader.offset;
  switch (reader.byte() as TypeForm) {
    case TypeForm.Function:
      break;
    case TypeForm.RecursiveGroup:
    case TypeForm.FinalSubtype:
    case TypeForm.Subtype:
    case TypeForm.Array:
    case TypeForm.Struct:
      refuse(Feature.GarbageCollection, offset);
      break;
    default:
      fail(FailureKind.Malformed, "malformed type definition", offset);
  }
  const parameters = readValueTypes(reader, MAX_PARAMETERS, "parameters");
  return new FunctionType(parameters, readValueTypes(reader, MAX_RESULTS, "results"));
}

function readValueTypes(reader: ByteReader, limit: u32, what: string): StaticArray<ValueType> {
  const types = new StaticArray<ValueType>(readCount(reader, limit, what));
  for (let i = 0; i < types.length; i++) types[i] = readValueType(reader);
  return types;
}

/** A string that is equal for equal types, however they were encoded. Type codes are ASCII characters. */
function signatureKey(type: FunctionType, scratch: ByteWriter): string {
  scratch.length = 0;
  for (let i = 0; i < type.parameters.length; i++) scratch.byte(type.parameters[i]);
  scratch.byte(TypeForm.Function);
  for (let i = 0; i < type.results.length; i++) scratch.byte(type.results[i]);
  return String.UTF8.decodeUnsafe(scratch.start, scratch.length);
}

export function readTableType(reader: ByteReader): Table {
  const elementType = readReferenceType(reader);
  const offset = reader.offset;
  const limits = readLimits(reader, HAS_MAXIMUM | IS_64_BIT, u32.MAX_VALUE, "table size must be below 2^32");
  checkLimit(limits.minimum, MAX_TABLE_ENTRIES, "entries in a table", offset);
  return new Table(elementType, limits);
}

export function readMemoryType(reader: ByteReader): Limits {
  const flags = HAS_MAXIMUM | IS_SHARED | IS_64_BIT;
  return readLimits(reader, flags, MOST_PAGES, "memory size must be at most 65536 pages (4 GiB)");
}

function readLimits(reader: ByteReader, knownFlags: u32, bound: u32, boundMessage: string): Limits {
  const offset = reader.offset;
  const flags = reader.byte();
  if (flags & ~knownFlags) fail(FailureKind.Malformed, "malformed limits flags", offset);
  const hasMaximum = (flags & HAS_MAXIMUM) !== 0;
  const minimum = reader.unsigned64();
  const maximum = hasMaximum ? reader.unsigned64() : 0;

  if (hasMaximum && minimum > maximum) fail(FailureKind.Invalid, "size minimum must not be above maximum", offset);
  if (flags & IS_SHARED) refuse(Feature.Threads, offset);
  if (flags & IS_64_BIT) refuse(Feature.Memory64, offset);
  if (max(minimum, maximum) > (bound as u64)) fail(FailureKind.Invalid, boundMessage, offset);

  const limits = new Limits();
  limits.minimum = minimum as u32;
  limits.maximum = maximum as u32;
  limits.hasMaximum = hasMaximum;
  return limits;
}

export function readMutability(reader: ByteReader): bool {
  const offset = reader.offset;
  const flag = reader.byte();
  if (flag > 1) fail(FailureKind.Malformed, "malformed mutability", offset);
  return flag === 1;
}
