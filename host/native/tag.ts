import { engine } from "../engine.js";
import type { Signature } from "./c-interface.js";
import { defineInterface, toDictionary, toSequence } from "./idl.js";
import { Item, importables } from "./item.js";
import { exactSignature } from "./signatures.js";
import { type Store, stateOf } from "./store.js";
import { JAVASCRIPT_TAG, TagState } from "./tag-state.js";
import { type TypeName, typeNamed, VALUE_NAMES } from "./types.js";

export interface TagDescriptor {
  parameters: Iterable<TypeName | "v128">;
}

const MOST_PARAMETERS = 1000;

/** A kind of exception. */
export class Tag {
  constructor(descriptor: TagDescriptor, store?: Store);
  constructor(from: TagDescriptor | Item | TagState, store?: Store) {
    const state = from instanceof TagState ? from : from instanceof Item ? exported(from) : described(from, store);
    state.object = this;
    importables.set(this, state);
    if (from instanceof Item) from.store.objects.set(from.record, this);
  }
}
defineInterface(Tag, { constructor: 1 });

/** A guest catches with it what JavaScript throws, as an `externref`. */
export const JSTag: Tag = Reflect.construct(Tag, [JAVASCRIPT_TAG]);
// It means the same, where the engine has one.
if ("JSTag" in engine) importables.set(engine.JSTag as object, JAVASCRIPT_TAG);

function exported(item: Item): TagState {
  const record = item.type.isNarrow ? item.exactType().record : 0;
  return new TagState(exactSignature(item.store.native, item.type as Signature, record).parameters, item.store, item);
}

function described(descriptor: TagDescriptor, store: Store | undefined): TagState {
  const names = toSequence(toDictionary(descriptor, "a tag's type").parameters, "parameters");
  if (names.length > MOST_PARAMETERS) throw new TypeError("a tag has at most 1,000 parameters");
  const parameters = names.map((name) => typeNamed(name, [...VALUE_NAMES, "v128"], "a parameter"));
  return new TagState(parameters, store === undefined ? undefined : stateOf(store), undefined);
}
