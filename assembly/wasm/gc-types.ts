// The opcodes and typing rules of garbage collection that function bodies share with constant expressions.

import { HeapType, MUTABLE, NON_NULL } from "../abi/type-bits";
import { ByteReader } from "../support/byte-reader";
import { FailureKind, fail, hasFailed } from "../support/failure";
import { readTypeIndex } from "./indices";
import { checkLimit, MAX_FIXED_ARRAY_LENGTH } from "./limits";
import { FunctionType, Module, NO_INDEX, ValueType } from "./module";
import { isDefaultable, nonNull, referenceTo } from "./types";

/** The number that follows the prefix byte 0xfb. */
export const enum GcOpcode {
  StructNew,
  StructNewDefault,
  StructGet,
  StructGetSigned,
  StructGetUnsigned,
  StructSet,
  ArrayNew,
  ArrayNewDefault,
  ArrayNewFixed,
  ArrayNewData,
  ArrayNewElement,
  ArrayGet,
  ArrayGetSigned,
  ArrayGetUnsigned,
  ArraySet,
  ArrayLength,
  ArrayFill,
  ArrayCopy,
  ArrayInitData,
  ArrayInitElement,
  RefTest,
  RefTestNull,
  RefCast,
  RefCastNull,
  BranchOnCast,
  BranchOnCastFail,
  AnyFromExtern,
  ExternFromAny,
  RefI31,
  I31GetSigned,
  I31GetUnsigned,
}

export function storageOf(field: ValueType): ValueType {
  return (field & ~MUTABLE) as ValueType;
}

/** The type that a field's value has on the stack. */
export function unpacked(field: ValueType): ValueType {
  const storage = storageOf(field);
  return storage === ValueType.I8 || storage === ValueType.I16 ? ValueType.I32 : storage;
}

/**
 * Reads the immediates of a constant instruction and gives its type; null for other opcodes, and after a failure.
 * `top` is the type on top of the stack.
 */
export function readConstantType(
  reader: ByteReader,
  module: Module,
  opcode: GcOpcode,
  top: ValueType,
): FunctionType | null {
  const nullability = top === ValueType.Unknown ? NON_NULL : top & NON_NULL;
  switch (opcode) {
    case GcOpcode.RefI31:
      return new FunctionType([ValueType.I32], [nonNull(ValueType.I31Ref)]);
    case GcOpcode.AnyFromExtern:
      return new FunctionType([ValueType.ExternRef], [(ValueType.AnyRef | nullability) as ValueType]);
    case GcOpcode.ExternFromAny:
      return new FunctionType([ValueType.AnyRef], [(ValueType.ExternRef | nullability) as ValueType]);
    case GcOpcode.StructNew:
    case GcOpcode.StructNewDefault:
      return readAllocationType(reader, module, opcode, HeapType.Struct);
    case GcOpcode.ArrayNew:
    case GcOpcode.ArrayNewDefault:
    case GcOpcode.ArrayNewFixed:
      return readAllocationType(reader, module, opcode, HeapType.Array);
    default:
      return null;
  }
}

function readAllocationType(reader: ByteReader, module: Module, opcode: GcOpcode, kind: HeapType): FunctionType | null {
  const offset = reader.offset;
  const index = readTypeIndex(reader, module, kind);
  if (index === NO_INDEX) return null;
  const fields = module.types[index].fields;
  const isFixed = opcode === GcOpcode.ArrayNewFixed;
  const copies = isFixed ? reader.unsigned32() : 1;
  if (!checkLimit(copies, MAX_FIXED_ARRAY_LENGTH, "operands of array.new_fixed", offset)) return null;
  const usesDefaults = opcode === GcOpcode.StructNewDefault || opcode === GcOpcode.ArrayNewDefault;
  const parameters: ValueType[] = [];
  for (let i = 0; i < fields.length; i++) {
    if (!usesDefaults) for (let copy: u32 = 0; copy < copies; copy++) parameters.push(unpacked(fields[i]));
    else if (!isDefaultable(fields[i])) fail(FailureKind.Invalid, `type ${index} has a field with no default`, offset);
  }
  if (kind === HeapType.Array && !isFixed) parameters.push(ValueType.I32);
  if (hasFailed()) return null;
  return new FunctionType(StaticArray.fromArray(parameters), [nonNull(referenceTo(module.types[index]))]);
}
