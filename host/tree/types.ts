// The types of trees, by their names in JavaScript.

import { TypeCode } from "../model/trees/format.js";

/** An `address` is an i64 that JavaScript sees as a number. A `ref` is for the embedder's collector. */
export type ValueType = "i32" | "i64" | "f32" | "f64" | "address" | "ref";
export type Type = ValueType | "none";
/** What a function gives. */
export type Results = Type | readonly ValueType[];

export const TYPE_CODES: Readonly<Record<Type, number>> = {
  none: TypeCode.None,
  i32: TypeCode.I32,
  i64: TypeCode.I64,
  f32: TypeCode.F32,
  f64: TypeCode.F64,
  address: TypeCode.I64,
  ref: TypeCode.Reference,
};
export const TYPES_BY_CODE: readonly Type[] = ["none", "i32", "i64", "f32", "f64", "ref"];

/** How much a load or store moves, if less than its type, and how a load extends it. */
export const ACCESS_CODES = { u8: 1, s8: 2, u16: 3, s16: 4, u32: 5, s32: 6 } as const;

export function listOf(results: Results): readonly ValueType[] {
  return results === "none" ? [] : typeof results === "string" ? [results] : results;
}
