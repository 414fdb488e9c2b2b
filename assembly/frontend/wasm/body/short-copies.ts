// Builds a `memory.copy` or `memory.fill` of a small constant count as a few loads and stores, of which the last may
// overlap the one before. Guard regions or checks in front must cover them. All loads come first, so the ranges may overlap; and the
// highest store comes first, so one that is out of bounds traps before any other has written.

import { withConstant } from "../../../ir/builder/fold";
import { vector } from "../../../ir/builder/vectors";
import { Node } from "../../../ir/graph/node";
import { Op } from "../../../ir/graph/operator";
import { Access, Type } from "../../../ir/graph/type";
import { VectorOp, vectorOperation } from "../../../ir/graph/vector-operations";
import { Architecture } from "../../../model/platform";
import { Slice } from "../../../support/vector";
import { widen } from "./addresses";
import { Body } from "./body";

const VECTOR_BYTES: i32 = 16;
/** A copy holds all of it in registers. A longer one also hides the cost of the call. */
const MOST_BYTES: i32 = 8 * VECTOR_BYTES;
/** Spreads a byte over a word. */
const EVERY_BYTE: i64 = 0x0101_0101_0101_0101;

/** A count of 0 touches nothing, and yet has its bounds checked. */
export function isShort(count: Node): bool {
  return count.isConstant && count.index > 0 && count.index <= MOST_BYTES;
}

export function buildShortCopy(body: Body, memory: i32, target: Node, source: Node, count: i32): void {
  const environment = body.environment;
  const base = body.instance.memoryBase(memory);
  const bytes = pieceBytes(count);
  const pieces = Slice.create<Node>((count + bytes - 1) / bytes);
  for (let i = 0; i < pieces.length; i++)
    pieces[i] = environment.loadMemory(typeOf(bytes), accessOf(bytes), base, source, min(i * bytes, count - bytes));
  probeEnd(body, base, target, count);
  for (let i = pieces.length - 1; i >= 0; i--)
    environment.storeMemory(accessOf(bytes), base, target, min(i * bytes, count - bytes), pieces[i]);
}

export function buildShortFill(body: Body, memory: i32, target: Node, byte: Node, count: i32): void {
  const environment = body.environment;
  const base = body.instance.memoryBase(memory);
  const bytes = pieceBytes(count);
  const pattern = patternOf(body, byte, typeOf(bytes));
  probeEnd(body, base, target, count);
  for (let offset = (count - 1) & -bytes; offset >= 0; offset -= bytes)
    environment.storeMemory(accessOf(bytes), base, target, min(offset, count - bytes), pattern);
}

/** On arm64, a store that faults may have written the bytes that lie before the fault. */
function probeEnd(body: Body, base: Node, target: Node, count: i32): void {
  if (body.context.model.platform.architecture === Architecture.Arm64)
    body.environment.loadMemory(Type.I32, Access.Unsigned8, base, target, count - 1);
}

function patternOf(body: Body, byte: Node, type: Type): Node {
  const environment = body.environment;
  if (type === Type.V128) return vector(environment, vectorOperation(VectorOp.FirstSplat)!, 0, byte);
  const clean = withConstant(environment, Op.And, byte, 0xff);
  return withConstant(environment, Op.Multiply, type === Type.I64 ? widen(environment, clean) : clean, EVERY_BYTE);
}

function pieceBytes(count: i32): i32 {
  return min(1 << (31 - clz(count)), VECTOR_BYTES);
}

function typeOf(bytes: i32): Type {
  return bytes === VECTOR_BYTES ? Type.V128 : bytes === 8 ? Type.I64 : Type.I32;
}

function accessOf(bytes: i32): Access {
  return bytes === 1 ? Access.Unsigned8 : bytes === 2 ? Access.Unsigned16 : Access.Whole;
}
