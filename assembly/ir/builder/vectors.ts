// Builds vector nodes in their simplest form.

import { Node } from "../graph/node";
import { Op } from "../graph/operator";
import { Type } from "../graph/type";
import { repeated, VectorOp, VectorOperation } from "../graph/vector-operations";
import { Environment } from "./environment";

export function vectorConstant(environment: Environment, low: i64, high: i64): Node {
  if (low === high) return environment.constant(Type.V128, low);
  const lower = environment.constant(Type.I64, low);
  const upper = environment.constant(Type.I64, high);
  return environment.floating(Op.Vector, Type.V128, 0, VectorOp.Pair, lower, upper, null);
}

/** `lane` is 0 for an operation that names none. */
export function vector(
  environment: Environment,
  operation: VectorOperation,
  lane: i32,
  a: Node,
  b: Node | null = null,
  c: Node | null = null,
): Node {
  if (operation.isSplat && a.isConstant) {
    return environment.constant(Type.V128, repeated(a.immediate, operation.laneBytes));
  }
  if (b !== null && b.equals(0) && operation.isShift) return a;
  return environment.floating(Op.Vector, operation.resultType, lane, operation.number, a, b, c);
}
