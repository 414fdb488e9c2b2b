// Which loads and stores may touch the same bytes. Two linear memories may be one, so their bases tell nothing apart.

import { Node } from "../ir/graph/node";
import { CLOBBERS, LINEAR, ON_OBJECT, Op, STORES } from "../ir/graph/operator";
import { AliasClass, accessBytes, Type, unsignedBits } from "../ir/graph/type";

/** The constants that are taken off an index: a frame's size, and a place in it. */
const MOST_ADDENDS: i32 = 2;

/** An index into a 32-bit memory is its root plus its addend, modulo 2^32. Any other is its own root. */
export function rootOf(index: Node): Node {
  let root = index;
  for (let i = 0; i < MOST_ADDENDS && root.op === Op.Add && root.type === Type.I32 && root.right.isConstant; i++)
    root = root.left;
  return root;
}

export function addendOf(index: Node): u32 {
  const root = rootOf(index);
  let addend: u32 = 0;
  for (let sum = index; sum !== root; sum = sum.left) addend += sum.right.immediate as u32;
  return addend;
}

/** @inline The part of the address that is not always the same: an index, an object, or a whole address. */
export function pointerOf(access: Node): Node {
  return (access.is(LINEAR | ON_OBJECT) ? access.right : access.left).resolved;
}

/** @inline */
export function accessedValue(access: Node): Node {
  return access.is(STORES) ? access.lastInput.resolved : access;
}

/** Whether both go to the same address. */
export function coincide(first: Node, second: Node): bool {
  if (first.is(ON_OBJECT) || second.is(ON_OBJECT)) return isSameField(first, second);
  return first.is(LINEAR) === second.is(LINEAR) && areComparable(first, second) && startOf(first) === startOf(second);
}

/** @inline Whether an effect may change what a load reads. */
export function mayChange(effect: Node, load: Node): bool {
  return effect.is(CLOBBERS) ? load.aliasClass !== AliasClass.Immutable : effect.is(STORES) && mayOverlap(effect, load);
}

export function mayOverlap(first: Node, second: Node): bool {
  if (first.is(ON_OBJECT) || second.is(ON_OBJECT)) return mayShareField(first, second);
  if (first.is(LINEAR) !== second.is(LINEAR)) return false;
  const isKnown = first.aliasClass !== AliasClass.Unknown && second.aliasClass !== AliasClass.Unknown;
  if (isKnown && first.aliasClass !== second.aliasClass) return false;
  if (!areComparable(first, second)) return true;
  return (
    startOf(first) < startOf(second) + accessedBytes(second) && startOf(second) < startOf(first) + accessedBytes(first)
  );
}

function isSameField(first: Node, second: Node): bool {
  if (!first.is(ON_OBJECT) || !second.is(ON_OBJECT) || first.immediate !== second.immediate) return false;
  const element = first.elementOffset;
  const other = second.elementOffset;
  return (
    pointerOf(first) === pointerOf(second) &&
    (element && other ? element.resolved === other.resolved : element === other)
  );
}

function mayShareField(first: Node, second: Node): bool {
  if (!first.is(ON_OBJECT) || !second.is(ON_OBJECT) || first.family !== second.family) return false;
  if (!first.elementOffset && !second.elementOffset && first.fieldOffset !== second.fieldOffset) return false;
  return !isNewerThan(pointerOf(first), pointerOf(second)) && !isNewerThan(pointerOf(second), pointerOf(first));
}

/** Whether an object is allocated after another reference has got its value, which then cannot be that object. */
function isNewerThan(object: Node, other: Node): bool {
  return (
    object.op === Op.Allocate &&
    (other.isConstant || other.op === Op.Parameter || (other.op === Op.Allocate && other !== object))
  );
}

/** Whether the addresses differ by a known amount. */
function areComparable(first: Node, second: Node): bool {
  if (first.is(LINEAR) && first.left.resolved !== second.left.resolved) return false;
  const pointer = pointerOf(first);
  const other = pointerOf(second);
  return pointer === other || (isKnownEverywhere(pointer) && pointer.op === other.op);
}

/** @inline Whether any two such nodes of one operator differ by their immediates alone. */
export function isKnownEverywhere(pointer: Node): bool {
  return pointer.isConstant || pointer.op === Op.InstanceAddress;
}

function startOf(access: Node): u64 {
  const pointer = pointerOf(access);
  return (access.immediate as u64) + (pointer.isConstant ? unsignedBits(pointer.type, pointer.immediate) : 0);
}

export function accessedBytes(access: Node): u64 {
  return accessBytes(access.access, accessedValue(access).type) as u64;
}
