// Which loads and stores may touch the same bytes. Two linear memories may be one, so their bases tell nothing apart.

import { Node } from "../ir/graph/node";
import { Op } from "../ir/graph/operator";
import { AliasClass, accessBytes, unsignedBits } from "../ir/graph/type";

/** @inline */
export function isLoad(node: Node): bool {
  return node.op === Op.LoadMemory || node.op === Op.Load;
}

/** @inline */
export function isStore(node: Node): bool {
  return node.op === Op.StoreMemory || node.op === Op.Store;
}

/** @inline */
function isLinear(access: Node): bool {
  return access.op === Op.LoadMemory || access.op === Op.StoreMemory;
}

/** @inline The part of the address that is not always the same: an index, or a whole address. */
export function pointerOf(access: Node): Node {
  return (isLinear(access) ? access.right : access.left).resolved;
}

/** @inline */
export function accessedValue(access: Node): Node {
  return isStore(access) ? access.lastInput.resolved : access;
}

/** Whether both go to the same address. */
export function coincide(first: Node, second: Node): bool {
  return isLinear(first) === isLinear(second) && areComparable(first, second) && startOf(first) === startOf(second);
}

export function mayOverlap(first: Node, second: Node): bool {
  if (isLinear(first) !== isLinear(second)) return false;
  const isKnown = first.aliasClass !== AliasClass.Unknown && second.aliasClass !== AliasClass.Unknown;
  if (isKnown && first.aliasClass !== second.aliasClass) return false;
  if (!areComparable(first, second)) return true;
  return startOf(first) < startOf(second) + sizeOf(second) && startOf(second) < startOf(first) + sizeOf(first);
}

/** Whether the addresses differ by a known amount. */
function areComparable(first: Node, second: Node): bool {
  if (isLinear(first) && first.left.resolved !== second.left.resolved) return false;
  const pointer = pointerOf(first);
  const other = pointerOf(second);
  return pointer === other || (pointer.isConstant && other.isConstant);
}

function startOf(access: Node): u64 {
  const pointer = pointerOf(access);
  return (access.immediate as u64) + (pointer.isConstant ? unsignedBits(pointer.type, pointer.immediate) : 0);
}

function sizeOf(access: Node): u64 {
  return accessBytes(access.access, accessedValue(access).type) as u64;
}
