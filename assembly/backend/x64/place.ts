// The r/m operand of an instruction, in one number: a register, or memory at base + index * scale + displacement.

import { CodeLabel } from "../machine/code-buffer";
import { Register } from "../machine/location";

/** A register is its own number. Memory has the fields below, with a displacement or a label in the upper half. */
export type Place = i64;

export const MEMORY: u32 = 1 << 4;
export const HAS_BASE: u32 = 1 << 5;
export const HAS_INDEX: u32 = 1 << 6;
/** The sum wraps at 32 bits, and is an offset from `gs`. */
export const IN_SEGMENT: u32 = 1 << 7;
export const INDEX_SHIFT: u32 = 8;
/** The scale's logarithm. */
export const SCALE_SHIFT: u32 = 12;
export const AT_LABEL: u32 = 1 << 14;
/** With `AT_LABEL`: the upper half is no label, but an offset in the static instance. */
export const IN_INSTANCE: u32 = 1 << 15;

/** @inline */
export function isMemory(place: Place): bool {
  return ((place as u32) & MEMORY) !== 0;
}

/** @inline */
export function absolute(displacement: i32): Place {
  return ((displacement as i64) << 32) | MEMORY;
}

/** @inline */
export function at(base: Register, displacement: i32): Place {
  return absolute(displacement) | HAS_BASE | base;
}

/** @inline */
export function indexed(place: Place, index: Register, scaleLogarithm: i32): Place {
  return place | HAS_INDEX | (index << INDEX_SHIFT) | (scaleLogarithm << SCALE_SHIFT);
}

/** As a base, rbp and r13 need a displacement, even of 0. That takes a byte, and in a `lea` a cycle. */
export function sumOf(place: Place, index: Register): Place {
  const base = (place as Register) & 15;
  const swaps = (place & ~(IN_SEGMENT as Place)) === at(base, 0) && (base & 7) === 5;
  return swaps ? indexed(place ^ base ^ index, base, 0) : indexed(place, index, 0);
}

/** For forms without an immediate, since the displacement counts from its own end. */
export function atLabel(label: CodeLabel): Place {
  return absolute(changetype<i32>(label)) | AT_LABEL;
}

/** @inline */
export function displacementOf(place: Place): i32 {
  return (place >> 32) as i32;
}

/** @inline */
export function fitsByte(value: i64): bool {
  return value === (value as i8 as i64);
}

/** @inline */
export function fits32(value: i64): bool {
  return value === (value as i32 as i64);
}
