// The type section: recursive groups of function, struct and array types, and the subtyping that they declare.

import { CODE_MASK, definedIndexOf, HeapType, MUTABLE } from "../../../model/abi/type-bits";
import { ByteReader } from "../../../support/byte-reader";
import { FailureKind, fail, hasFailed } from "../../../support/failure";
import { readMutability } from "./declared-types";
import { Feature, refuse } from "./features";
import { readIndex } from "./indices";
import { checkLimit, MAX_FIELDS, MAX_PARAMETERS, MAX_RESULTS, MAX_SUBTYPE_DEPTH, MAX_TYPES, readCount } from "./limits";
import { DefinedType, Module, NO_INDEX, ValueType } from "./module";
import { numberSignatures, TypeInterner } from "./type-identity";
import { areSubtypes, isSubtype, readValueType } from "./types";

export const enum TypeForm {
  RecursiveGroup = 0x4e,
  FinalSubtype = 0x4f,
  Subtype = 0x50,
  Continuation = 0x5d,
  Array = 0x5e,
  Struct = 0x5f,
  Function = 0x60,
  Shared = 0x65,
}

export function readTypeSection(reader: ByteReader, module: Module): void {
  const interner = new TypeInterner();
  for (let left = readCount(reader, MAX_TYPES, "types"); left > 0 && !hasFailed(); left--) {
    readGroup(reader, module, interner);
  }
  if (!hasFailed()) numberSignatures(module.types);
}

export function readGroup(reader: ByteReader, module: Module, interner: TypeInterner): void {
  const offset = reader.offset;
  const types = module.types;
  const start = types.length;
  const size = accept(reader, TypeForm.RecursiveGroup) ? readCount(reader, MAX_TYPES, "types") : 1;
  if (size === 0 || !checkLimit(start + size, MAX_TYPES, "types", offset)) return;
  module.declaredTypeCount = start + size;
  const group: DefinedType[] = [];
  for (let i = 0; i < size && !hasFailed(); i++) group.push(readSubtype(reader, module, start + i));
  if (hasFailed()) return;
  for (let i = 0; i < size; i++) {
    group[i].groupSize = size;
    types.push(group[i]);
  }

  if (!interner.intern(types, start)) return;
  for (let i = 0; i < size; i++) {
    fillInKinds(module, group[i].parameters);
    fillInKinds(module, group[i].results);
    fillInKinds(module, group[i].fields);
    checkDepth(module, group[i], offset);
  }
  for (let i = 0; i < size && !hasFailed(); i++) checkSupertype(module, group[i], offset);
}

function accept(reader: ByteReader, form: TypeForm): bool {
  const isNext = reader.peek() === (form as u32);
  if (isNext) reader.byte();
  return isNext;
}

function readSubtype(reader: ByteReader, module: Module, index: i32): DefinedType {
  const offset = reader.offset;
  const isOpen = accept(reader, TypeForm.Subtype);
  const count = isOpen || accept(reader, TypeForm.FinalSubtype) ? reader.unsigned32() : 0;
  if (count > 1) fail(FailureKind.Invalid, `type ${index} has more than one supertype`, offset);
  const supertype = count === 1 ? readIndex(reader, index, "supertype") : NO_INDEX;
  const type = readComposite(reader, module);
  const isInEarlierGroup = supertype !== NO_INDEX && supertype < module.types.length;
  type.supertype = isInEarlierGroup ? module.types[supertype].canonicalIndex : supertype;
  type.canonicalIndex = index;
  type.isFinal = !isOpen;
  return type;
}

function readComposite(reader: ByteReader, module: Module): DefinedType {
  if (accept(reader, TypeForm.Function)) {
    const parameters = readValueTypes(reader, module, MAX_PARAMETERS, "parameters");
    return new DefinedType(parameters, readValueTypes(reader, module, MAX_RESULTS, "results"));
  }
  const offset = reader.offset;
  if (accept(reader, TypeForm.Continuation)) refuse(Feature.StackSwitching, offset);
  else if (accept(reader, TypeForm.Shared)) refuse(Feature.SharedEverything, offset);
  const isArray = accept(reader, TypeForm.Array);
  if (!isArray && !accept(reader, TypeForm.Struct)) reader.reject("malformed type definition");
  const type = new DefinedType([], []);
  module.hasObjects = true;
  type.kind = isArray ? HeapType.Array : HeapType.Struct;
  type.fields = new StaticArray<ValueType>(isArray ? 1 : readCount(reader, MAX_FIELDS, "fields"));
  for (let i = 0; i < type.fields.length; i++) {
    const code = reader.peek() as ValueType;
    const isPacked = code === ValueType.I8 || code === ValueType.I16;
    const storage = isPacked ? (reader.byte() as ValueType) : readValueType(reader, module);
    type.fields[i] = (storage | (readMutability(reader) ? MUTABLE : 0)) as ValueType;
  }
  return type;
}

function readValueTypes(reader: ByteReader, module: Module, limit: u32, what: string): StaticArray<ValueType> {
  const types = new StaticArray<ValueType>(readCount(reader, limit, what));
  for (let i = 0; i < types.length; i++) types[i] = readValueType(reader, module);
  return types;
}

function fillInKinds(module: Module, types: StaticArray<ValueType>): void {
  for (let i = 0; i < types.length; i++) {
    const index = definedIndexOf(types[i]);
    if (index >= 0) types[i] = ((types[i] & ~CODE_MASK) | module.types[index].kind) as ValueType;
  }
}

function checkDepth(module: Module, type: DefinedType, offset: i32): void {
  let depth: u32 = 0;
  for (let index = type.supertype; index !== NO_INDEX; index = module.types[index].supertype) {
    if (hasFailed() || !checkLimit(++depth, MAX_SUBTYPE_DEPTH, "supertypes above a type", offset)) return;
  }
}

function checkSupertype(module: Module, type: DefinedType, offset: i32): void {
  if (type.supertype === NO_INDEX) return;
  const parent = module.types[type.supertype];
  if (!parent.isFinal && refines(module, type, parent)) return;
  const problem = parent.isFinal ? "extends the final type" : "does not match its supertype";
  fail(FailureKind.Invalid, `sub type ${type.canonicalIndex} ${problem} ${type.supertype}`, offset);
}

function refines(module: Module, type: DefinedType, parent: DefinedType): bool {
  if (type.kind !== parent.kind || type.fields.length < parent.fields.length) return false;
  for (let i = 0; i < parent.fields.length; i++) {
    const own = type.fields[i];
    const inherited = parent.fields[i];
    if ((own | inherited) & MUTABLE ? own !== inherited : !isSubtype(module, own, inherited)) return false;
  }
  return areSubtypes(module, parent.parameters, type.parameters) && areSubtypes(module, type.results, parent.results);
}
