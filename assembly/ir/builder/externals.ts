// Builds what a tree does with references that its embedder's collector may move at any call.

import { Node } from "../graph/node";
import { Op } from "../graph/operator";
import { Type } from "../graph/type";
import { Environment } from "./environment";

/** For what no move changes, such as a tag. */
export function bitsOfExternal(environment: Environment, reference: Node): Node {
  if (reference.isConstant) return environment.constant(Type.I64, reference.immediate);
  if (reference.op === Op.MakeExternal) return reference.left;
  return environment.floating(Op.ExternalBits, Type.I64, 0, 0, reference, null, null);
}

/** All its bits, as they are here. */
export function addressOfExternal(environment: Environment, reference: Node): Node {
  if (reference.isConstant) return environment.constant(Type.I64, reference.immediate);
  return pinnedCopy(environment, Op.ExternalAddress, Type.I64, reference);
}

export function makeExternal(environment: Environment, bits: Node): Node {
  if (bits.isConstant) return environment.constant(Type.External, bits.immediate);
  return bits.op === Op.ExternalBits ? bits.left : pinnedCopy(environment, Op.MakeExternal, Type.External, bits);
}

/** `detail` is from `packRecord`. */
export function markRecord(environment: Environment, address: Node, detail: i64): Node {
  const record = pinnedCopy(environment, Op.Record, address.type, address);
  record.immediate = detail;
  environment.graph.hasRecords = true;
  return record;
}

function pinnedCopy(environment: Environment, op: Op, type: Type, input: Node): Node {
  if (!environment.isReachable) return environment.placeholder;
  const node = environment.pinned(op, type, 1);
  node.setInput(0, input);
  return node;
}
