// Value types: their binary format, subtyping and names. References hold canonical indices, so equal types are equal
// numbers.

import { CODE_MASK, definedIndexOf, HeapType, INDEX_SHIFT, mayBeSubtype, NON_NULL } from "../../../model/abi/type-bits";
import { ByteReader } from "../../../support/byte-reader";
import { FailureKind, fail } from "../../../support/failure";
import { DefinedType, Module, NO_INDEX, ValueType } from "./module";

export const NULLABLE_PREFIX: u32 = 0x63;
export const NON_NULL_PREFIX: u32 = 0x64;

/** From `HeapType.Bottom` on. */
const HEAP_NAMES = "bot exn array struct i31 eq any extern func none noextern nofunc noexn".split(" ");
/** From `ValueType.I32` down. */
const NUMBER_NAMES: StaticArray<string> = ["i32", "i64", "f32", "f64", "v128"];

/** `ValueType.Unknown` after a failure. */
export function readValueType(reader: ByteReader, module: Module): ValueType {
  const code = reader.peek() as i32;
  if (code >= ValueType.V128 && code <= ValueType.I32) return reader.byte() as ValueType;
  return readReferenceType(reader, module, "value type");
}

export function readReferenceType(reader: ByteReader, module: Module, expected: string = "reference type"): ValueType {
  const offset = reader.offset;
  const code = reader.byte();
  if (isAbstractHeapType(code)) return code as ValueType;
  if (code === NULLABLE_PREFIX) return readNullType(reader, module);
  if (code === NON_NULL_PREFIX) return nonNull(readNullType(reader, module));
  return rejectType(FailureKind.Malformed, `malformed ${expected}`, offset);
}

/** Reads a heap type, as follows `ref.null`, and gives the type of its null reference. */
export function readNullType(reader: ByteReader, module: Module): ValueType {
  const offset = reader.offset;
  if (isAbstractHeapType(reader.peek())) return reader.byte() as ValueType;
  const index = reader.signed(33);
  if (index < 0) return rejectType(FailureKind.Malformed, "malformed heap type", offset);
  if (index < (module.types.length as i64)) return referenceTo(module.types[index as i32]);
  // In the recursive group that is being read, kinds and canonical indices are filled in afterwards.
  if (index < (module.declaredTypeCount as i64))
    return ((((index as i32) + 1) << INDEX_SHIFT) | HeapType.Bottom) as ValueType;
  return rejectType(FailureKind.Invalid, `unknown type ${index}`, offset);
}

/** The nullable one. */
export function referenceTo(type: DefinedType): ValueType {
  return (((type.canonicalIndex + 1) << INDEX_SHIFT) | type.kind) as ValueType;
}

export function nonNull(type: ValueType): ValueType {
  return (type | NON_NULL) as ValueType;
}

/** Whether the type has a default value: all but the non-null references do. */
export function isDefaultable(type: ValueType): bool {
  return (type & NON_NULL) === 0;
}

export function isReference(type: ValueType): bool {
  const code = type & CODE_MASK;
  return code >= HeapType.Bottom && code <= HeapType.NoException;
}

export function isSubtype(module: Module, type: ValueType, bound: ValueType): bool {
  if (type === bound) return true;
  if (!mayBeSubtype(type, bound)) return false;
  const boundIndex = definedIndexOf(bound);
  let index = definedIndexOf(type);
  if (index < 0 || boundIndex < 0) return true;
  while (index > boundIndex) index = module.types[index].supertype;
  return index === boundIndex;
}

export function areSubtypes(module: Module, types: StaticArray<ValueType>, bounds: StaticArray<ValueType>): bool {
  if (types.length !== bounds.length) return false;
  for (let i = 0; i < types.length; i++) if (!isSubtype(module, types[i], bounds[i])) return false;
  return true;
}

export function typeName(type: ValueType): string {
  if (type >= ValueType.V128 && type <= ValueType.I32) return NUMBER_NAMES[ValueType.I32 - type];
  if (!isReference(type)) return "any value";
  const index = definedIndexOf(type);
  const heap = index >= 0 ? index.toString() : HEAP_NAMES[(type & CODE_MASK) - HeapType.Bottom];
  if (!isDefaultable(type)) return `(ref ${heap})`;
  return type <= ValueType.FuncRef ? `${heap}ref` : `(ref null ${heap})`;
}

function isAbstractHeapType(code: i32): bool {
  return code >= HeapType.Exception && code <= HeapType.NoException;
}

function rejectType(kind: FailureKind, message: string, offset: i32): ValueType {
  fail(kind, message, offset);
  return ValueType.Unknown;
}

/** How many supertypes it has. */
export function depthOf(module: Module, type: DefinedType): u32 {
  let depth: u32 = 0;
  for (let above = type.supertype; above !== NO_INDEX; above = module.types[above].supertype) depth++;
  return depth;
}

export function nullable(type: ValueType): ValueType {
  return (type & ~NON_NULL) as ValueType;
}
