// Builds the nodes that only compute: arithmetic, comparisons and conversions.

import { divide } from "../../ir/builder/divide";
import { Environment } from "../../ir/builder/environment";
import { addressOfExternal, bitsOfExternal, makeExternal } from "../../ir/builder/externals";
import { binary, compare, compareWithConstant, unary } from "../../ir/builder/fold";
import { Condition } from "../../ir/graph/condition";
import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { isFloat, isInteger, Type } from "../../ir/graph/type";
import { Kind } from "../../model/trees/format";
import { operationOf } from "./operations";
import { TreeNode } from "./tree";

/** Takes the operands off the stack and gives the result. */
export function buildArithmetic(environment: Environment, node: TreeNode): Node {
  const kind = node.kind;
  const last = environment.stack.pop();
  const onFloats = isFloat(last.type);
  const operation = operationOf(kind, onFloats);
  if (kind >= Kind.Convert) return convert(environment, kind, last, node.type);
  if (kind === Kind.Not) return compareWithConstant(environment, Condition.Equal, last, 0);
  if (kind === Kind.Negate && !onFloats) {
    return binary(environment, Op.Subtract, environment.constant(node.type, 0), last);
  }
  if (node.childCount === 1) return unary(environment, operation as Op, node.type, last);
  const first = environment.stack.pop();
  if (kind >= Kind.Equal) {
    const swaps = onFloats && kind >= Kind.Greater;
    return compare(environment, operation as Condition, swaps ? last : first, swaps ? first : last);
  }
  const divides = !onFloats && kind >= Kind.Divide && kind <= Kind.RemainderUnsigned;
  if (divides) return divide(environment, operation as Op, first, last);
  return binary(environment, operation as Op, first, last);
}

function convert(environment: Environment, kind: Kind, value: Node, type: Type): Node {
  if (value.type === type) return value;
  if (type === Type.External) return fromBits(environment, convert(environment, kind, value, Type.I64), type);
  if (value.type === Type.External) return convert(environment, kind, bitsOfExternal(environment, value), type);
  return unary(environment, conversionOf(kind, value.type, type), type, value);
}

function conversionOf(kind: Kind, from: Type, to: Type): Op {
  const isSigned = kind !== Kind.ConvertUnsigned;
  if (kind === Kind.Reinterpret) return Op.Reinterpret;
  if (kind === Kind.ConvertInRange) return Op.FloatToSigned;
  if (isFloat(from)) return isFloat(to) ? Op.FloatResize : isSigned ? Op.SaturateToSigned : Op.SaturateToUnsigned;
  if (isFloat(to)) return isSigned ? Op.SignedToFloat : Op.UnsignedToFloat;
  return to === Type.I32 ? Op.Wrap : isSigned ? Op.SignExtend32 : Op.ZeroExtend32;
}

/** A value's bits in an I64, with zeros above them. Those of a reference hold until the next call. */
export function toBits(environment: Environment, value: Node): Node {
  if (value.type === Type.External) return addressOfExternal(environment, value);
  const type = value.type === Type.F32 ? Type.I32 : value.type === Type.F64 ? Type.I64 : value.type;
  return convert(environment, Kind.ConvertUnsigned, convert(environment, Kind.Reinterpret, value, type), Type.I64);
}

export function fromBits(environment: Environment, bits: Node, type: Type): Node {
  if (type === Type.External) return makeExternal(environment, bits);
  const integer = isInteger(type) ? type : type === Type.F32 ? Type.I32 : Type.I64;
  return convert(environment, Kind.Reinterpret, convert(environment, Kind.Convert, bits, integer), type);
}
