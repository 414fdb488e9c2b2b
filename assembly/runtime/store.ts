// What the instances of an open world share: the names under which instances are imported.
// A store is one mapping that is handed out from the front and never freed.

import { Address, copyForward, load32, load64, store32, store64 } from "./intrinsics";
import { mapPages, PROT_READ_WRITE } from "./linux";
import { giveUp } from "./print";
import { textEquals } from "./records";

/** Costs only address space until it is used. */
const STORE_BYTES: u64 = 256 << 20;

@unmanaged
class Store {
  usedBytes!: u64;
  newestName!: u64;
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
  allocate(store, offsetof<Store>());
  return store;
}

function allocate(store: Address, bytes: u64): Address {
  const used = load64(store + offsetof<Store>("usedBytes"));
  if (bytes > STORE_BYTES - used) giveUp("too many registered names");
  store64(store + offsetof<Store>("usedBytes"), (used + bytes + 7) & ~7);
  return store + used;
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
