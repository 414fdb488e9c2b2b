// What lies behind a `Tag`. A guest knows a tag by a number alone. One that JavaScript makes has the same in every store,
// and so ties none together.

import type { Address } from "./bridge.js";
import { ValueType } from "./c-interface.js";
import { type Importable, Item, importables } from "./item.js";
import type { StoreState } from "./store-state.js";
import { plainType, type Type } from "./types.js";

/** No module can name a tag with this identity. */
export const UNMATCHED = 0;

/** Odd, so that they are no tag's address. */
let lastIdentity = -1;

export class TagState implements Importable {
  readonly kind = "tag";
  readonly identity: Address;
  /** The `Tag`, which must be there before a module imports it. */
  object: object | undefined;

  /** `item` is that of a tag that a module defines. */
  constructor(
    readonly parameters: readonly Type[],
    readonly store: StoreState | undefined,
    private readonly item: Item | undefined,
  ) {
    if (!item) lastIdentity += 2;
    this.identity = item?.record ?? lastIdentity;
  }

  /** Whether its identity means this tag to the guests of a store. */
  isKnownIn(store: StoreState): boolean {
    return this.item?.store.is(store) ?? true;
  }

  addressIn(store: StoreState): Address {
    const known = this.item?.address ?? store.tags.get(this.identity);
    if (known !== undefined) return known;
    const { address } = Item.create(store, {
      kind: "tag",
      parameters: Uint8Array.from(this.parameters, ({ code }) => code),
    });
    store.native.call(store.native.api.js_set_tag, address, this.identity);
    store.tags.set(this.identity, address);
    store.objects.set(this.identity, this.object as object);
    return address;
  }
}

/** That of whatever JavaScript throws, but for an `Exception`. */
export const JAVASCRIPT_TAG: TagState = new TagState([plainType(ValueType.externref)], undefined, undefined);

export function tagStateOf(tag: unknown): TagState {
  const state = importables.get(tag as object);
  if (!(state instanceof TagState)) throw new TypeError("expected a Tag of gyre/native");
  return state;
}
