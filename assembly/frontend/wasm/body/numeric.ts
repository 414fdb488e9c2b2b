// Validates and builds the numeric instructions, from their rows in the opcode table.

import { divide } from "../../../ir/builder/divide";
import { Environment } from "../../../ir/builder/environment";
import { binary, compare, compareWithConstant, unary } from "../../../ir/builder/fold";
import { Condition } from "../../../ir/graph/condition";
import { Node } from "../../../ir/graph/node";
import { Op } from "../../../ir/graph/operator";
import { bitWidth, Type } from "../../../ir/graph/type";
import { Trap } from "../../../model/abi/trap";
import { machineType, Row, Shape } from "../scan/opcodes";
import { Operands } from "./operands";

/** Takes the operands off the stack and gives the result. */
export function buildNumeric(environment: Environment, operands: Operands, row: Row): Node {
  const last = operands.pop(row.operand);
  switch (row.shape) {
    case Shape.Unary:
      return unary(environment, row.detail as Op, machineType(row.result), last);
    case Shape.Binary:
      return binary(environment, row.detail as Op, operands.pop(row.operand), last);
    case Shape.Divide:
      return divide(environment, row.detail as Op, operands.pop(row.operand), last);
    case Shape.Compare:
      return compare(environment, row.detail as Condition, operands.pop(row.operand), last);
    case Shape.CompareSwapped:
      return compare(environment, row.detail as Condition, last, operands.pop(row.operand));
    case Shape.IsZero:
      return compareWithConstant(environment, Condition.Equal, last, 0);
    case Shape.ExtendLowHalf:
      return unary(environment, Op.SignExtend32, Type.I64, unary(environment, Op.Wrap, Type.I32, last));
    default:
      return truncate(environment, row.detail as Op, machineType(row.result), last);
  }
}

function truncate(environment: Environment, op: Op, type: Type, value: Node): Node {
  const isSigned = op === Op.FloatToSigned;
  const range = (((1 as u64) << ((bitWidth(type) - 1) as u64)) as f64) * (isSigned ? 1.0 : 2.0);
  const least = isSigned ? -range : 0.0;
  // What is less than one below the least integer still fits, where the float type can tell such values apart.
  const below = floatConstant(environment, value.type, least - 1.0);
  const isDistinct = below !== floatConstant(environment, value.type, least);
  const tooLow = compare(environment, isDistinct ? Condition.FloatLessOrEqual : Condition.FloatLess, value, below);
  const tooHigh = compare(
    environment,
    Condition.FloatLessOrEqual,
    floatConstant(environment, value.type, range),
    value,
  );
  environment.trapIf(compare(environment, Condition.FloatNotEqual, value, value), Trap.InvalidConversion);
  environment.trapIf(tooLow, Trap.IntegerOverflow);
  environment.trapIf(tooHigh, Trap.IntegerOverflow);
  return unary(environment, op, type, value);
}

function floatConstant(environment: Environment, type: Type, value: f64): Node {
  return environment.constant(
    type,
    type === Type.F32 ? (reinterpret<i32>(value as f32) as i64) : reinterpret<i64>(value),
  );
}
