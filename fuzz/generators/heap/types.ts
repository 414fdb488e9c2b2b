// The types that a generated module's code deals in, and what is a subtype of what.

export type NumberType = "i32" | "i64" | "f32" | "f64" | "v128";
export interface Reference {
  heap: HeapType;
  isNullable: boolean;
}
export type ValueType = NumberType | Reference;
export type StorageType = ValueType | "i8" | "i16";

export interface Field {
  type: StorageType;
  isMutable: boolean;
}

export interface HeapType {
  name: string;
  /** A method table is a struct too, but most modules make one only in a constant expression. */
  kind: "abstract" | "struct" | "methods" | "array" | "function";
  parent: HeapType | undefined;
  /** With the inherited ones. An array has one. */
  fields: Field[];
}

export const NUMBER_TYPES: NumberType[] = ["i32", "i32", "i64", "f32", "f64", "v128"];

const abstract = (name: string, parent?: HeapType): HeapType => ({ name, kind: "abstract", parent, fields: [] });
export const ANY = abstract("any");
export const EQ = abstract("eq", ANY);
export const I31 = abstract("i31", EQ);
export const STRUCT = abstract("struct", EQ);
export const ARRAY = abstract("array", EQ);
export const FUNC = abstract("func");
export const EXTERN = abstract("extern");
export const EXN = abstract("exn");
/** Of an `anyref` and an `i32`, to an `i32`. */
export const METHOD: HeapType = { name: "$method", kind: "function", parent: FUNC, fields: [] };
export const OVERRIDE: HeapType = { name: "$override", kind: "function", parent: METHOD, fields: [] };

export const nullable = (heap: HeapType): Reference => ({ heap, isNullable: true });
export const nonNull = (heap: HeapType): Reference => ({ heap, isNullable: false });
export const isReference = (type: StorageType): type is Reference => typeof type === "object";
export const isPacked = (type: StorageType): type is "i8" | "i16" => type === "i8" || type === "i16";
export const unpacked = (type: StorageType): ValueType => (isPacked(type) ? "i32" : type);
export const hasDefault = ({ type }: Field): boolean => !isReference(type) || type.isNullable;
export const elementOf = (array: HeapType): Field => array.fields[0] as Field;
export const topOf = (heap: HeapType): HeapType => (heap.parent ? topOf(heap.parent) : heap);

export function isBelow(heap: HeapType | undefined, other: HeapType): boolean {
  return heap !== undefined && (heap === other || isBelow(heap.parent, other));
}

export function fits(type: ValueType, wanted: ValueType): boolean {
  if (!isReference(type) || !isReference(wanted)) return type === wanted;
  return (wanted.isNullable || !type.isNullable) && isBelow(type.heap, wanted.heap);
}

export function textOf(type: StorageType): string {
  return isReference(type) ? `(ref ${type.isNullable ? "null " : ""}${type.heap.name})` : type;
}

export const textOfAll = (types: ValueType[]): string => types.map(textOf).join(" ");
