// Where a value is at run time.

import { isWord, Type } from "../../ir/graph/type";

export const enum RegisterClass {
  General,
  /** Floats and vectors. */
  Vector,
}

/** A register's number within its class, as the target encodes it. */
export type Register = i32;
/** A bit for each register of one class. */
export type RegisterSet = u32;

export const NO_REGISTER: Register = -1;
export const REGISTERS_PER_CLASS: i32 = 32;
/** Places on the stack are counted in these. */
export const WORD_BYTES: i32 = 8;

export const enum LocationKind {
  None,
  Register,
  /** A word of the frame's spill area. */
  Slot,
  /** A word of the area where this function's caller put arguments and takes results. */
  Incoming,
  /** A word of the same area for this function's callees. */
  Outgoing,
  /** Nowhere: the index is the id of a constant node. */
  Constant,
}

/** An index above three bits of kind. */
export type Location = i32;

export const NO_LOCATION: Location = 0;

/** @inline */
export function locationOf(kind: LocationKind, index: i32): Location {
  return (index << 3) | kind;
}

/** @inline */
export function kindOf(location: Location): LocationKind {
  return (location & 7) as LocationKind;
}

/** @inline */
export function indexOf(location: Location): i32 {
  return location >>> 3;
}

/** @inline Where a vector on the stack has its upper half. */
export function nextWord(location: Location): Location {
  return locationOf(kindOf(location), indexOf(location) + 1);
}

/** @inline */
export function inRegister(registerClass: RegisterClass, register: Register): Location {
  return locationOf(LocationKind.Register, registerClass * REGISTERS_PER_CLASS + register);
}

/** @inline */
export function isRegister(location: Location): bool {
  return kindOf(location) === LocationKind.Register;
}

/** @inline */
export function registerOf(location: Location): Register {
  assert(isRegister(location));
  return indexOf(location) & (REGISTERS_PER_CLASS - 1);
}

/** @inline */
export function classOfRegister(location: Location): RegisterClass {
  return (indexOf(location) >= REGISTERS_PER_CLASS ? RegisterClass.Vector : RegisterClass.General) as RegisterClass;
}

/** @inline */
export function classOfType(type: Type): RegisterClass {
  return (isWord(type) ? RegisterClass.General : RegisterClass.Vector) as RegisterClass;
}

/** @inline */
export function wordsOf(type: Type): i32 {
  return type === Type.V128 ? 2 : 1;
}
