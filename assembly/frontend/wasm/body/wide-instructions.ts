// Validates and builds wide arithmetic. Each half of a result is a node of its own, so every pass knows them, and a half
// that nobody uses goes. Selection brings the two together again: see backend/machine/carries.ts.

import { Environment } from "../../../ir/builder/environment";
import { binary, compare } from "../../../ir/builder/fold";
import { Condition } from "../../../ir/graph/condition";
import { Op } from "../../../ir/graph/operator";
import { Type } from "../../../ir/graph/type";
import { ValueType } from "../module/module";
import { Opcode } from "../scan/opcodes";
import { widen } from "./addresses";
import { Body } from "./body";

const I64 = ValueType.I64;

export function decodeWideInstruction(body: Body, opcode: Opcode): void {
  if (opcode === Opcode.Add128) decodeSum(body, Op.Add);
  else if (opcode === Opcode.Subtract128) decodeSum(body, Op.Subtract);
  else decodeProduct(body, opcode === Opcode.MultiplyWideSigned ? Op.MultiplyHighSigned : Op.MultiplyHighUnsigned);
}

function decodeSum(body: Body, op: Op): void {
  const environment = body.environment;
  const operands = body.operands;
  const rightHigh = operands.pop(I64);
  const rightLow = operands.pop(I64);
  const leftHigh = operands.pop(I64);
  const leftLow = operands.pop(I64);
  const high = binary(environment, op, leftHigh, rightHigh);
  const low = binary(environment, op, leftLow, rightLow);
  const carry = compare(environment, Condition.Below, op === Op.Add ? low : leftLow, rightLow);
  operands.push(I64, low);
  operands.push(I64, binary(environment, op, high, widen(environment, carry)));
}

function decodeProduct(body: Body, highOp: Op): void {
  const right = body.operands.pop(I64);
  const left = body.operands.pop(I64);
  body.operands.push(I64, binary(body.environment, Op.Multiply, left, right));
  body.operands.push(I64, binary(body.environment, highOp, left, right));
}

/**
 * Hides the constants among the arguments of a wide product until dead code is removed: folding their halves would take
 * apart what has to be proved. A 0 stays, since it leaves nothing to prove.
 */
export function veilConstants(environment: Environment, argumentCount: i32): void {
  const stack = environment.stack;
  for (let i = stack.length - argumentCount; i < stack.length; i++) {
    const value = stack[i];
    if (!value.isConstant || value.type !== Type.I64 || value.equals(0)) continue;
    stack[i] = environment.floating(Op.Identity, Type.I64, 0, 0, value, null, null);
  }
}
