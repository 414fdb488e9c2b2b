// Exceptions in JavaScript, and their way into and out of guests.

import type { Address } from "./bridge.js";
import { CELL_BYTES, ValueType } from "./c-interface.js";
import { defineInterface, toDictionary, toSequence, toUnsigned } from "./idl.js";
import { Payload, payloadBytes } from "./payload.js";
import type { StoreState } from "./store-state.js";
import { JAVASCRIPT_TAG, type TagState, tagStateOf, UNMATCHED } from "./tag-state.js";
import { isPassable } from "./types.js";
import { coerce, writeValue } from "./values.js";

/** What JavaScript has made, or has thrown as it is. */
interface Made {
  tag: TagState;
  values: unknown[];
}

/** What a guest has thrown. */
class Caught {
  constructor(
    readonly identity: Address,
    readonly payload: Payload,
  ) {}
}

const contents = new WeakMap<object, Made | Caught>();

/** What a guest throws, or can catch by its tag. */
export class Exception {
  readonly #stack: string | undefined;

  /** `tag` is a `Tag`. */
  constructor(tag: object, payload: Iterable<unknown>, options?: { traceStack?: boolean });
  constructor(from: object, payload: Iterable<unknown>, options?: { traceStack?: boolean }) {
    contents.set(this, from instanceof Caught ? from : make(tagStateOf(from), toSequence(payload, "the payload")));
    if (toDictionary(options, "the options").traceStack) this.#stack = new Error().stack;
  }

  get stack(): string | undefined {
    return this.#stack;
  }

  is(tag: object): boolean {
    const [content, state] = [contentOf(this), tagStateOf(tag)];
    if (content instanceof Caught) return content.identity === state.identity && state.isKnownIn(content.payload.store);
    return content.tag === state;
  }

  getArg(tag: object, index: number): unknown {
    const [content, { parameters }] = [contentOf(this), tagStateOf(tag)];
    const position = Number(toUnsigned(index, false, "the index"));
    if (!Exception.prototype.is.call(this, tag)) throw new TypeError("the exception has another tag");
    const type = parameters[position];
    if (!type) throw new RangeError(`the exception has no value ${position}`);
    return content instanceof Caught ? content.payload.read(position, type.code) : content.values[position];
  }
}
defineInterface(Exception, { constructor: 2 });

function contentOf(exception: object): Made | Caught {
  const content = contents.get(exception);
  if (!content) throw new TypeError("expected an Exception of gyre/native");
  return content;
}

function make(tag: TagState, payload: unknown[]): Made {
  if (tag === JAVASCRIPT_TAG) throw new TypeError("an Exception cannot have the JSTag; throw the value itself");
  const { parameters, store } = tag;
  if (payload.length !== parameters.length) throw new TypeError(`the tag takes ${parameters.length} values`);
  const values = parameters.map((type, i) => {
    if (store && type.record !== 0) {
      const { bridge } = store.native;
      bridge.withRecord(CELL_BYTES, (cell) => writeValue(store, bridge, type, cell, payload[i]));
    }
    return coerce(type, payload[i]);
  });
  return { tag, values };
}

/** What JavaScript gets for the exception that has just ended a call. */
export function takeException(store: StoreState): unknown {
  const { handles, native } = store;
  const { api, bridge } = native;
  const [identity = 0, handle = 0, count = 0] = bridge.withRecord(32, (at) => {
    native.call(api.js_describe_exception, native.address, bridge.stackAddress + at);
    return [0, 8, 16].map((offset) => bridge.wordAt(at + offset));
  });
  const isNew = handle === 0 && identity !== JAVASCRIPT_TAG.identity;
  const name = isNew ? handles.add(undefined) : 0;
  const payload = new Payload(store, count, name);
  if (identity === JAVASCRIPT_TAG.identity) return payload.read(0, ValueType.externref);
  if (!isNew) return handles.get(handle);
  const exception = Reflect.construct(Exception, [new Caught(identity, payload)]);
  handles.set(name, exception);
  handles.collectIfDue();
  return exception;
}

/** In a callback, makes what JavaScript threw the store's exception. Returns false if its limit on memory has no room. */
export function giveException(store: StoreState, thrown: unknown): boolean {
  const { bridge } = store.native;
  const content = contents.get(thrown as object);
  return bridge.withRecord(0, () => {
    store.handles.collectIfDue();
    const [identity, count] = pushValues(store, content ?? { tag: JAVASCRIPT_TAG, values: [thrown] });
    const { handles, native } = store;
    const values = bridge.stackAddress + bridge.top;
    return native.tryEnter(native.api.js_throw, identity, values, count, content ? handles.add(thrown) : 0) === 0;
  });
}

/** Gives the tag's identity and the number of values. A tag of another store's modules could be an address that means something else here. */
function pushValues(store: StoreState, content: Made | Caught): [Address, number] {
  const { bridge } = store.native;
  if (content instanceof Caught && content.payload.store.is(store)) {
    content.payload.restore(bridge.push(payloadBytes(content.payload.count)));
    return [content.identity, content.payload.count];
  }
  const tag = content instanceof Caught ? importedTag(store, content.identity) : content.tag;
  if (!tag?.isKnownIn(store) || tag.parameters.some(({ code }) => !isPassable(code))) return [UNMATCHED, 0];
  const count = tag.parameters.length;
  const cells = bridge.push(payloadBytes(count));
  for (const [i, type] of tag.parameters.entries()) {
    const value = content instanceof Caught ? content.payload.read(i, type.code) : content.values[i];
    writeValue(store, bridge, type, cells + i * CELL_BYTES, value);
    bridge.u8[cells + count * CELL_BYTES + i] = type.code;
  }
  return [tag.identity, count];
}

/** One that JavaScript made. */
function importedTag(store: StoreState, identity: Address): TagState | undefined {
  return store.tags.has(identity) ? tagStateOf(store.objects.get(identity)) : undefined;
}
