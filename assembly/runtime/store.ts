// What the instances of an open world share: ids for function types, and the names under which instances are imported.
// A store is one mapping that is handed out from the front and never freed.

import { SignatureDescriptor } from "../abi/descriptors";
import { Address, copyForward, load8, load32, load64, store32, store64 } from "./intrinsics";
import { mapPages, PROT_READ_WRITE } from "./linux";
import { giveUp } from "./print";
import { follow, lengthOf, textEquals } from "./records";

/** Costs only address space until it is used. */
const STORE_BYTES: u64 = 256 << 20;
const SIGNATURE_BUCKETS: u32 = 1024;

/** The heads of the signatures' hash chains follow it. */
@unmanaged
class Store {
  usedBytes!: u64;
  newestName!: u64;
}

@unmanaged
class InternedSignature {
  next!: u64;
  descriptor!: u64;
}

/** The name's bytes follow it. */
@unmanaged
class RegisteredName {
  next!: u64;
  instance!: u64;
  length!: u32;
}

export function createStore(): Address {
  const store = mapPages(0, STORE_BYTES, PROT_READ_WRITE);
  if (store === 0) giveUp("cannot map the store");
  allocate(store, offsetof<Store>() + SIGNATURE_BUCKETS * 8);
  return store;
}

function allocate(store: Address, bytes: u64): Address {
  const used = load64(store + offsetof<Store>("usedBytes"));
  if (bytes > STORE_BYTES - used) giveUp("too many function types and registered names");
  store64(store + offsetof<Store>("usedBytes"), (used + bytes + 7) & ~7);
  return store + used;
}

function hashText(seed: u32, text: Address): u32 {
  let hash = seed;
  for (let i: u32 = 0; i < lengthOf(text); i++) hash = hash * 31 + load8(follow(text) + i);
  return hash;
}

function isSameText(a: Address, b: Address): bool {
  return textEquals(a, follow(b), lengthOf(b));
}

/** The id of a `SignatureDescriptor`'s type. It is the offset of the type's entry in the store, and so never 0. */
export function internSignature(store: Address, descriptor: Address): u32 {
  const parameters = offsetof<SignatureDescriptor>("parameters");
  const results = offsetof<SignatureDescriptor>("results");
  const hash = hashText(hashText(1, descriptor + parameters), descriptor + results);
  const bucket = store + offsetof<Store>() + (hash % SIGNATURE_BUCKETS) * 8;
  for (let entry = load64(bucket); entry !== 0; entry = load64(entry + offsetof<InternedSignature>("next"))) {
    const other = load64(entry + offsetof<InternedSignature>("descriptor"));
    if (isSameText(descriptor + parameters, other + parameters) && isSameText(descriptor + results, other + results)) {
      return (entry - store) as u32;
    }
  }
  const added = allocate(store, offsetof<InternedSignature>());
  store64(added + offsetof<InternedSignature>("next"), load64(bucket));
  store64(added + offsetof<InternedSignature>("descriptor"), descriptor);
  store64(bucket, added);
  return (added - store) as u32;
}

/** A later registration hides an earlier one of the same name. */
export function registerInstance(store: Address, instance: Address, name: Address, length: u32): void {
  const entry = allocate(store, (length as u64) + offsetof<RegisteredName>());
  store64(entry + offsetof<RegisteredName>("next"), load64(store + offsetof<Store>("newestName")));
  store64(entry + offsetof<RegisteredName>("instance"), instance);
  store32(entry + offsetof<RegisteredName>("length"), length);
  copyForward(entry + offsetof<RegisteredName>(), name, length);
  store64(store + offsetof<Store>("newestName"), entry);
}

/** The instance that is registered under a `Text`, or 0. */
export function findInstance(store: Address, name: Address): Address {
  let entry = load64(store + offsetof<Store>("newestName"));
  for (; entry !== 0; entry = load64(entry + offsetof<RegisteredName>("next"))) {
    if (textEquals(name, entry + offsetof<RegisteredName>(), load32(entry + offsetof<RegisteredName>("length")))) {
      return load64(entry + offsetof<RegisteredName>("instance"));
    }
  }
  return 0;
}
