import type { Address } from "./bridge.js";
import { Code } from "./code.js";
import { compileAndMapNow } from "./compiler.js";
import { Resource } from "./disposal.js";
import { LIMITS, type Limits, NativeStore } from "./native-store.js";
import { checkOptionNames } from "./options.js";
import { Values } from "./values.js";

/** What JavaScript knows of a store. */
export class StoreState {
  readonly native: NativeStore;
  readonly values: Values;
  /** The object for each table, memory, global and tag, by its address. */
  readonly objects: Map<Address, object> = new Map();
  /** The `gyre_extern` of each of those, and of each exported function. */
  readonly items: Map<unknown, Address> = new Map();

  constructor(code: Code, limits: Limits) {
    this.native = new NativeStore(code, limits);
    this.values = new Values(this.native);
  }
}

const EMPTY_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
const states = new WeakMap<Store, StoreState>();
/** For stores that are made before any module. It is never released. */
let emptyCode: Code | undefined;
let open: WeakRef<StoreState> | undefined;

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

/** Objects that are made with no store share one, until an instance imports from that. */
export function chooseStore(store: Store | undefined): StoreState {
  if (store !== undefined) return stateOf(store);
  const state = open?.deref() ?? createState({});
  open = new WeakRef(state);
  return state;
}

export function claimStore(state: StoreState): void {
  if (open?.deref() === state) open = undefined;
}

function createState(limits: Limits): StoreState {
  emptyCode ??= new Code(compileAndMapNow(EMPTY_MODULE, {}));
  return new StoreState(emptyCode, limits);
}
