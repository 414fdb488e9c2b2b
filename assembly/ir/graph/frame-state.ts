// How frame states are laid out in nodes. A list of values is a tree of `StateValues` whose shape follows the indices
// alone, so value numbering shares every part that has not changed. A blank has no place in it.

import { Cause } from "../../model/abi/deoptimization";
import { TypeCode } from "../../model/trees/format";
import { Node } from "./node";
import { Op } from "./operator";
import { Type } from "./type";

/** The most inputs that a value-numbered node has. */
export const STATE_FAN_OUT: i32 = 3;

/** The inputs of a `FrameState`. */
export const enum StatePart {
  Locals,
  /** The context, and then the stack from its bottom. */
  Stack,
  /** The frame that this one was inlined into, or else the `Deoptimizer`. */
  Outer,
}

/** `present` has a bit for each of the node's places that is not blank. */
export function packValues(firstIndex: i32, present: i32): i64 {
  return (firstIndex << STATE_FAN_OUT) | present;
}

export function presentPlaces(values: Node): i32 {
  return values.index & ((1 << STATE_FAN_OUT) - 1);
}

/** The index in the whole list of an input that is a value. */
export function indexOfValue(values: Node, input: i32): i32 {
  let present = presentPlaces(values);
  for (let i = 0; i < input; i++) present &= present - 1;
  return (values.index >> STATE_FAN_OUT) + ctz(present);
}

export function packFrame(functionIndex: i32, point: u32): i64 {
  return ((functionIndex as i64) << 32) | (point as i64);
}

export function functionOf(state: Node): i32 {
  return (state.immediate >> 32) as i32;
}

export function pointOf(state: Node): u32 {
  return state.immediate as u32;
}

export function packCheck(cause: Cause, reason: u32): i64 {
  return ((cause as i64) << 32) | (reason as i64);
}

export function causeOf(check: Node): Cause {
  return (check.immediate >> 32) as Cause;
}

export function reasonOf(check: Node): u32 {
  return check.immediate as u32;
}

/** As the embedder knows the type. */
export function codeOfType(type: Type): TypeCode {
  return type === Type.External ? TypeCode.Reference : (type as i32 as TypeCode);
}

/** Null for a check that traps. */
export function stateOf(check: Node): Node | null {
  return check.lastInput.op === Op.FrameState ? check.lastInput : null;
}
