// Gives equal types of all the modules in a store one `TypeRecord`, however they were compiled.

import { Context } from "../model/abi/context";
import { ModuleDescriptor, SignatureDescriptor } from "../model/abi/descriptors";
import { TypeRecord } from "../model/abi/instance";
import { EARLIER_TYPE } from "../model/abi/type-key";
import { locate, moduleOf } from "./instance";
import { Address, copyForward, load32, load64, store64 } from "./intrinsics";
import { follow, isLinked, itemOf, lengthOf } from "./records";
import { allocate, prepend } from "./store";

const FIRST_BUCKET_COUNT: u64 = 32;
/** 2 to the 64th over the golden ratio. */
const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/** Its buckets follow it. */
@unmanaged
class GroupTable {
  bucketCount!: u64;
  groupCount!: u64;
}

/** A recursive group. Its key follows it, as `keyWord` gives that, and then the addresses of its types' records. */
@unmanaged
class Group {
  next!: u64;
  hash!: u64;
  keyLength!: u64;
}

/** The `TypeRecord` for one of an instance's type indices. */
export function typeOf(instance: Address, index: u32): Address {
  return load64(typeSlot(instance, index));
}

export function isTypeBelow(type: Address, bound: Address): bool {
  const depth = depthOf(bound);
  return depthOf(type) >= depth && load64(type + offsetof<TypeRecord>() + depth * 8) === bound;
}

export function defineTypes(context: Address, instance: Address): void {
  const signatures = moduleOf(instance) + offsetof<ModuleDescriptor>("signatures");
  let slot: Address = 0;
  let members: Address = 0;
  let groupKey: Address = 0;
  for (let i: u32 = 0; i < lengthOf(signatures); i++, slot += 8) {
    const signature = itemOf<SignatureDescriptor>(signatures, i);
    const canonical = load32(signature + offsetof<SignatureDescriptor>("canonicalIndex"));
    const key = signature + offsetof<SignatureDescriptor>("key");
    if (lengthOf(key) !== 0) {
      const size = load32(signature + offsetof<SignatureDescriptor>("groupSize"));
      slot = internGroup(context, instance, follow(key), lengthOf(key), size);
      members = slot;
      groupKey = members - (lengthOf(key) as u64) * 8;
    }
    const type = canonical === i ? defineType(context, instance, signature, slot) : typeOf(instance, canonical);
    store64(typeSlot(instance, i), type);
    if (canonical !== i) continue;
    store64(type + offsetof<TypeRecord>("groupKey"), groupKey);
    store64(type + offsetof<TypeRecord>("groupMembers"), members);
  }
}

/** `slot` is the type's place in its group. */
function defineType(context: Address, instance: Address, signature: Address, slot: Address): Address {
  if (load64(slot) === 0) {
    const supertype = load32(signature + offsetof<SignatureDescriptor>("supertype"));
    const parameters = signature + offsetof<SignatureDescriptor>("parameters");
    const results = signature + offsetof<SignatureDescriptor>("results");
    const type = createType(context, (supertype as i32) < 0 ? 0 : typeOf(instance, supertype));
    store64(type + offsetof<TypeRecord>("parameters"), follow(parameters));
    store64(type + offsetof<TypeRecord>("parameterCount"), lengthOf(parameters));
    store64(type + offsetof<TypeRecord>("results"), follow(results));
    store64(type + offsetof<TypeRecord>("resultCount"), lengthOf(results));
    store64(type + offsetof<TypeRecord>("isNarrow"), load32(signature + offsetof<SignatureDescriptor>("isNarrow")));
    store64(slot, type);
  }
  const entry = signature + offsetof<SignatureDescriptor>("entry");
  if (isLinked(entry)) store64(load64(slot) + offsetof<TypeRecord>("entry"), follow(entry));
  return load64(slot);
}

/** `supertype` may be 0. */
export function createType(context: Address, supertype: Address): Address {
  const depth = supertype === 0 ? 0 : depthOf(supertype) + 1;
  const type = allocate(context, offsetof<TypeRecord>() + (depth + 1) * 8);
  store64(type + offsetof<TypeRecord>("context"), context);
  store64(type + offsetof<TypeRecord>("depth"), depth);
  if (depth > 0) copyForward(type + offsetof<TypeRecord>(), supertype + offsetof<TypeRecord>(), depth * 8);
  store64(type + offsetof<TypeRecord>() + depth * 8, type);
  return type;
}

/** The places of the records of the `size` types that a key spells out. In a new group they hold 0. */
export function internGroup(context: Address, instance: Address, key: Address, length: u64, size: u64): Address {
  let hash = length;
  for (let i: u64 = 0; i < length; i++) hash = rotl<u64>((hash ^ keyWord(instance, key, i)) * HASH_MULTIPLIER, 29);
  const table = roomyTable(context);
  let group = load64(bucketOf(table, hash));
  while (group !== 0 && !hasKey(group, instance, key, length)) group = load64(group + offsetof<Group>("next"));
  if (group === 0) {
    group = allocate(context, offsetof<Group>() + (length + size) * 8);
    store64(group + offsetof<Group>("hash"), hash);
    store64(group + offsetof<Group>("keyLength"), length);
    for (let i: u64 = 0; i < length; i++) store64(group + offsetof<Group>() + i * 8, keyWord(instance, key, i));
    insert(table, group);
  }
  return group + offsetof<Group>() + length * 8;
}

function typeSlot(instance: Address, index: u32): Address {
  return locate(instance, moduleOf(instance) + offsetof<ModuleDescriptor>("signaturesPlace")) + (index as u64) * 8;
}

function depthOf(type: Address): u64 {
  return load64(type + offsetof<TypeRecord>("depth"));
}

/** A record's address for the mention of an earlier type, and an odd number for any other word. */
function keyWord(instance: Address, key: Address, index: u64): u64 {
  const word = load32(key + index * 4);
  return word & EARLIER_TYPE ? typeOf(instance, word ^ EARLIER_TYPE) : (word as u64) * 2 + 1;
}

function hasKey(group: Address, instance: Address, key: Address, length: u64): bool {
  if (load64(group + offsetof<Group>("keyLength")) !== length) return false;
  for (let i: u64 = 0; i < length; i++) {
    if (load64(group + offsetof<Group>() + i * 8) !== keyWord(instance, key, i)) return false;
  }
  return true;
}

function bucketOf(table: Address, hash: u64): Address {
  return table + offsetof<GroupTable>() + (hash & (load64(table + offsetof<GroupTable>("bucketCount")) - 1)) * 8;
}

function insert(table: Address, group: Address): void {
  prepend(bucketOf(table, load64(group + offsetof<Group>("hash"))), group);
  store64(table + offsetof<GroupTable>("groupCount"), load64(table + offsetof<GroupTable>("groupCount")) + 1);
}

/** The store's table, with fewer groups than buckets. */
function roomyTable(context: Address): Address {
  const old = load64(context + offsetof<Context>("types"));
  const oldCount = old === 0 ? 0 : load64(old + offsetof<GroupTable>("bucketCount"));
  if (old !== 0 && load64(old + offsetof<GroupTable>("groupCount")) < oldCount) return old;
  const count = max(FIRST_BUCKET_COUNT, 4 * oldCount);
  const table = allocate(context, offsetof<GroupTable>() + count * 8);
  store64(table + offsetof<GroupTable>("bucketCount"), count);
  for (let i: u64 = 0; i < oldCount; i++) {
    for (let group = load64(bucketOf(old, i)); group !== 0; ) {
      const next = load64(group + offsetof<Group>("next"));
      insert(table, group);
      group = next;
    }
  }
  store64(context + offsetof<Context>("types"), table);
  return table;
}
