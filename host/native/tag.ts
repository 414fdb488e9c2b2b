import { Item, type TypeName, typeNamed } from "./external.js";
import { chooseStore, type Store } from "./store.js";

export interface TagDescriptor {
  parameters: readonly TypeName[];
}

/** Lets guests share a kind of exception. */
export class Tag {
  constructor(descriptor: TagDescriptor, store?: Store);
  constructor(from: TagDescriptor | Item, store?: Store) {
    const create = ({ parameters }: TagDescriptor): Item =>
      Item.create(chooseStore(store), { kind: "tag", parameters: Uint8Array.from(parameters, typeNamed) });
    (from instanceof Item ? from : create(from)).bind(this);
  }
}
