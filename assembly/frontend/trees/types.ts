// The types of trees, which the front end knows by the graph's.

import { codeOfType } from "../../ir/graph/frame-state";
import { Type } from "../../ir/graph/type";
import { TypeCode } from "../../model/trees/format";

/** By `TypeCode`. */
const NAMES: StaticArray<string> = ["none", "i32", "i64", "f32", "f64", "ref"];
const LISTS: StaticArray<StaticArray<Type>> = [[], [Type.I32], [Type.I64], [Type.F32], [Type.F64], [Type.External]];

/** The code is at most `TypeCode.Reference`. */
export function typeOfCode(code: TypeCode): Type {
  return code === TypeCode.Reference ? Type.External : (code as i32 as Type);
}

export function nameOfType(type: Type): string {
  return NAMES[codeOfType(type)];
}

/** Empty for `Type.None`. */
export function resultList(type: Type): StaticArray<Type> {
  return LISTS[codeOfType(type)];
}

export function areEqual(first: StaticArray<Type>, second: StaticArray<Type>): bool {
  for (let i = 0; i < first.length && i < second.length; i++) if (first[i] !== second[i]) return false;
  return first.length === second.length;
}
