// Validates the instructions of garbage collection, and has them built.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { compare, compareWithConstant } from "../../../ir/builder/fold";
import { numberOfSmall, smallReference } from "../../../ir/builder/objects";
import { Condition } from "../../../ir/graph/condition";
import { Node } from "../../../ir/graph/node";
import { Type } from "../../../ir/graph/type";
import { HeapType, MUTABLE, NON_NULL, topOf } from "../../../model/abi/type-bits";
import { ByteReader } from "../../../support/byte-reader";
import { hasFailed } from "../../../support/failure";
import { Slice } from "../../../support/vector";
import { ConstantTyping, GcOpcode, isExternal, storageOf, unpacked } from "../module/gc-types";
import { readTypeIndex } from "../module/indices";
import { DefinedType, NO_INDEX, ValueType } from "../module/module";
import { isDefaultable, isReference, isSubtype, nonNull, readNullType, referenceTo, typeName } from "../module/types";
import { Immediate } from "../scan/immediates";
import { isAtTest } from "../scan/instruction-scan";
import { Opcode } from "../scan/opcodes";
import { Body } from "./body";
import { buildCast, buildTypeTest, checkNotNull } from "./casts";
import { ControlStack } from "./control-stack";
import {
  buildAnyFromExtern,
  buildClearedStruct,
  buildExternFromAny,
  buildFill,
  buildFilledArray,
  buildGet,
  buildLength,
  buildObject,
  buildSet,
  defaultOf,
} from "./objects";

const I32 = ValueType.I32;
const SOURCE_IS_NULLABLE: u32 = 1;
const TARGET_IS_NULLABLE: u32 = 2;
/** Past so many, the few bytes of a `struct.new_default` become a call, and not a store for each field. */
const MOST_UNROLLED_DEFAULTS: i32 = 128;

export function decodeReferenceEquality(body: Body): void {
  const right = body.operands.pop(ValueType.EqRef);
  const left = body.operands.pop(ValueType.EqRef);
  body.operands.push(I32, compare(body.environment, Condition.Equal, left, right));
}

export function decodeGcInstruction(body: Body, control: ControlStack): void {
  const operands = body.operands;
  const number = body.reader.unsigned32();
  if (number > (GcOpcode.I31GetUnsigned as u32)) body.reader.reject(`illegal opcode 0xfb ${number}`);
  if (hasFailed()) return;
  const opcode = number as GcOpcode;
  const typing = body.context.typing;
  const isConversion = opcode === GcOpcode.AnyFromExtern || opcode === GcOpcode.ExternFromAny;
  const isConstant = typing.read(body.reader, body.module, opcode, isConversion ? operands.peekType() : I32);
  if (hasFailed()) return;
  if (isConstant) {
    const value = buildConstantInstruction(body, opcode, typing);
    body.knowledge.learn(value, typing.result);
    operands.push(typing.result, value);
  } else if (opcode >= GcOpcode.I31GetSigned) {
    operands.push(
      I32,
      numberOfSmall(body.environment, popNonNull(body, ValueType.I31Ref), opcode === GcOpcode.I31GetSigned),
    );
  } else if (opcode >= GcOpcode.BranchOnCast) {
    decodeBranchOnCast(body, control, opcode);
  } else if (opcode >= GcOpcode.RefTest) {
    decodeCast(body, opcode);
  } else if (opcode === GcOpcode.ArrayLength) {
    operands.push(I32, buildLength(body, popNonNull(body, ValueType.ArrayRef)));
  } else {
    const isStruct = opcode <= GcOpcode.StructSet;
    const index = readTypeIndex(body.reader, body.module, isStruct ? HeapType.Struct : HeapType.Array);
    if (index === NO_INDEX) return;
    const type = body.module.types[index];
    const isAccess = isStruct || (opcode >= GcOpcode.ArrayGet && opcode <= GcOpcode.ArraySet);
    if (isAccess) decodeAccess(body, opcode, type);
    else decodeBulkInstruction(body, opcode, type);
  }
}

/** One that constant expressions have too. */
function buildConstantInstruction(body: Body, opcode: GcOpcode, typing: ConstantTyping): Node {
  const environment = body.environment;
  const operands = body.operands;
  if (opcode === GcOpcode.RefI31) return smallReference(environment, operands.pop(I32));
  if (opcode === GcOpcode.AnyFromExtern) return buildAnyFromExtern(body, operands.pop(ValueType.ExternRef));
  if (opcode === GcOpcode.ExternFromAny) return buildExternFromAny(body, operands.pop(ValueType.AnyRef));
  const type = typing.type!;
  if (opcode === GcOpcode.ArrayNew || opcode === GcOpcode.ArrayNewDefault) {
    const length = operands.pop(I32);
    return buildFilledArray(body, type, opcode === GcOpcode.ArrayNew ? operands.pop(typing.operand(0)) : null, length);
  }
  if (opcode === GcOpcode.StructNewDefault && type.fields.length > MOST_UNROLLED_DEFAULTS)
    return buildClearedStruct(body, type);
  const count = opcode === GcOpcode.StructNewDefault ? type.fields.length : typing.operandCount;
  const values = Slice.create<Node>(environment.isReachable ? count : 0);
  for (let i = count - 1; i >= 0 && !hasFailed(); i--) {
    const value = i < typing.operandCount ? operands.pop(typing.operand(i)) : defaultOf(environment, type.fields[i]);
    if (environment.isReachable) values[i] = value;
  }
  if (!environment.isReachable || hasFailed()) return environment.placeholder;
  for (let i = 0; i < count; i++) environment.stack.push(values[i]);
  buildObject(body, type, count);
  return environment.stack.pop();
}

function popNonNull(body: Body, expected: ValueType): Node {
  const declared = body.operands.peekType();
  const reference = body.operands.pop(expected);
  checkNotNull(body, reference, declared);
  return reference;
}

/** Reads or writes one field or element. */
function decodeAccess(body: Body, opcode: GcOpcode, type: DefinedType): void {
  const operands = body.operands;
  const isStruct = type.kind === HeapType.Struct;
  const field = isStruct ? body.readIndex(type.fields.length, "field") : 0;
  if (field === NO_INDEX) return;
  // The opcodes for arrays are in the same order.
  const action = isStruct ? opcode : opcode - GcOpcode.ArrayGet + GcOpcode.StructGet;
  const valueType = action === GcOpcode.StructSet ? operands.peekType() : I32;
  const value = action === GcOpcode.StructSet ? operands.pop(written(body, type.fields[field])) : null;
  const index = !isStruct ? operands.pop(I32) : null;
  const declared = operands.peekType();
  const object = operands.pop(referenceTo(type));
  if (value) {
    buildSet(body, type, field, object, declared, index, value, valueType);
  } else {
    const result = read(body, type.fields[field], action !== GcOpcode.StructGet);
    operands.push(result, buildGet(body, type, field, object, declared, index, action === GcOpcode.StructGetSigned));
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

/** The runtime does these. */
function decodeBulkInstruction(body: Body, opcode: GcOpcode, type: DefinedType): void {
  const operands = body.operands;
  if (opcode === GcOpcode.ArrayCopy) {
    decodeCopy(body, type);
  } else if (opcode === GcOpcode.ArrayFill) {
    const count = operands.pop(I32);
    const value = operands.pop(written(body, type.fields[0]));
    const first = operands.pop(I32);
    buildFill(body, type, popNonNull(body, referenceTo(type)), first, value, count);
  } else {
    decodeSegmentInstruction(body, opcode, type);
  }
}

function decodeCopy(body: Body, type: DefinedType): void {
  const operands = body.operands;
  const stack = body.environment.stack;
  written(body, type.fields[0]);
  const index = readTypeIndex(body.reader, body.module, HeapType.Array);
  if (index === NO_INDEX) return;
  const sourceType = body.module.types[index];
  if (!isSubtype(body.module, storageOf(sourceType.fields[0]), storageOf(type.fields[0]))) {
    operands.reject("array types do not match");
  }
  const count = operands.pop(I32);
  const source = operands.pop(I32);
  const from = popNonNull(body, referenceTo(sourceType));
  const target = operands.pop(I32);
  const to = popNonNull(body, referenceTo(type));
  stack.push(body.instance.heapBase);
  stack.push(to);
  stack.push(target);
  stack.push(from);
  stack.push(source);
  stack.push(count);
  body.instance.callRuntime(RuntimeFunction.arrayCopy);
}

/** Makes or fills an array from a segment. */
function decodeSegmentInstruction(body: Body, opcode: GcOpcode, type: DefinedType): void {
  const environment = body.environment;
  const operands = body.operands;
  const stack = environment.stack;
  const element = type.fields[0];
  const isData = opcode === GcOpcode.ArrayNewData || opcode === GcOpcode.ArrayInitData;
  const isNew = opcode <= GcOpcode.ArrayNewElement;
  if (!isNew) written(body, element);
  const segment = body.readDeclaration(isData ? Immediate.Data : Immediate.Elements);
  if (segment === NO_INDEX) return;
  const fits = isData
    ? !isReference(element)
    : isSubtype(body.module, body.module.elementSegments[segment].elementType, storageOf(element));
  if (!fits)
    operands.reject(`type mismatch: segment ${segment} cannot fill an array of ${typeName(unpacked(element))}`);
  const count = operands.pop(I32);
  const source = operands.pop(I32);
  const target = !isNew ? operands.pop(I32) : null;
  const array = !isNew ? popNonNull(body, referenceTo(type)) : null;
  stack.push(body.instance.address);
  stack.push(environment.constant(Type.I32, segment));
  if (!isData) stack.push(environment.constant(Type.I32, i64(isExternal(element))));
  stack.push(array ? array : body.instance.header(type));
  if (target) stack.push(target);
  stack.push(source);
  stack.push(count);
  if (!isNew) {
    body.instance.callRuntime(isData ? RuntimeFunction.arrayInitData : RuntimeFunction.arrayInitElements);
    return;
  }
  body.instance.callRuntime(
    isData ? RuntimeFunction.newArrayOfData : RuntimeFunction.newArrayOfElements,
    Type.Reference,
  );
  operands.push(nonNull(referenceTo(type)), stack.pop());
}

function readCastType(body: Body, isNullable: bool): ValueType {
  const type = readNullType(body.reader, body.module);
  return isNullable ? type : nonNull(type);
}

function decodeCast(body: Body, opcode: GcOpcode): void {
  const operands = body.operands;
  const target = readCastType(body, opcode === GcOpcode.RefTestNull || opcode === GcOpcode.RefCastNull);
  let source = operands.peekType();
  const value = operands.pop(topOf(target) as ValueType);
  if (hasFailed()) return;
  if (opcode < GcOpcode.RefCast) {
    operands.push(I32, buildTypeTest(body, value, source, target, isAtTest(body.reader)));
    return;
  }
  // A null that passes would trap at once. Checking that first needs no branch around the cast.
  if (isDefaultable(target) && isAtReadOfObject(body.reader)) source = checkNotNull(body, value, source);
  buildCast(body, value, source, target);
  operands.push(target, value);
}

function isAtReadOfObject(reader: ByteReader): bool {
  if (reader.remaining < 2 || reader.peek() !== (Opcode.GcPrefix as u32)) return false;
  const next = load<u8>(reader.cursor + 1) as GcOpcode;
  return (next >= GcOpcode.StructGet && next <= GcOpcode.StructGetUnsigned) || next === GcOpcode.ArrayLength;
}

function decodeBranchOnCast(body: Body, control: ControlStack, opcode: GcOpcode): void {
  const environment = body.environment;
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
  const declared = operands.peekType();
  const value = operands.pop(source);
  if (hasFailed()) return;
  const jumpsIfCast = opcode === GcOpcode.BranchOnCast;
  operands.push(jumpsIfCast ? target : rest, value);
  const passes = buildTypeTest(body, value, declared, target, true);
  control.branchWithReference(
    label,
    jumpsIfCast ? passes : compareWithConstant(environment, Condition.Equal, passes, 0),
  );
  operands.push(jumpsIfCast ? rest : target, value);
}
