// Value types in full, by which JavaScript's references are checked.

import { EntityKind } from "../../../model/abi/descriptors";
import { FunctionRecord, TypeRecord } from "../../../model/abi/instance";
import { InstanceHeader } from "../../../model/abi/instance-header";
import { Items, OptionalRef, Out, Refs } from "../../../model/abi/record";
import { CODE_MASK, HeapType, INDEX_SHIFT, NON_NULL } from "../../../model/abi/type-bits";
import { formWord } from "../../../model/abi/type-key";
import { adoptInstance } from "../../instantiate";
import { Address, currentContext, load64 } from "../../intrinsics";
import { allocate } from "../../store/allocation";
import { declaredType } from "../../store/externs";
import { Extern } from "../../store/records";
import { defineTypes, isTypeBelow, presentType } from "../../store/types";
import { addressOf, recordAt } from "../../support/records";
import { ownModule } from "../description";

const ANY_INDEX: u32 = 1 << INDEX_SHIFT;
/** A type's key has its form and its supertype, and then three lists. */
const HEAD_BYTES: u64 = 16;

@unmanaged
class ExactType {
  /** Those of abi/type-bits.ts, up to `NON_NULL`. */
  bits!: u64;
  /** The defined type that it refers to. */
  record!: OptionalRef<TypeRecord>;
}

function writeExact(out: ExactType, bits: u32, record: TypeRecord | null): void {
  out.bits = bits & (NON_NULL | CODE_MASK);
  out.record = record;
}

/** Of a table's elements or a global. A tag has only the record. */
export function js_exact_extern(item: Extern, out: ExactType): void {
  writeExact(out, item.valueType, item.type);
}

/** Under `js_enter`. Makes an instance of this module that has its types, and nothing else. */
export function js_define_types(out: Out<InstanceHeader>): void {
  const context = currentContext();
  const instance = adoptInstance(context, allocate(context.store, ownModule().instanceBytes), ownModule());
  defineTypes(context.store, instance);
  out.value = instance;
}

/** Like `js_exact_extern`, for an import of such an instance. */
export function js_exact_import(instance: InstanceHeader, index: u64, out: ExactType): void {
  const entity = ownModule().imports[index];
  writeExact(out, entity.kind === EntityKind.Global ? entity.type : 0, declaredType(instance, entity));
}

/** Gives an immutable global that the host has made an exact type. */
export function js_narrow_extern(item: Extern, bits: u64, type: TypeRecord | null): void {
  // An index plus one goes with a record. Which it is does not matter to an import.
  item.valueType = type === null ? (bits as u32) : (bits as u32) | ANY_INDEX;
  item.type = type === null ? null : presentType(type);
}

/** Gives a tag that the host has made another identity, so that one tag can be in many stores. */
export function js_set_tag(item: Extern, identity: u64): void {
  item.address = identity;
}

export function js_function_has_type(record: FunctionRecord, type: TypeRecord): u64 {
  return u64(isTypeBelow(record.type, presentType(type)));
}

/**
 * Writes the exact types of a function type's parameters and results, but with no code where there is a record. Gives 1
 * if those are all there is to it: it is final, and alone in its group and its hierarchy.
 */
export function js_exact_signature(type: TypeRecord, out: Items<ExactType>): u64 {
  const members = type.groupMembers;
  let at = type.groupKey;
  // A tag of the host's has brought the type, which is then as simple as can be.
  if (at === 0) return 1;
  const isSimple = numberAt(at) === formWord(HeapType.Func, true) && numberAt(at + 8) === 0;
  for (let i: u64 = 0; members[i] !== type; i++) at = skipList(skipList(skipList(at + HEAD_BYTES)));
  const results = writeList(at + HEAD_BYTES, members, out, 0);
  const fields = writeList(results, members, out, numberAt(at + HEAD_BYTES));
  return u64(isSimple && members[0] === type && skipList(fields) === addressOf(members));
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

/** Writes from the index `first` on, and gives the list's end. */
function writeList(list: Address, members: Refs<TypeRecord>, out: Items<ExactType>, first: u32): Address {
  let at = list + 8;
  for (let i: u32 = 0; i < numberAt(list); i++, at += hasMention(at) ? 16 : 8) {
    const mention = hasMention(at) ? load64(at + 8) : 0;
    writeExact(out[first + i], numberAt(at), mention & 1 ? members[(mention >> 1) - 1] : recordAt<TypeRecord>(mention));
  }
  return at;
}
