// Builds allocations and accesses to objects. What is read from a new or a static object that never changes there folds
// to its value, and with it the casts and the checks of bounds on that object.

import { NULL_GUARD_BYTES } from "../../model/abi/heap";
import { Node } from "../graph/node";
import { Op } from "../graph/operator";
import { Access, accessBytes, INITIALIZES, Type } from "../graph/type";
import { Environment } from "./environment";
import { unary, withConstant } from "./fold";

/** The first stores of a new object that are searched for a value. Looking at all would be quadratic. */
const MOST_STORES_SEARCHED: i32 = 64;

/** Where in an object an access goes, as a node's `immediate` has it. */
export type FieldPlace = i64;

export function fieldPlace(offset: u32, family: u32): FieldPlace {
  return ((family as i64) << 32) | (offset as i64);
}

/** Stores with `INITIALIZES` must follow at once for all of its references, its header and an array's length. */
export function allocateObject(environment: Environment, base: Node, bytes: u32): Node {
  environment.graph.usesHeap = true;
  return environment.effectful(Op.Allocate, Type.Reference, 0, bytes, base, null, null);
}

/** `op` is `LoadField` or `LoadConstantField`. `element` is null, or more bytes to go into the object. */
export function loadField(
  environment: Environment,
  op: Op,
  type: Type,
  access: Access,
  base: Node,
  object: Node,
  element: Node | null,
  field: FieldPlace,
): Node {
  if (!environment.isReachable) return environment.placeholder;
  const place = field + constantPart(element);
  const rest = variablePart(element);
  environment.graph.usesHeap = true;
  if (op === Op.LoadField) return environment.effectful(op, type, access, place, base, object, rest);
  const known = !rest ? knownValue(environment, object.resolved, place as u32, type, access) : null;
  return known ? known : environment.floating(op, type, access, place, base, object, rest);
}

/** `variant` is an `Access` and its flags. */
export function storeField(
  environment: Environment,
  variant: i32,
  base: Node,
  object: Node,
  element: Node | null,
  field: FieldPlace,
  value: Node,
): void {
  if (!environment.isReachable) return;
  const rest = variablePart(element);
  const store = environment.chain(Op.StoreField, Type.None, rest ? 4 : 3);
  environment.graph.usesHeap = true;
  store.variant = variant as u8;
  store.immediate = field + constantPart(element);
  store.setInput(0, base);
  store.setInput(1, object);
  if (rest) store.setInput(2, rest);
  store.setInput(store.inputCount - 1, value);
}

/** A greater offset stays a value, so that every displacement is small. */
function isSmallConstant(element: Node): bool {
  return element.isConstant && (element.immediate as u64) < ((NULL_GUARD_BYTES / 2) as u64);
}

function constantPart(element: Node | null): i64 {
  return element !== null && isSmallConstant(element) ? element.immediate : 0;
}

function variablePart(element: Node | null): Node | null {
  return element !== null && !isSmallConstant(element) ? element : null;
}

/** Code that a cast has cut off may still be built, so a field need not have the type that is asked for. */
function knownValue(environment: Environment, object: Node, offset: u32, type: Type, access: Access): Node | null {
  const graph = environment.graph;
  const bytes = accessBytes(access, type);
  const statics = graph.staticObjects;
  if (object.isConstant && statics !== null && statics.hasConstant(object.index, offset, type, bytes)) {
    return asLoaded(
      environment,
      environment.constant(type, statics.constantAt(object.index, offset, type, bytes)),
      access,
    );
  }
  if (object.op !== Op.Allocate) return null;
  const end = min(graph.nodes.length, object.id + MOST_STORES_SEARCHED);
  for (let id = object.id + 1; id < end; id++) {
    const store = graph.nodes[id];
    if (store.op !== Op.StoreField || store.object !== object || store.fieldOffset !== offset) continue;
    const value = store.lastInput;
    const fits = value.type === type && accessBytes(store.access, type) === bytes;
    return fits && (store.variant & INITIALIZES) !== 0 ? asLoaded(environment, value, access) : null;
  }
  return null;
}

/** What a load gives of a value that was stored. */
export function asLoaded(environment: Environment, value: Node, access: Access): Node {
  if (access === Access.Whole) return value;
  if (access === Access.Signed8) return unary(environment, Op.SignExtend8, value.type, value);
  if (access === Access.Signed16) return unary(environment, Op.SignExtend16, value.type, value);
  return withConstant(environment, Op.And, value, access === Access.Unsigned8 ? 0xff : 0xffff);
}

/** The `i31` with a number's lower bits. */
export function smallReference(environment: Environment, value: Node): Node {
  const bits = withConstant(environment, Op.Add, withConstant(environment, Op.ShiftLeft, value, 1), 1);
  return unary(environment, Op.SmallReference, Type.Reference, bits);
}

/** 1 for an `i31`, and else 0. */
export function isSmall(environment: Environment, reference: Node): Node {
  return withConstant(environment, Op.And, unary(environment, Op.ReferenceBits, Type.I32, reference), 1);
}

export function numberOfSmall(environment: Environment, reference: Node, isSigned: bool): Node {
  const bits = unary(environment, Op.ReferenceBits, Type.I32, reference);
  return withConstant(environment, isSigned ? Op.ShiftRightSigned : Op.ShiftRightUnsigned, bits, 1);
}
