// Gives equal types of all the modules in a store one `TypeRecord`, however they were compiled.

import { SignatureDescriptor } from "../../model/abi/descriptors";
import { TypeRecord } from "../../model/abi/instance";
import { InstanceHeader } from "../../model/abi/instance-header";
import { HalfWords, Refs } from "../../model/abi/record";
import { EARLIER_TYPE } from "../../model/abi/type-key";
import { locate } from "../instance";
import { copyForward } from "../intrinsics";
import { addressOf, addressOfField, behind, recordAt, sizeOf } from "../support/records";
import { create } from "./allocation";
import { Group, GroupTable, Store } from "./records";

const FIRST_BUCKET_COUNT: u64 = 32;
/** 2 to the 64th over the golden ratio. */
const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/** By the module's type indices. */
export function typesOf(instance: InstanceHeader): Refs<TypeRecord> {
  return recordAt<Refs<TypeRecord>>(locate(instance, instance.module.signaturesPlace));
}

/** By depth. The type itself is the last. */
export function supertypesOf(type: TypeRecord): Refs<TypeRecord> {
  return recordAt<Refs<TypeRecord>>(behind(type));
}

export function isTypeBelow(type: TypeRecord, bound: TypeRecord): bool {
  return type.depth >= bound.depth && supertypesOf(type)[bound.depth] === bound;
}

export function defineTypes(store: Store, instance: InstanceHeader): void {
  const signatures = instance.module.signatures;
  const types = typesOf(instance);
  let group: Group | null = null;
  for (let i: u32 = 0, position: u32 = 0; i < signatures.length; i++, position++) {
    const signature = signatures[i];
    const key = signature.key;
    if (key.length !== 0) {
      group = internGroup(store, instance, recordAt<HalfWords>(key.start), key.length, signature.groupSize);
      position = 0;
    }
    const canonical = signature.canonicalIndex;
    types[i] = canonical === i ? defineType(store, types, signature, group!, position) : types[canonical];
  }
}

function defineType(
  store: Store,
  types: Refs<TypeRecord>,
  signature: SignatureDescriptor,
  group: Group,
  position: u32,
): TypeRecord {
  const members = membersOf(group);
  let type: TypeRecord | null = members[position];
  if (type === null) {
    type = createType(store, signature.supertype < 0 ? null : types[signature.supertype]);
    type.parameters = signature.parameters.start;
    type.parameterCount = signature.parameters.length;
    type.results = signature.results.start;
    type.resultCount = signature.results.length;
    type.isNarrow = signature.isNarrow;
    members[position] = type;
  }
  if (signature.entry.isLinked) type.entry = signature.entry.target;
  type.groupKey = addressOf(group.key);
  type.groupMembers = members;
  return type;
}

export function createType(store: Store, supertype: TypeRecord | null): TypeRecord {
  const depth = supertype === null ? 0 : supertype.depth + 1;
  const type = create(store, sizeOf<TypeRecord>(), (depth + 1) * 8);
  type.store = store;
  type.depth = depth;
  if (supertype !== null) copyForward(behind(type), behind(supertype), depth * 8);
  supertypesOf(type)[depth] = type;
  return type;
}

/** In a new group they are null. */
export function membersOf(group: Group): Refs<TypeRecord> {
  return recordAt<Refs<TypeRecord>>(addressOfField(group.key[group.keyLength]));
}

/** The group of the `size` types that a key spells out. Only a key that mentions earlier types needs an instance. */
export function internGroup(
  store: Store,
  instance: InstanceHeader | null,
  key: HalfWords,
  length: u64,
  size: u64,
): Group {
  let hash = length;
  for (let i: u64 = 0; i < length; i++) hash = rotl<u64>((hash ^ keyWord(instance, key[i])) * HASH_MULTIPLIER, 29);
  const table = roomyTable(store);
  for (let known = table.buckets[hash & (table.bucketCount - 1)]; known !== null; known = known.next) {
    if (hasKey(known, instance, key, length)) return known;
  }
  const group = create(store, sizeOf<Group>(), (length + size) * 8);
  group.hash = hash;
  group.keyLength = length;
  for (let i: u64 = 0; i < length; i++) group.key[i] = keyWord(instance, key[i]);
  insert(table, group);
  return group;
}

/** A record's address for the mention of an earlier type, and an odd number for any other word. */
function keyWord(instance: InstanceHeader | null, word: u32): u64 {
  return word & EARLIER_TYPE ? addressOf(typesOf(instance!)[word ^ EARLIER_TYPE]) : (word as u64) * 2 + 1;
}

function hasKey(group: Group, instance: InstanceHeader | null, key: HalfWords, length: u64): bool {
  if (group.keyLength !== length) return false;
  for (let i: u64 = 0; i < length; i++) if (group.key[i] !== keyWord(instance, key[i])) return false;
  return true;
}

function insert(table: GroupTable, group: Group): void {
  const bucket = group.hash & (table.bucketCount - 1);
  group.next = table.buckets[bucket];
  table.buckets[bucket] = group;
  table.groupCount++;
}

/** The store's table, with fewer groups than buckets. */
function roomyTable(store: Store): GroupTable {
  const old = store.types;
  if (old !== null && old.groupCount < old.bucketCount) return old;
  const count = old === null ? FIRST_BUCKET_COUNT : 4 * old.bucketCount;
  const table = create(store, sizeOf<GroupTable>(), count * 8);
  table.bucketCount = count;
  for (let i: u64 = 0; old !== null && i < old.bucketCount; i++) {
    for (let group = old.buckets[i]; group !== null; ) {
      const next: Group | null = group.next;
      insert(table, group);
      group = next;
    }
  }
  store.types = table;
  return table;
}

/** The record that stands for a type now, after any merges of stores. */
export function presentType(type: TypeRecord): TypeRecord {
  let present = type;
  while (present.successor !== null) present = present.successor;
  return present;
}
