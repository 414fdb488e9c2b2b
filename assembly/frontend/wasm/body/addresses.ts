// Addresses and sizes have 32 or 64 bits, as their memory or table declares. The runtime takes and gives all as 64.

import { Environment } from "../../../ir/builder/environment";
import { unary } from "../../../ir/builder/fold";
import { Node } from "../../../ir/graph/node";
import { Op } from "../../../ir/graph/operator";
import { Type } from "../../../ir/graph/type";
import { ValueType } from "../module/module";
import { Body } from "./body";

export function widen(environment: Environment, value: Node): Node {
  return unary(environment, Op.ZeroExtend32, Type.I64, value);
}

export function popWidened(body: Body, type: ValueType): Node {
  const value = body.operands.pop(type);
  return type === ValueType.I64 ? value : widen(body.environment, value);
}

export function pushNarrowed(body: Body, type: ValueType, value: Node): void {
  body.operands.push(type, type === ValueType.I64 ? value : unary(body.environment, Op.Wrap, Type.I32, value));
}

/** The type of the count in a copy. */
export function narrowerOf(first: ValueType, second: ValueType): ValueType {
  return first === second ? first : ValueType.I32;
}
