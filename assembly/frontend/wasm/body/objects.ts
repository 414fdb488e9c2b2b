// Builds what is done to structs and arrays, once their instructions are validated.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { Environment } from "../../../ir/builder/environment";
import { compare, unary, withConstant } from "../../../ir/builder/fold";
import { allocateObject, asLoaded, FieldPlace, fieldPlace, loadField, storeField } from "../../../ir/builder/objects";
import { Condition } from "../../../ir/graph/condition";
import { Node } from "../../../ir/graph/node";
import { Op } from "../../../ir/graph/operator";
import { Access, accessBytes, INITIALIZES, isFloat, SKIPS_BARRIER, Type } from "../../../ir/graph/type";
import { VectorOp } from "../../../ir/graph/vector-operations";
import { LENGTH_OFFSET } from "../../../model/abi/heap";
import { Trap } from "../../../model/abi/trap";
import { definedIndexOf, MUTABLE } from "../../../model/abi/type-bits";
import { enables, Optimization } from "../../../model/optimizations";
import { accessOfField, Shape, storedBytes, storedType } from "../instance/shapes";
import { isExternal, storageOf, unpacked } from "../module/gc-types";
import { DefinedType, Initializer, InitializerKind, ValueType } from "../module/module";
import { isSubtype, nonNull, referenceTo } from "../module/types";
import { machineType } from "../scan/opcodes";
import { Body } from "./body";
import { checkNotNull } from "./casts";

/** An array of a constant length is allocated in line up to this length, with a store for each element. */
const MOST_UNROLLED_ELEMENTS: u64 = 8;

/** Replaces the values of all fields or elements on top of the stack with a new object. */
export function buildObject(body: Body, type: DefinedType, count: i32): void {
  const environment = body.environment;
  const stack = environment.stack;
  const first = stack.length - count;
  let object = environment.placeholder;
  if (environment.isReachable) {
    const shape = shapeOf(body, type);
    for (let i = 0; i < count; i++)
      stack[first + i] = toStored(body, stack[first + i], type.fields[shape.isArray ? 0 : i]);
    const base = body.instance.heapBase;
    const header = body.instance.header(type);
    object = allocateObject(environment, base, shape.isArray ? (shape.arrayBytes(count) as u32) : shape.bytes);
    storeField(environment, INITIALIZES, base, object, null, 0, header);
    if (shape.isArray)
      storeField(environment, INITIALIZES, base, object, null, LENGTH_OFFSET, environment.constant(Type.I32, count));
    for (let i = 0; i < count; i++) {
      const field = shape.isArray ? 0 : i;
      const place = placeOf(shape, field) + (shape.isArray ? (i as i64) * shape.bytes : 0);
      storeField(
        environment,
        accessOfField(type.fields[field]) | INITIALIZES,
        base,
        object,
        null,
        place,
        stack[first + i],
      );
    }
  }
  stack.length = first;
  stack.push(object);
}

/** Has the runtime make a struct of defaults. */
export function buildClearedStruct(body: Body, type: DefinedType): Node {
  const stack = body.environment.stack;
  if (!body.environment.isReachable) return body.environment.placeholder;
  stack.push(body.instance.heapBase);
  stack.push(body.instance.header(type));
  body.instance.callRuntime(RuntimeFunction.newStruct, Type.Reference);
  return stack.pop();
}

/** `value` is null for the default. */
export function buildFilledArray(body: Body, type: DefinedType, value: Node | null, length: Node): Node {
  const environment = body.environment;
  const stack = environment.stack;
  if (!environment.isReachable) return environment.placeholder;
  const element = value ? value : defaultOf(environment, type.fields[0]);
  if (length.isConstant && (length.immediate as u64) <= MOST_UNROLLED_ELEMENTS && !isExternal(type.fields[0])) {
    stack.repeat(element, length.index);
    buildObject(body, type, length.index);
    return stack.pop();
  }
  stack.push(body.instance.heapBase);
  stack.push(body.instance.header(type));
  stack.push(length);
  body.instance.callRuntime(RuntimeFunction.newArray, Type.Reference);
  const array = stack.pop();
  if (!element.equals(0)) buildFill(body, type, array, environment.constant(Type.I32, 0), element, length);
  return array;
}

export function defaultOf(environment: Environment, field: ValueType): Node {
  return environment.constant(machineType(unpacked(field)), 0);
}

/** The array is not null. */
export function buildFill(body: Body, type: DefinedType, array: Node, first: Node, value: Node, count: Node): void {
  const environment = body.environment;
  const stack = environment.stack;
  const stored = toStored(body, value, type.fields[0]);
  stack.push(body.instance.heapBase);
  stack.push(array);
  stack.push(first);
  stack.push(halfOf(environment, stored, 0));
  stack.push(halfOf(environment, stored, 1));
  stack.push(count);
  body.instance.callRuntime(RuntimeFunction.arrayFill);
}

/** 64 of a value's bits. A reference stays one. */
function halfOf(environment: Environment, value: Node, half: i32): Node {
  const type = value.type;
  if (type === Type.V128)
    return environment.floating(Op.Vector, Type.I64, half, VectorOp.ExtractI64, value, null, null);
  if (half > 0) return environment.constant(Type.I64, 0);
  const bits = isFloat(type)
    ? unary(environment, Op.Reinterpret, type === Type.F32 ? Type.I32 : Type.I64, value)
    : value;
  return bits.type === Type.I32 ? unary(environment, Op.ZeroExtend32, Type.I64, bits) : bits;
}

/**
 * Reads a field, or with an `index` an element. `declared` is the reference's type on the stack: the object may be known to
 * be of a subtype of `type`, whose field has a narrower type or a known value.
 */
export function buildGet(
  body: Body,
  type: DefinedType,
  field: i32,
  object: Node,
  declared: ValueType,
  index: Node | null,
  isSigned: bool,
): Node {
  const environment = body.environment;
  const knownIndex = definedIndexOf(checkNotNull(body, object, declared));
  const element = index ? checkIndex(body, type, object, index) : null;
  if (!environment.isReachable) return environment.placeholder;
  const known = knownIndex >= 0 ? body.module.types[knownIndex] : type;
  const fieldType = known.fields[field];
  const place = placeOf(shapeOf(body, type), field);
  const access = accessOfField(fieldType, isSigned);
  const isConstant = (fieldType & MUTABLE) === 0 && enables(body.context.optimizations, Optimization.ImmutableFields);
  let value = isConstant ? findConstant(body, known, field, object, element, access) : null;
  if (!value) {
    const op = isConstant ? Op.LoadConstantField : Op.LoadField;
    value = loadField(environment, op, storedType(fieldType), access, body.instance.heapBase, object, element, place);
  }
  if (isExternal(fieldType)) return buildExternFromAny(body, value);
  body.knowledge.learn(value, storageOf(fieldType));
  return value;
}

/** What an immutable field of a static object holds, or that of all objects of a type. Null if that is not known. */
function findConstant(
  body: Body,
  type: DefinedType,
  field: i32,
  object: Node,
  element: Node | null,
  access: Access,
): Node | null {
  const environment = body.environment;
  const objects = body.context.layout.constantObjects;
  const stored = storedType(type.fields[field]);
  let operand: Initializer | null = null;
  if (object.isConstant && (!element || element.isConstant)) {
    const offset = shapeOf(body, type).offsets[field] + (element ? element.index : 0);
    operand = objects.operandAt(object.index, offset, stored, accessBytes(access, stored));
  } else if (!element && body.context.soleValues) {
    operand = body.context.soleValues!.of(type, field);
  }
  if (!operand || stored === Type.V128) return null;
  if (operand.kind === InitializerKind.Function) return buildFunctionReference(body, operand.value as i32);
  return objects.isKnown(operand)
    ? asLoaded(environment, environment.constant(stored, objects.bitsOf(operand)), access)
    : null;
}

export function buildFunctionReference(body: Body, index: i32): Node {
  const reference = body.instance.functionReference(index);
  body.knowledge.learn(reference, nonNull(referenceTo(body.module.typeOfFunction(index))), index);
  return reference;
}

/** Like `buildGet`. `valueType` is that of the value on the stack. */
export function buildSet(
  body: Body,
  type: DefinedType,
  field: i32,
  object: Node,
  declared: ValueType,
  index: Node | null,
  value: Node,
  valueType: ValueType,
): void {
  checkNotNull(body, object, declared);
  const element = index ? checkIndex(body, type, object, index) : null;
  if (!body.environment.isReachable) return;
  const stored = toStored(body, value, type.fields[field]);
  const isNeverYoung = isSubtype(body.module, body.knowledge.typeOf(value, valueType), ValueType.I31Ref);
  const variant = accessOfField(type.fields[field]) | (isNeverYoung ? SKIPS_BARRIER : 0);
  storeField(
    body.environment,
    variant,
    body.instance.heapBase,
    object,
    element,
    placeOf(shapeOf(body, type), field),
    stored,
  );
}

/** The array is not null. */
export function buildLength(body: Body, array: Node): Node {
  const base = body.instance.heapBase;
  return loadField(body.environment, Op.LoadConstantField, Type.I32, Access.Whole, base, array, null, LENGTH_OFFSET);
}

/** Gives the element's distance from the first, in bytes. */
function checkIndex(body: Body, type: DefinedType, array: Node, index: Node): Node {
  const environment = body.environment;
  environment.trapIf(
    compare(environment, Condition.AboveOrEqual, index, buildLength(body, array)),
    Trap.ArrayOutOfBounds,
  );
  return withConstant(environment, Op.Multiply, index, storedBytes(type.fields[0]));
}

export function buildAnyFromExtern(body: Body, external: Node): Node {
  const stack = body.environment.stack;
  if (external.equals(0)) return body.environment.constant(Type.Reference, 0);
  stack.push(body.instance.address);
  stack.push(external);
  body.instance.callRuntime(RuntimeFunction.anyFromExtern, Type.Reference);
  return stack.pop();
}

export function buildExternFromAny(body: Body, reference: Node): Node {
  const stack = body.environment.stack;
  stack.push(body.instance.heapBase);
  stack.push(reference);
  body.instance.callRuntime(RuntimeFunction.externFromAny, Type.External);
  return stack.pop();
}

function toStored(body: Body, value: Node, field: ValueType): Node {
  return isExternal(field) ? buildAnyFromExtern(body, value) : value;
}

function shapeOf(body: Body, type: DefinedType): Shape {
  return body.context.layout.shapes.of(type);
}

function placeOf(shape: Shape, field: i32): FieldPlace {
  return fieldPlace(shape.offsets[field], shape.families[field]);
}
