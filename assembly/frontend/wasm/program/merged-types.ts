// Gives a program the types of all its parts. Equal types of different parts become one, as those of one module do.

import { hasFailed, NOWHERE } from "../../../support/failure";
import { checkLimit, MAX_TYPES } from "../module/limits";
import { DefinedType, Module, NO_INDEX, ValueType } from "../module/module";
import { numberSignatures, TypeInterner } from "../module/type-identity";
import { Part } from "./part";

export function addTypes(program: Module, parts: Part[]): void {
  const interner = new TypeInterner();
  for (let i = 0; i < parts.length && !hasFailed(); i++) addTypesOf(program, interner, parts[i]);
  program.declaredTypeCount = program.types.length;
  numberSignatures(program.types);
}

/** `interner` knows the program's types so far. */
export function addTypesOf(program: Module, interner: TypeInterner, part: Part): void {
  const types = program.types;
  const own = part.module.types;
  part.firstType = types.length;
  if (part.module.hasObjects) program.hasObjects = true;
  if (!checkLimit(types.length + own.length, MAX_TYPES, "types in a program", NOWHERE)) return;
  for (let start = 0; start < own.length; start += own[start].groupSize) {
    const first = own[start].canonicalIndex;
    for (let j = 0; j < own[start].groupSize; j++) {
      types.push(first === start ? translate(program, part, own[start + j]) : types[part.firstType + first + j]);
    }
    if (first === start) interner.intern(types, part.firstType + start);
  }
}

function translate(program: Module, part: Part, own: DefinedType): DefinedType {
  const type = new DefinedType(translateAll(program, part, own.parameters), translateAll(program, part, own.results));
  type.kind = own.kind;
  type.fields = translateAll(program, part, own.fields);
  type.canonicalIndex = part.firstType + own.canonicalIndex;
  type.supertype = own.supertype === NO_INDEX ? NO_INDEX : part.canonicalIndex(program, own.supertype);
  type.isFinal = own.isFinal;
  type.groupSize = own.groupSize;
  return type;
}

function translateAll(program: Module, part: Part, own: StaticArray<ValueType>): StaticArray<ValueType> {
  const types = new StaticArray<ValueType>(own.length);
  for (let i = 0; i < own.length; i++) types[i] = part.valueType(program, own[i]);
  return types;
}
