// Validates the instructions of garbage collection. Gyre does not build them.

import { HeapType, MUTABLE, NON_NULL, topOf } from "../../../model/abi/type-bits";
import { hasFailed } from "../../../support/failure";
import { Feature } from "../module/features";
import { ConstantTyping, GcOpcode, storageOf, unpacked } from "../module/gc-types";
import { readTypeIndex } from "../module/indices";
import { DefinedType, NO_INDEX, ValueType } from "../module/module";
import { isReference, isSubtype, nonNull, readNullType, referenceTo, typeName } from "../module/types";
import { Immediate } from "../scan/immediates";
import { Body } from "./body";
import { ControlStack } from "./control-stack";

const I32 = ValueType.I32;
const SOURCE_IS_NULLABLE: u32 = 1;
const TARGET_IS_NULLABLE: u32 = 2;

const typing = new ConstantTyping();

export function validateReferenceEquality(body: Body): void {
  if (body.admits(Feature.GarbageCollection)) body.operands.take(ValueType.EqRef, ValueType.EqRef).give(I32);
}

export function validateGcInstruction(body: Body, control: ControlStack): void {
  if (!body.admits(Feature.GarbageCollection)) return;
  const operands = body.operands;
  const number = body.reader.unsigned32();
  if (number > (GcOpcode.I31GetUnsigned as u32)) body.reader.reject(`illegal opcode 0xfb ${number}`);
  if (hasFailed()) return;
  const opcode = number as GcOpcode;
  const isConversion = opcode === GcOpcode.AnyFromExtern || opcode === GcOpcode.ExternFromAny;
  const isConstant = typing.read(body.reader, body.module, opcode, isConversion ? operands.peekType() : I32);
  if (hasFailed()) return;
  if (isConstant) {
    for (let i = typing.operandCount - 1; i >= 0; i--) operands.pop(typing.operand(i));
    operands.give(typing.result);
    return;
  }
  if (opcode >= GcOpcode.I31GetSigned) operands.take(ValueType.I31Ref).give(I32);
  else if (opcode >= GcOpcode.BranchOnCast) validateBranchOnCast(body, control, opcode);
  else if (opcode >= GcOpcode.RefTest) validateCast(body, opcode);
  else if (opcode === GcOpcode.ArrayLength) operands.take(ValueType.ArrayRef).give(I32);
  else {
    const isStruct = opcode <= GcOpcode.StructSet;
    const index = readTypeIndex(body.reader, body.module, isStruct ? HeapType.Struct : HeapType.Array);
    if (index === NO_INDEX) return;
    if (isStruct) validateStructAccess(body, opcode, body.module.types[index]);
    else validateArrayAccess(body, opcode, body.module.types[index]);
  }
}

function validateStructAccess(body: Body, opcode: GcOpcode, type: DefinedType): void {
  const index = body.readIndex(type.fields.length, "field");
  if (index === NO_INDEX) return;
  const field = type.fields[index];
  if (opcode === GcOpcode.StructSet) body.operands.take(referenceTo(type), written(body, field));
  else body.operands.take(referenceTo(type)).give(read(body, field, opcode !== GcOpcode.StructGet));
}

function validateArrayAccess(body: Body, opcode: GcOpcode, type: DefinedType): void {
  const operands = body.operands;
  const array = referenceTo(type);
  const element = type.fields[0];
  switch (opcode) {
    case GcOpcode.ArrayNewData:
    case GcOpcode.ArrayNewElement:
      checkSegment(body, element, opcode === GcOpcode.ArrayNewData);
      operands.take(I32, I32).give(nonNull(array));
      break;
    case GcOpcode.ArrayInitData:
    case GcOpcode.ArrayInitElement:
      written(body, element);
      checkSegment(body, element, opcode === GcOpcode.ArrayInitData);
      operands.take(array, I32, I32, I32);
      break;
    case GcOpcode.ArraySet:
      operands.take(array, I32, written(body, element));
      break;
    case GcOpcode.ArrayFill:
      operands.take(array, I32, written(body, element), I32);
      break;
    case GcOpcode.ArrayCopy: {
      written(body, element);
      const index = readTypeIndex(body.reader, body.module, HeapType.Array);
      if (index === NO_INDEX) return;
      const source = body.module.types[index];
      if (!isSubtype(body.module, storageOf(source.fields[0]), storageOf(element))) {
        operands.reject("array types do not match");
      }
      operands.take(array, I32, referenceTo(source), I32, I32);
      break;
    }
    default:
      operands.take(array, I32).give(read(body, element, opcode !== GcOpcode.ArrayGet));
  }
}

function written(body: Body, field: ValueType): ValueType {
  if (!(field & MUTABLE)) body.operands.reject("an immutable field or array cannot be written");
  return unpacked(field);
}

function read(body: Body, field: ValueType, isExtended: bool): ValueType {
  const isPacked = unpacked(field) !== storageOf(field);
  if (isPacked !== isExtended)
    body.operands.reject("type mismatch: packed fields, and only they, are read with a sign");
  return unpacked(field);
}

function checkSegment(body: Body, element: ValueType, isData: bool): void {
  const segments = body.module.elementSegments;
  const index = body.readDeclaration(isData ? Immediate.Data : Immediate.Elements);
  if (index === NO_INDEX) return;
  if (isData ? isReference(element) : !isSubtype(body.module, segments[index].elementType, storageOf(element))) {
    body.operands.reject(`type mismatch: segment ${index} cannot fill an array of ${typeName(unpacked(element))}`);
  }
}

function readCastType(body: Body, isNullable: bool): ValueType {
  const type = readNullType(body.reader, body.module);
  return isNullable ? type : nonNull(type);
}

function validateCast(body: Body, opcode: GcOpcode): void {
  const target = readCastType(body, opcode === GcOpcode.RefTestNull || opcode === GcOpcode.RefCastNull);
  body.operands.take(topOf(target) as ValueType).give(opcode >= GcOpcode.RefCast ? target : I32);
}

function validateBranchOnCast(body: Body, control: ControlStack, opcode: GcOpcode): void {
  const operands = body.operands;
  const flags = body.reader.byte();
  if (flags > (SOURCE_IS_NULLABLE | TARGET_IS_NULLABLE)) body.reader.reject("malformed cast flags");
  const label = control.readTarget();
  const source = readCastType(body, (flags & SOURCE_IS_NULLABLE) !== 0);
  const target = readCastType(body, (flags & TARGET_IS_NULLABLE) !== 0);
  if (!isSubtype(body.module, target, source)) {
    operands.reject(`type mismatch: ${typeName(target)} is no subtype of ${typeName(source)}`);
  }
  const rest = (source | (flags & TARGET_IS_NULLABLE ? NON_NULL : 0)) as ValueType;
  operands.take(source).give(opcode === GcOpcode.BranchOnCast ? target : rest);
  control.branchWithReference(label, body.environment.placeholder);
  operands.give(opcode === GcOpcode.BranchOnCast ? rest : target);
}
