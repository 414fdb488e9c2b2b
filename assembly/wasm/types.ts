// Value types in the binary format. The types of WebAssembly 3.0 are recognized, to be refused by their feature.

import { ByteReader } from "../support/byte-reader";
import { FailureKind, fail } from "../support/failure";
import { Feature, refuse } from "./features";
import { ValueType } from "./module";

const enum TypeCode {
  NullableReference = 0x63,
  Reference = 0x64,
  /** The abstract heap types run from here to `NoException`. Each also stands for its nullable reference. */
  Exception = 0x69,
  NoException = 0x74,
  V128 = 0x7b,
}

/** `ValueType.Unknown` after a failure. */
export function readValueType(reader: ByteReader): ValueType {
  const code = reader.peek() as i32;
  if (code >= ValueType.F64 && code <= ValueType.I32) return reader.byte() as ValueType;
  if (code === TypeCode.V128) return refuseType(Feature.Simd, reader.offset);
  return readReference(reader, "value type");
}

export function readReferenceType(reader: ByteReader): ValueType {
  return readReference(reader, "reference type");
}

/** Reads a heap type, as follows `ref.null`, and gives the type of its null reference. */
export function readNullType(reader: ByteReader): ValueType {
  const offset = reader.offset;
  if (isAbstractHeapType(reader.peek())) return nullableReferenceTo(reader.byte(), offset);
  if (reader.signed(33) >= 0) return refuseType(Feature.FunctionReferences, offset);
  return rejectType("heap type", offset);
}

/** @inline */
export function isReference(type: ValueType): bool {
  return type === ValueType.FuncRef || type === ValueType.ExternRef;
}

export function typeName(type: ValueType): string {
  switch (type) {
    case ValueType.I32:
      return "i32";
    case ValueType.I64:
      return "i64";
    case ValueType.F32:
      return "f32";
    case ValueType.F64:
      return "f64";
    case ValueType.FuncRef:
      return "funcref";
    case ValueType.ExternRef:
      return "externref";
    default:
      return "any value";
  }
}

function readReference(reader: ByteReader, expected: string): ValueType {
  const offset = reader.offset;
  const code = reader.byte() as i32;
  if (isAbstractHeapType(code)) return nullableReferenceTo(code, offset);
  if (code === TypeCode.NullableReference) return readNullType(reader);
  if (code !== TypeCode.Reference) return rejectType(expected, offset);
  // The heap type may name a larger feature, and the first failure is the one reported.
  readNullType(reader);
  return refuseType(Feature.FunctionReferences, offset);
}

function isAbstractHeapType(code: i32): bool {
  return code >= TypeCode.Exception && code <= TypeCode.NoException;
}

function nullableReferenceTo(heapType: i32, offset: i32): ValueType {
  if (isReference(heapType as ValueType)) return heapType as ValueType;
  const isException = heapType === TypeCode.Exception || heapType === TypeCode.NoException;
  return refuseType(isException ? Feature.Exceptions : Feature.GarbageCollection, offset);
}

function refuseType(feature: Feature, offset: i32): ValueType {
  refuse(feature, offset);
  return ValueType.Unknown;
}

function rejectType(expected: string, offset: i32): ValueType {
  fail(FailureKind.Malformed, `malformed ${expected}`, offset);
  return ValueType.Unknown;
}
