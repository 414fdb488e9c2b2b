// Validates and builds SIMD and relaxed SIMD. An access to less than a whole vector becomes a scalar access and a
// vector operation, so it touches just the bytes that it names; the targets fuse the two where they can.

import { withConstant } from "../../../ir/builder/fold";
import { vector, vectorConstant } from "../../../ir/builder/vectors";
import { Node } from "../../../ir/graph/node";
import { Op } from "../../../ir/graph/operator";
import { Access, Type } from "../../../ir/graph/type";
import { repeated, VECTOR_BYTES, VectorOperation, vectorOperation } from "../../../ir/graph/vector-operations";
import { FailureKind, fail } from "../../../support/failure";
import { ValueType } from "../module/module";
import { accessesLane, accessesMemory, VectorOpcode } from "../module/vector-opcodes";
import { skipAccess } from "../scan/instruction-scan";
import { Row, Shape } from "../scan/opcodes";
import { Body } from "./body";
import { decodeAccess } from "./memory-instructions";

/** How a part of a vector travels to and from memory, and the numbers of the operations on it. */
class Part {
  readonly load: Row;
  readonly store: Row;

  constructor(
    readonly type: ValueType,
    access: Access,
    readonly splat: i32,
    readonly extract: i32,
    readonly replace: i32,
  ) {
    this.load = new Row(Shape.Load, type, type, access);
    this.store = new Row(Shape.Store, type, type, access);
  }
}

/** By the logarithm of the size. As floats, the wider parts stay in vector registers. */
const PARTS: StaticArray<Part> = [
  new Part(ValueType.I32, Access.Unsigned8, 0x0f, 0x16, 0x17),
  new Part(ValueType.I32, Access.Unsigned16, 0x10, 0x19, 0x1a),
  new Part(ValueType.F32, Access.Whole, 0x13, 0x1f, 0x20),
  new Part(ValueType.F64, Access.Whole, 0x14, 0x21, 0x22),
];
const WHOLE_LOAD = new Row(Shape.Load, ValueType.V128, ValueType.V128, Access.Whole);
const WHOLE_STORE = new Row(Shape.Store, ValueType.V128, ValueType.V128, Access.Whole);

/** The reader stands behind the prefix. */
export function decodeVectorInstruction(body: Body): void {
  const number = body.reader.unsigned32();
  const opcode = min<u32>(number, i32.MAX_VALUE) as i32;
  const operation = vectorOperation(number);
  if (accessesMemory(opcode)) decodeVectorAccess(body, opcode);
  else if (opcode === VectorOpcode.Const || opcode === VectorOpcode.Shuffle) decodeWithBytes(body, operation!);
  else if (operation) decodeOperation(body, operation);
  else fail(FailureKind.Malformed, `illegal opcode 0xfd ${number}`, body.operands.offset);
}

function decodeOperation(body: Body, operation: VectorOperation): void {
  const operands = body.operands;
  const lane = operation.hasLane ? readLane(body, operation) : 0;
  const c: Node | null = operation.inputCount > 2 ? operands.pop(valueType(operation.inputType(2))) : null;
  let b: Node | null = operation.inputCount > 1 ? operands.pop(valueType(operation.inputType(1))) : null;
  const a = operands.pop(valueType(operation.inputType(0)));
  if (operation.isShift && body.environment.isReachable) {
    b = withConstant(body.environment, Op.And, b!, 8 * operation.laneBytes - 1);
  }
  operands.push(valueType(operation.resultType), vector(body.environment, operation, lane, a, b, c));
}

/** `v128.const` and `i8x16.shuffle`. */
function decodeWithBytes(body: Body, operation: VectorOperation): void {
  const operands = body.operands;
  const low = body.reader.fixed<i64>();
  const high = body.reader.fixed<i64>();
  let result = vectorConstant(body.environment, low, high);
  if (operation.number === VectorOpcode.Shuffle) {
    if (((low | high) & ~repeated(2 * VECTOR_BYTES - 1, 1)) !== 0) operands.reject("invalid lane index");
    const second = operands.pop(ValueType.V128);
    result = vector(body.environment, operation, 0, operands.pop(ValueType.V128), second, result);
  }
  operands.push(ValueType.V128, result);
}

function decodeVectorAccess(body: Body, opcode: i32): void {
  if (opcode === VectorOpcode.Load || opcode === VectorOpcode.Store) {
    decodeAccess(body, opcode === VectorOpcode.Load ? WHOLE_LOAD : WHOLE_STORE);
  } else if (accessesLane(opcode)) {
    if (opcode < VectorOpcode.Store8Lane) decodeLaneLoad(body, PARTS[opcode - VectorOpcode.Load8Lane]);
    else decodeLaneStore(body, PARTS[opcode - VectorOpcode.Store8Lane]);
  } else {
    const isSplat = opcode >= VectorOpcode.Load8Splat && opcode < VectorOpcode.Store;
    const part = PARTS[isSplat ? opcode - VectorOpcode.Load8Splat : opcode === VectorOpcode.Load32Zero ? 2 : 3];
    decodeAccess(body, part.load);
    decodeOperation(body, vectorOperation(isSplat ? part.splat : opcode)!);
  }
}

function decodeLaneLoad(body: Body, part: Part): void {
  const operands = body.operands;
  const replace = vectorOperation(part.replace)!;
  const others = operands.pop(ValueType.V128);
  decodeAccess(body, part.load);
  const lane = readLane(body, replace);
  operands.push(ValueType.V128, vector(body.environment, replace, lane, others, operands.pop(part.type)));
}

/** The lane comes last among the immediates, and is needed first. */
function decodeLaneStore(body: Body, part: Part): void {
  const reader = body.reader;
  const start = reader.cursor;
  skipAccess(reader);
  decodeOperation(body, vectorOperation(part.extract)!);
  reader.cursor = start;
  decodeAccess(body, part.store);
  reader.byte();
}

function readLane(body: Body, operation: VectorOperation): i32 {
  const lane = body.reader.byte() as i32;
  if (lane * operation.laneBytes >= VECTOR_BYTES) body.operands.reject("invalid lane index");
  return lane;
}

function valueType(type: Type): ValueType {
  return (ValueType.I32 - (type - Type.I32)) as ValueType;
}
