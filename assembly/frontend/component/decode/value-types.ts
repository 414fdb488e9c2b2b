// The types of values and of functions. After a failure each reader still gives some type.

import { ByteReader } from "../../../support/byte-reader";
import { hasFailed } from "../../../support/failure";
import { MAX_PARAMETERS, readCount } from "../../wasm/module/limits";
import { readName } from "../../wasm/module/names";
import { quote } from "../../wasm/module/wording";
import { ComponentFeature } from "../features";
import { MAX_FLAGS, MAX_MEMBERS, MAX_VALUE_BYTES } from "../limits";
import { NO_LABELS, primitive, Sort, Trait, Type, TypeKind } from "../types/type";
import { TYPE_NAMES } from "../types/wording";
import { checkLabel } from "./names";
import { expectByte, invalid, readPresence, refuseItem, rejectByte } from "./problems";
import { Scope } from "./scope";

const enum TypeCode {
  Bool = 0x7f,
  String = 0x73,
  Record = 0x72,
  Variant = 0x71,
  List = 0x70,
  Tuple = 0x6f,
  Flags = 0x6e,
  Enum = 0x6d,
  Option = 0x6b,
  Result = 0x6a,
  Own = 0x69,
  Borrow = 0x68,
  FixedList = 0x67,
  Stream = 0x66,
  Future = 0x65,
  ErrorContext = 0x64,
  Map = 0x63,
}

const enum ResultList {
  One,
  None,
}

/** `code` is its first byte, which has been read. */
export function readValueDefinition(reader: ByteReader, scope: Scope, code: i32): Type {
  const type = readDefinition(reader, scope, code);
  if (type.wide.size > (MAX_VALUE_BYTES as u64)) invalid(`a value of ${type.wide.size} bytes is not below 2^28`);
  return type;
}

function readDefinition(reader: ByteReader, scope: Scope, code: i32): Type {
  switch (code) {
    case TypeCode.Record:
      return readMembers(reader, scope, TypeKind.Record, MAX_MEMBERS);
    case TypeCode.Variant:
      return readMembers(reader, scope, TypeKind.Variant, MAX_MEMBERS);
    case TypeCode.Tuple:
      return readMembers(reader, scope, TypeKind.Tuple, MAX_MEMBERS);
    case TypeCode.Flags:
      return readMembers(reader, scope, TypeKind.Flags, MAX_MEMBERS);
    case TypeCode.Enum:
      return readMembers(reader, scope, TypeKind.Enum, MAX_MEMBERS);
    case TypeCode.List:
      return Type.of(TypeKind.List, [readValueUse(reader, scope)]);
    case TypeCode.FixedList:
      return readFixedList(reader, scope);
    case TypeCode.Map:
      return readMap(reader, scope);
    case TypeCode.Option:
      return Type.of(TypeKind.Option, [null, readValueUse(reader, scope)]);
    case TypeCode.Result:
      return Type.of(TypeKind.Result, [readPayload(reader, scope), readPayload(reader, scope)]);
    case TypeCode.Own:
    case TypeCode.Borrow: {
      const resource = scope.findType(reader.unsigned32(), TypeKind.Resource);
      return Type.of(code === TypeCode.Own ? TypeKind.Own : TypeKind.Borrow, [resource ? resource : Type.resource()]);
    }
    case TypeCode.Stream:
    case TypeCode.Future:
      refuseItem(ComponentFeature.Streams);
      break;
  }
  return primitiveOf(reader, code);
}

function primitiveOf(reader: ByteReader, code: i32): Type {
  if (code >= TypeCode.String && code <= TypeCode.Bool) return primitive((TypeCode.Bool - code) as TypeKind);
  if (code === TypeCode.ErrorContext) refuseItem(ComponentFeature.ErrorContexts);
  else rejectByte(reader, code, "type");
  return primitive(TypeKind.Bool);
}

/** A primitive, or the index of a value type. */
function readValueUse(reader: ByteReader, scope: Scope): Type {
  if ((reader.peek() & 0xc0) === 0x40) return primitiveOf(reader, reader.byte());
  const index = reader.signed(33);
  if (index < 0) reader.reject("malformed type");
  const entity = scope.find(Sort.Type, index as u32);
  if (entity !== null && !entity.type.isValue)
    invalid(`type ${index} is ${TYPE_NAMES[entity.type.kind]}, which no value has`);
  return hasFailed() ? primitive(TypeKind.Bool) : entity!.type;
}

function readPayload(reader: ByteReader, scope: Scope): Type | null {
  return readPresence(reader, "optional type") ? readValueUse(reader, scope) : null;
}

function readMembers(reader: ByteReader, scope: Scope, kind: TypeKind, limit: u32): Type {
  const count = readCount(reader, limit, `members of ${TYPE_NAMES[kind]}`);
  const labels: string[] = [];
  const children: (Type | null)[] = [];
  const keys = new Set<string>();
  for (let i = 0; i < count && !hasFailed(); i++) {
    if (kind !== TypeKind.Tuple) labels.push(readLabel(reader, keys));
    if (kind === TypeKind.Variant) {
      children.push(readPayload(reader, scope));
      expectByte(reader, 0, "case");
    } else if (kind !== TypeKind.Flags) {
      children.push(kind === TypeKind.Enum ? null : readValueUse(reader, scope));
    }
  }
  if (count === 0 && kind !== TypeKind.Parameters) invalid(`${TYPE_NAMES[kind]} must have at least one member`);
  if (kind === TypeKind.Flags && (count as u32) > MAX_FLAGS) invalid(`${count} flags are more than ${MAX_FLAGS}`);
  scope.budget.spend(count);
  return Type.of(kind, children, labels);
}

function readLabel(reader: ByteReader, keys: Set<string>): string {
  const label = readName(reader);
  checkLabel(label);
  const key = label.toLowerCase();
  if (keys.has(key)) invalid(`the label ${quote(label)} conflicts with an earlier one`);
  keys.add(key);
  return label;
}

function readFixedList(reader: ByteReader, scope: Scope): Type {
  const element = readValueUse(reader, scope);
  const length = reader.unsigned32();
  if (length === 0) invalid("a fixed-length list must have at least one element");
  return Type.of(TypeKind.FixedList, [element], NO_LABELS, length);
}

function readMap(reader: ByteReader, scope: Scope): Type {
  const key = readValueUse(reader, scope);
  const isKey = key.kind <= TypeKind.String && key.kind !== TypeKind.F32 && key.kind !== TypeKind.F64;
  if (!isKey) invalid(`the key of a map cannot be ${TYPE_NAMES[key.kind]}`);
  return Type.of(TypeKind.Map, [Type.of(TypeKind.Tuple, [key, readValueUse(reader, scope)])]);
}

export function readFunctionType(reader: ByteReader, scope: Scope): Type {
  const parameters = readMembers(reader, scope, TypeKind.Parameters, MAX_PARAMETERS);
  const form = reader.byte();
  const result: Type | null = form === ResultList.One ? readValueUse(reader, scope) : null;
  if (form === ResultList.None) expectByte(reader, 0, "list of results");
  else if (form !== ResultList.One) rejectByte(reader, form, "list of results");
  if (result !== null && result.has(Trait.Borrows)) invalid("a function's result cannot hold a borrowed handle");
  return Type.of(TypeKind.Function, [parameters, result]);
}
