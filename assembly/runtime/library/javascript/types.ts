// Value types in full, by which JavaScript's references are checked. An exact type is two words: the bits of
// abi/type-bits.ts up to `NON_NULL`, and the `TypeRecord` that it refers to or 0.

import { EntityKind, ImportDescriptor, ModuleDescriptor } from "../../../model/abi/descriptors";
import { FunctionRecord, TypeRecord } from "../../../model/abi/instance";
import { CODE_MASK, HeapType, INDEX_SHIFT, NON_NULL } from "../../../model/abi/type-bits";
import { formWord } from "../../../model/abi/type-key";
import { entityKind, entityType } from "../../entities";
import { declaredType, Extern, externType, externValueType } from "../../externs";
import { adoptInstance } from "../../instantiate";
import { Address, currentContext, load32, load64, store32, store64 } from "../../intrinsics";
import { itemOf } from "../../records";
import { allocate } from "../../store";
import { defineTypes, isTypeBelow } from "../../types";
import { ownModule } from "../description";
import { presentType } from "./merge";

const EXACT_BYTES: u64 = 16;
const ANY_INDEX: u32 = 1 << INDEX_SHIFT;
/** A type's key has its form and its supertype, and then three lists. */
const HEAD_BYTES: u64 = 16;

function writeExact(out: Address, bits: u32, type: Address): void {
  store64(out, bits & (NON_NULL | CODE_MASK));
  store64(out + 8, type);
}

/** Of a table's elements or a global. A tag has only the record. */
export function js_exact_extern(item: Address, out: Address): void {
  writeExact(out, externValueType(item), externType(item));
}

/** Under `js_enter`. Writes the address of an instance of this module that has its types, and nothing else. */
export function js_define_types(out: Address): void {
  const instance = allocate(currentContext(), load32(ownModule() + offsetof<ModuleDescriptor>("instanceBytes")));
  adoptInstance(currentContext(), instance, ownModule());
  defineTypes(currentContext(), instance);
  store64(out, instance);
}

/** Like `js_exact_extern`, for an import of such an instance. */
export function js_exact_import(instance: Address, index: u64, out: Address): void {
  const entity = itemOf<ImportDescriptor>(ownModule() + offsetof<ModuleDescriptor>("imports"), index as u32);
  writeExact(out, entityKind(entity) === EntityKind.Global ? entityType(entity) : 0, declaredType(instance, entity));
}

/** Gives an immutable global that the host has made an exact type. */
export function js_narrow_extern(item: Address, bits: u64, type: Address): void {
  // An index plus one goes with a record. Which it is does not matter to an import.
  store32(item + offsetof<Extern>("valueType"), type === 0 ? (bits as u32) : (bits as u32) | ANY_INDEX);
  store64(item + offsetof<Extern>("type"), type === 0 ? 0 : presentType(type));
}

/** Gives a tag that the host has made another identity, so that one tag can be in many stores. */
export function js_set_tag(item: Address, identity: u64): void {
  store64(item + offsetof<Extern>("address"), identity);
}

export function js_function_has_type(record: Address, type: Address): u64 {
  return u64(isTypeBelow(load64(record + offsetof<FunctionRecord>("type")), presentType(type)));
}

/**
 * Writes the exact types of a function type's parameters and results, but with no code where there is a record. Gives 1
 * if those are all there is to it: it is final, and alone in its group and its hierarchy.
 */
export function js_exact_signature(type: Address, out: Address): u64 {
  const members = load64(type + offsetof<TypeRecord>("groupMembers"));
  let at = load64(type + offsetof<TypeRecord>("groupKey"));
  // A tag of the host's has brought the type, which is then as simple as can be.
  if (at === 0) return 1;
  const isSimple = numberAt(at) === formWord(HeapType.Func, true) && numberAt(at + 8) === 0;
  let member = members;
  for (; load64(member) !== type; member += 8) at = skipList(skipList(skipList(at + HEAD_BYTES)));
  const results = writeList(at + HEAD_BYTES, members, out);
  const fields = writeList(results, members, out + numberAt(at + HEAD_BYTES) * EXACT_BYTES);
  return u64(isSimple && member === members && skipList(fields) === members);
}

/** An interned key has odd words for its numbers, and records for the types before its group. */
function numberAt(at: Address): u32 {
  return (load64(at) >> 1) as u32;
}

function hasMention(at: Address): bool {
  return (numberAt(at) & CODE_MASK) === 0;
}

function skipList(list: Address): Address {
  let at = list + 8;
  for (let rest = numberAt(list); rest > 0; rest--) at += hasMention(at) ? 16 : 8;
  return at;
}

/** Gives the list's end. */
function writeList(list: Address, members: Address, out: Address): Address {
  let at = list + 8;
  for (let i: u64 = 0; i < (numberAt(list) as u64); i++, at += hasMention(at) ? 16 : 8) {
    const mention = hasMention(at) ? load64(at + 8) : 0;
    writeExact(out + i * EXACT_BYTES, numberAt(at), mention & 1 ? load64(members + ((mention >> 1) - 1) * 8) : mention);
  }
  return at;
}
