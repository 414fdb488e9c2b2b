// How each kind of type is written in C, given how its parts are. The members are named as wit-bindgen names them.

import { Type, TypeKind } from "../../../../frontend/component/types/type";

/** By `TypeKind`, up to `Char`. */
export const PRIMITIVE_SPELLINGS: StaticArray<string> = [
  "bool",
  "int8_t",
  "uint8_t",
  "int16_t",
  "uint16_t",
  "int32_t",
  "uint32_t",
  "int64_t",
  "uint64_t",
  "float",
  "double",
  "uint32_t",
];

/** A WIT gives each of these a name. */
export function isNamedByLabels(type: Type): bool {
  return type.labels.length > 0;
}

/** A name for a type that has none. */
export function stemOf(type: Type, parts: string[]): string {
  switch (type.kind) {
    case TypeKind.String:
      return "string";
    case TypeKind.List:
    case TypeKind.Map:
      return `list_${parts[0]}`;
    case TypeKind.FixedList:
      return `list${type.fixedLength}_${parts[0]}`;
    case TypeKind.Tuple:
      return `tuple${parts.length}_${parts.join("_")}`;
    case TypeKind.Option:
      return `option_${parts[1]}`;
    case TypeKind.Result:
      return `result_${parts.join("_")}`;
    default:
      return "unnamed";
  }
}

/** `members` has an identifier for each label, and `parts` a type for each child, or nothing where that is null. */
export function definitionOf(type: Type, name: string, members: string[], parts: string[]): string {
  if (type.kind === TypeKind.Enum || type.kind === TypeKind.Flags)
    return `typedef ${unsignedOf(type.embedded.size as u32)} ${name};\n`;
  return `typedef struct ${name} {\n${fieldsOf(type, members, parts)}} ${name};\n`;
}

function fieldsOf(type: Type, members: string[], parts: string[]): string {
  switch (type.kind) {
    case TypeKind.String:
      return "  uint8_t *ptr;\n  size_t len;\n";
    case TypeKind.List:
    case TypeKind.Map:
      return `  ${parts[0]} *ptr;\n  size_t len;\n`;
    case TypeKind.FixedList:
      return `  ${parts[0]} items[${type.fixedLength}];\n`;
    case TypeKind.Tuple:
      return listFields(
        "  ",
        parts.map<string>((_: string, index: i32): string => `f${index}`),
        parts,
      );
    case TypeKind.Option:
      return `  bool is_some;\n  ${parts[1]} val;\n`;
    case TypeKind.Result:
      return `  bool is_err;\n${unionOf(["ok", "err"], parts)}`;
    case TypeKind.Variant:
      return `  ${unsignedOf(type.embedded.discriminantBytes)} tag;\n${unionOf(members, parts)}`;
    default:
      return listFields("  ", members, parts);
  }
}

function unionOf(members: string[], parts: string[]): string {
  const fields = listFields("    ", members, parts);
  return fields === "" ? "" : `  union {\n${fields}  } val;\n`;
}

function listFields(indent: string, members: string[], parts: string[]): string {
  const lines: string[] = [];
  for (let i = 0; i < parts.length; i++) if (parts[i] !== "") lines.push(`${indent}${parts[i]} ${members[i]};\n`);
  return lines.join("");
}

function unsignedOf(bytes: u32): string {
  return `uint${8 * bytes}_t`;
}

/** The value of the macro for each label, if the type has such. */
export function casesOf(type: Type): string[] {
  const values: string[] = [];
  for (let i = 0; i < type.labels.length && !type.isRecord; i++)
    values.push(type.kind === TypeKind.Flags ? `(1u << ${i})` : i.toString());
  return values;
}
