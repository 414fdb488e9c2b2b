import { GyreError } from "../error.js";
import type { Source } from "../source.js";
import type { Address } from "./bridge.js";
import type { ExternalType } from "./c-interface.js";
import type { Code } from "./code.js";
import { Resource } from "./disposal.js";
import { Item, ownerOf } from "./external.js";
import { Global } from "./global.js";
import { type Imports, lookUp, pushImports } from "./imports.js";
import { Memory } from "./memory.js";
import { codeOf, compile, Module } from "./module.js";
import { LIMITS, type Limits } from "./native-store.js";
import { checkOptionNames, MODULE_OPTIONS, type ModuleOptions } from "./options.js";
import { claimStore, type Store, StoreState, stateOf } from "./store.js";
import { Table } from "./table.js";
import { Tag } from "./tag.js";
import type { GuestFunction } from "./values.js";
import { pushWasi, type WasiOptions } from "./wasi.js";

/** The limits are for an instance that gets a store of its own. */
export interface InstanceOptions extends Limits {
  /** By default that of the tables, memories, globals and tags that it imports, or else a new one. */
  store?: Store;
  /** Gives the guest Gyre's WASI, for those of its functions that the imports lack. */
  wasi?: WasiOptions;
}

export type ExportValue = GuestFunction | Table | Memory | Global | Tag;

const INSTANCE_OPTIONS = [...LIMITS, "store", "wasi"];
const CLASSES = { table: Table, memory: Memory, global: Global, tag: Tag };

export class Instance extends Resource {
  readonly exports: Readonly<Record<string, ExportValue>>;
  readonly #store: StoreState;

  constructor(module: Module, imports: Imports = {}, options: InstanceOptions = {}) {
    super();
    checkOptionNames(options, INSTANCE_OPTIONS);
    const values = lookUp(imports, codeOf(module).imports);
    // Asked again, since a getter among the imports could have disposed of the module.
    const code = codeOf(module);
    const shared = sharedStore(values, options);
    const store = shared ?? new StoreState(code, options);
    try {
      this.exports = exportsOf(store, code, create(store, code, values, options.wasi));
    } catch (error) {
      if (!shared) store.native.dispose();
      throw error;
    }
    this.#store = store;
  }

  /** Disposes of the instance's store. */
  dispose(): void {
    this.#store.native.dispose();
  }
}

/** Disposing of it disposes of both. */
export class Instantiated extends Resource {
  constructor(
    readonly module: Module,
    readonly instance: Instance,
  ) {
    super();
  }

  dispose(): void {
    this.instance.dispose();
    this.module.dispose();
  }
}

/** Like `WebAssembly.instantiate`. A `timeout` makes the code interruptible. */
export function instantiate(module: Module, imports?: Imports, options?: InstanceOptions): Promise<Instance>;
export function instantiate(
  source: Source,
  imports?: Imports,
  options?: ModuleOptions & InstanceOptions,
): Promise<Instantiated>;
export async function instantiate(
  source: Source | Module,
  imports?: Imports,
  options: ModuleOptions & InstanceOptions = {},
): Promise<Instance | Instantiated> {
  if (source instanceof Module) return new Instance(source, imports, options);
  checkOptionNames(options, [...MODULE_OPTIONS, ...INSTANCE_OPTIONS]);
  const among = (names: readonly string[]): object =>
    Object.fromEntries(Object.entries(options).filter(([name]) => names.includes(name)));
  const module = await compile(source, { interruptible: options.timeout !== undefined, ...among(MODULE_OPTIONS) });
  try {
    return new Instantiated(module, new Instance(module, imports, among(INSTANCE_OPTIONS)));
  } catch (error) {
    module.dispose();
    throw error;
  }
}

function sharedStore(values: unknown[], options: InstanceOptions): StoreState | undefined {
  const store = options.store !== undefined ? stateOf(options.store) : values.map(ownerOf).find(Boolean);
  if (!store) return undefined;
  if (LIMITS.some((name) => Reflect.get(options, name) !== undefined)) {
    throw new GyreError({ kind: "usage", message: "this instance joins a store; give the limits to new Store" });
  }
  claimStore(store);
  return store;
}

function create(store: StoreState, code: Code, values: unknown[], wasi: WasiOptions | undefined): Address {
  const { bridge, address } = store.native;
  store.native.admit(code);
  return bridge.withRecord(8, (result) => {
    const imports = pushImports(store, code.imports, values);
    store.native.run(
      code.api.instance_create,
      address,
      imports,
      wasi ? pushWasi(bridge, wasi) : 0,
      bridge.stackAddress + result,
    );
    return bridge.wordAt(result);
  });
}

function exportsOf(store: StoreState, code: Code, instance: Address): Instance["exports"] {
  const exports: Record<string, ExportValue> = Object.create(null);
  for (const [index, { name, type }] of code.exports.entries()) {
    exports[name] = objectFor(store, store.native.call(code.api.instance_export, instance, index), type);
  }
  return Object.freeze(exports);
}

function objectFor(store: StoreState, address: Address, type: ExternalType): ExportValue {
  const item = new Item(store, address, type);
  if (type.kind !== "function") return store.objects.get(item.record) ?? Reflect.construct(CLASSES[type.kind], [item]);
  const wrapper = store.values.functionAt(item.record, type);
  store.items.set(wrapper, address);
  return wrapper;
}
