// References from one section to what another declares.

import { HeapType } from "../../../model/abi/type-bits";
import { ByteReader } from "../../../support/byte-reader";
import { FailureKind, fail, hasFailed } from "../../../support/failure";
import { Module, NO_INDEX } from "./module";

/** Reads an index into a space of `count` entries, each a `what`. `NO_INDEX` after a failure. */
export function readIndex(reader: ByteReader, count: i32, what: string): i32 {
  const offset = reader.offset;
  return checkIndex(reader.unsigned32(), count, what, offset);
}

export function checkIndex(index: u32, count: i32, what: string, offset: i32): i32 {
  if (index >= (count as u32)) fail(FailureKind.Invalid, `unknown ${what} ${index}`, offset);
  return hasFailed() ? NO_INDEX : index;
}

/** Reads a function's index, which thereby becomes a valid operand of `ref.func`. */
export function readFunctionReference(reader: ByteReader, module: Module): i32 {
  const index = readIndex(reader, module.functionCount, "function");
  if (index !== NO_INDEX) module.isReferenced[index] = true;
  return index;
}

/** Reads the index of a defined type, which must be of this kind. `NO_INDEX` after a failure. */
export function readTypeIndex(reader: ByteReader, module: Module, kind: HeapType): i32 {
  const offset = reader.offset;
  const index = readIndex(reader, module.types.length, "type");
  if (index === NO_INDEX || module.types[index].kind === kind) return index;
  const name = kind === HeapType.Func ? "function" : kind === HeapType.Struct ? "struct" : "array";
  fail(FailureKind.Invalid, `type mismatch: type ${index} is no ${name} type`, offset);
  return NO_INDEX;
}
