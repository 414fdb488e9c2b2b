// What JavaScript knows of a store, and how two become one.

import type { Address } from "./bridge.js";
import type { Code } from "./code.js";
import { GuestObjects } from "./guest-objects.js";
import { Handles } from "./handles.js";
import { type Limits, NativeStore } from "./native-store.js";

export type GuestFunction = (...values: unknown[]) => unknown;

/** Converts function references. It is handed in, since a function's calls convert values in turn. */
export interface FunctionConverter {
  functionAt(store: StoreState, reference: Address): GuestFunction;
  referenceTo(store: StoreState, value: unknown): Address;
}

/** A merge replaces the members, so keep none across anything that may run JavaScript or convert a function. */
export class StoreState {
  native: NativeStore;
  handles: Handles;
  guestObjects: GuestObjects;
  /** The object for each table, memory, global, tag and function, by its address. */
  objects: Map<Address, object> = new Map();
  /** The functions again, by an identity that the copies of their records share. */
  functionsByIdentity: Map<string, GuestFunction> = new Map();
  /** The references that stand here for the functions of other stores, and of the engine. */
  proxies: Map<GuestFunction, Address> = new Map();
  /** The engine's functions among those, whose type no module here has had so far. */
  untyped: Set<GuestFunction> = new Set();
  /** The `gyre_extern` that each tag with no store has here, by the tag's identity. */
  tags: Map<Address, Address> = new Map();
  /** All that have these members. */
  private aliases: StoreState[] = [this];

  /** `isPinned`: its limits or its lifetime are the user's choice. */
  constructor(
    code: Code,
    limits: Limits,
    public isPinned: boolean,
    readonly converter: FunctionConverter,
  ) {
    this.native = new NativeStore(code, limits);
    this.handles = new Handles(this.native);
    this.guestObjects = new GuestObjects(this.native);
  }

  is(other: StoreState): boolean {
    return this.native === other.native;
  }

  /** Makes the two one store, if they can be. */
  merge(other: StoreState): boolean {
    if (this.is(other)) return true;
    // The work grows with what is taken over.
    const [larger, smaller] = this.objects.size >= other.objects.size ? [this, other] : [other, this];
    return larger.absorb(smaller) || smaller.absorb(larger);
  }

  private absorb(other: StoreState): boolean {
    if (other.isPinned || other.native.isRunning || (this.isPinned && other.native.hasInstances)) return false;
    this.guestObjects.adopt(other.guestObjects, this.native.absorb(other.native));
    this.handles.adopt(other.handles);
    for (const [address, object] of other.objects) this.objects.set(address, object);
    for (const [identity, known] of other.functionsByIdentity) this.functionsByIdentity.set(identity, known);
    for (const [target, reference] of other.proxies) this.proxies.set(target, reference);
    for (const target of other.untyped) this.untyped.add(target);
    for (const [identity, item] of other.tags) this.tags.set(identity, item);
    for (const alias of other.aliases) this.aliases.push(Object.assign(alias, this));
    return true;
  }
}
