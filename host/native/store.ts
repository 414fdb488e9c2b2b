import { Code } from "./code.js";
import { compileAndMapNow } from "./compiler.js";
import { Resource } from "./disposal.js";
import { functionAt, referenceTo } from "./functions.js";
import { LIMITS, type Limits } from "./native-store.js";
import { checkOptionNames } from "./options.js";
import { StoreState } from "./store-state.js";

const EMPTY_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
const CONVERTER = { functionAt, referenceTo };

const states = new WeakMap<Store, StoreState>();
/** For stores that are made before any module. It is never released. */
let emptyCode: Code | undefined;

/** Owns instances, tables, memories, globals and tags, which link only within it and are all freed together. */
export class Store extends Resource {
  constructor(limits: Limits = {}) {
    super();
    checkOptionNames(limits, LIMITS);
    states.set(this, createState(limits));
  }

  dispose(): void {
    stateOf(this).native.dispose();
  }
}

export function stateOf(store: Store): StoreState {
  const state = states.get(store);
  if (!state) throw new TypeError("expected a Store of gyre/native");
  return state;
}

/** With no `limits`, it may merge with others. */
export function createState(limits?: Limits, code: Code = loadEmptyCode()): StoreState {
  return new StoreState(code, limits ?? {}, limits !== undefined, CONVERTER);
}

export function stateOrNew(store: Store | undefined): StoreState {
  return store === undefined ? createState() : stateOf(store);
}

function loadEmptyCode(): Code {
  // So that any module can import its memories. It is never instantiated, and so installs no handler.
  emptyCode ??= new Code(compileAndMapNow(EMPTY_MODULE, { guardRegions: true }));
  return emptyCode;
}
