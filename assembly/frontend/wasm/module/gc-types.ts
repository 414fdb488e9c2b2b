// The opcodes and typing rules of garbage collection that function bodies share with constant expressions.

import { HeapType, MUTABLE, NON_NULL, topOf } from "../../../model/abi/type-bits";
import { ByteReader } from "../../../support/byte-reader";
import { FailureKind, fail, hasFailed } from "../../../support/failure";
import { readTypeIndex } from "./indices";
import { checkLimit, MAX_FIXED_ARRAY_LENGTH } from "./limits";
import { DefinedType, Module, NO_INDEX, ValueType } from "./module";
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

/** The type of a constant instruction. One object serves many, since no collector runs while a module is validated. */
export class ConstantTyping {
  result: ValueType = ValueType.Unknown;
  operandCount: i32 = 0;
  /** That of a new object. */
  type: DefinedType | null = null;
  /** The first operands are these fields. All others have the type `rest`. */
  private fields: StaticArray<ValueType> | null = null;
  private rest: ValueType = ValueType.I32;

  operand(index: i32): ValueType {
    const fields = this.fields;
    return fields && index < fields.length ? unpacked(fields[index]) : this.rest;
  }

  /** Reads the immediates. False for other opcodes, and after a failure. `top` is the type on top of the stack. */
  read(reader: ByteReader, module: Module, opcode: GcOpcode, top: ValueType): bool {
    const nullability = top === ValueType.Unknown ? NON_NULL : top & NON_NULL;
    switch (opcode) {
      case GcOpcode.RefI31:
        return this.convert(ValueType.I32, nonNull(ValueType.I31Ref));
      case GcOpcode.AnyFromExtern:
        return this.convert(ValueType.ExternRef, (ValueType.AnyRef | nullability) as ValueType);
      case GcOpcode.ExternFromAny:
        return this.convert(ValueType.AnyRef, (ValueType.ExternRef | nullability) as ValueType);
      case GcOpcode.StructNew:
      case GcOpcode.StructNewDefault:
        return this.readAllocation(reader, module, opcode, HeapType.Struct);
      case GcOpcode.ArrayNew:
      case GcOpcode.ArrayNewDefault:
      case GcOpcode.ArrayNewFixed:
        return this.readAllocation(reader, module, opcode, HeapType.Array);
      default:
        return false;
    }
  }

  private convert(operand: ValueType, result: ValueType): bool {
    this.fields = null;
    this.operandCount = 1;
    this.rest = operand;
    this.result = result;
    return true;
  }

  private readAllocation(reader: ByteReader, module: Module, opcode: GcOpcode, kind: HeapType): bool {
    const offset = reader.offset;
    const index = readTypeIndex(reader, module, kind);
    if (index === NO_INDEX) return false;
    const fields = module.types[index].fields;
    this.type = module.types[index];
    const usesDefaults = opcode === GcOpcode.StructNewDefault || opcode === GcOpcode.ArrayNewDefault;
    if (usesDefaults && !fields.every((field: ValueType): bool => isDefaultable(field))) {
      fail(FailureKind.Invalid, `type ${index} has a field with no default`, offset);
    }
    this.result = nonNull(referenceTo(module.types[index]));
    this.fields = usesDefaults ? null : fields;
    this.rest = ValueType.I32;
    this.operandCount = (usesDefaults ? 0 : fields.length) + i32(kind === HeapType.Array);
    if (opcode === GcOpcode.ArrayNewFixed) {
      const length = reader.unsigned32();
      checkLimit(length, MAX_FIXED_ARRAY_LENGTH, "operands of array.new_fixed", offset);
      this.rest = unpacked(fields[0]);
      this.operandCount = length;
    }
    return !hasFailed();
  }
}

/** An object keeps an `externref` as the `anyref` that it converts to, so the collector knows only one kind of field. */
export function isExternal(type: ValueType): bool {
  return topOf(type) === HeapType.Extern;
}
