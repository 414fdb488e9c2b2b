import { GyreError } from "../error.js";
import type { Source } from "../source.js";
import type { Address } from "./bridge.js";
import type { Description, ExternalType } from "./c-interface.js";
import type { Code } from "./code.js";
import { Resource } from "./disposal.js";
import { takeException } from "./exception.js";
import { functionAt, settleUntyped } from "./functions.js";
import { Global } from "./global.js";
import { type Bytes, defineInterface, isObject } from "./idl.js";
import { type Imports, linkError, pushImports, readImports, storeOfImport } from "./imports.js";
import { Item, importables } from "./item.js";
import { Memory } from "./memory.js";
import { compile, compiledOf, isModule, type Module } from "./module.js";
import { LIMITS, type Limits } from "./native-store.js";
import { MODULE_OPTIONS, type ModuleOptions, readOptions } from "./options.js";
import { createState, type Store, stateOf } from "./store.js";
import type { GuestFunction, StoreState } from "./store-state.js";
import { Table } from "./table.js";
import { Tag } from "./tag.js";
import { pushWasi, type WasiOptions } from "./wasi.js";
import { nativeFunctions } from "./wasm-functions.js";

/** The limits are for an instance that gets a store of its own. */
export interface InstanceOptions extends Limits {
  /** By default that of the tables, memories, globals and tags that it imports, or else a new one. */
  store?: Store;
  /** Gives the guest Gyre's WASI, for those of its functions that the imports lack. */
  wasi?: WasiOptions;
}

export type ExportValue = GuestFunction | Table | Memory | Global | Tag;
export type Exports = Readonly<Record<string, ExportValue>>;

const INSTANCE_OPTIONS = [...LIMITS, "store", "wasi"];
const CLASSES = { table: Table, memory: Memory, global: Global, tag: Tag };

export class Instance extends Resource {
  readonly #exports: Exports;
  readonly #store: StoreState;

  constructor(module: Module, imports?: Imports, given?: InstanceOptions) {
    super();
    const compiled = compiledOf(module);
    const options = readOptions(given, INSTANCE_OPTIONS);
    const values = readImports(compiled, imports, { any: compiled.trapsUnknownImports, wasi: Boolean(options.wasi) });
    // Asked again, since a getter among the imports could have disposed of the module.
    const { code } = compiledOf(module);
    this.#store = chooseStore(code, values, options);
    const isAlone = options.store === undefined && !values.some((value) => isObject(value) && isTied(value));
    try {
      this.#exports = exportsOf(this.#store, code, create(this.#store, code, values, options.wasi));
    } catch (error) {
      // A start function that has called JavaScript may have given it references.
      if (isAlone && !this.#store.native.hasCalledBack) this.#store.native.dispose();
      throw error;
    }
    this.#store.native.weigh();
  }

  get exports(): Exports {
    return this.#exports;
  }

  /** Disposes of the instance's store. */
  dispose(): void {
    this.#store.native.dispose();
  }
}
defineInterface(Instance, { constructor: 1 });

/** Disposing of it disposes of both. */
export interface Instantiated extends Disposable {
  module: Module;
  instance: Instance;
  dispose(): void;
}

/** Like `WebAssembly.instantiate`. A `timeout` makes the code interruptible. */
export function instantiate(module: Module, imports?: Imports, options?: InstanceOptions): Promise<Instance>;
export function instantiate(
  source: Source | Bytes,
  imports?: Imports,
  options?: ModuleOptions & InstanceOptions,
): Promise<Instantiated>;
export async function instantiate(
  source: Source | Bytes | Module,
  ...[imports, given]: [Imports?, (ModuleOptions & InstanceOptions)?]
): Promise<Instance | Instantiated> {
  if (isModule(source)) return new Instance(source, imports, given);
  if (imports !== undefined && !isObject(imports)) throw new TypeError("the imports must be an object");
  const options = readOptions(given, [...MODULE_OPTIONS, ...INSTANCE_OPTIONS]);
  const among = (names: readonly string[]): object =>
    Object.fromEntries(Object.entries(options).filter(([name]) => names.includes(name)));
  const module = await compile(source, { interruptible: options.timeout !== undefined, ...among(MODULE_OPTIONS) });
  try {
    return instantiated(module, new Instance(module, imports, among(INSTANCE_OPTIONS)));
  } catch (error) {
    module.dispose();
    throw error;
  }
}

function instantiated(module: Module, instance: Instance): Instantiated {
  const value = (): void => {
    instance.dispose();
    module.dispose();
  };
  return Object.defineProperties(
    { module, instance },
    { dispose: { value }, [Symbol.dispose]: { value } },
  ) as Instantiated;
}

function isTied(value: object): boolean {
  return importables.has(value) || nativeFunctions.has(value);
}

function chooseStore(code: Code, values: unknown[], options: InstanceOptions): StoreState {
  const hasLimits = LIMITS.some((name) => Reflect.get(options, name) !== undefined);
  if (hasLimits && options.store !== undefined) throw joinsStore();
  const needed = code.imports.map((description, index) => storeOfImport(description, values[index]));
  let store = options.store === undefined ? undefined : stateOf(options.store);
  store ??= hasLimits ? createState(options, code) : (needed.find(Boolean) ?? createState(undefined, code));
  for (const [index, other] of needed.entries()) {
    const description = code.imports[index] as Description;
    // A function can still be called as one of JavaScript.
    if (!other || store.merge(other) || description.type.kind === "function") continue;
    if (hasLimits) throw joinsStore();
    throw linkError(description, "belongs to another store; make all that an instance imports with one Store");
  }
  return store;
}

function joinsStore(): GyreError {
  return new GyreError({ kind: "usage", message: "this instance joins a store; give the limits to new Store" });
}

function create(store: StoreState, code: Code, values: unknown[], wasi: WasiOptions | undefined): Address {
  const { bridge } = store.native;
  store.native.admit(code);
  settleUntyped(store);
  return bridge.withRecord(8, (result) => {
    const imports = pushImports(store, code, values);
    const grants = wasi ? pushWasi(bridge, wasi) : 0;
    store.native.hasInstances = true;
    if (!store.native.run(code.api.instance_create, imports, grants, bridge.stackAddress + result)) {
      throw takeException(store);
    }
    return bridge.wordAt(result);
  });
}

function exportsOf(store: StoreState, code: Code, instance: Address): Exports {
  const exports: Record<string, ExportValue> = Object.create(null);
  for (const [index, { name, type }] of code.exports.entries()) {
    exports[name] = objectFor(store, store.native.call(code.api.instance_export, instance, index), type);
  }
  return Object.freeze(exports);
}

function objectFor(store: StoreState, address: Address, type: ExternalType): ExportValue {
  const item = new Item(store, address, type);
  if (type.kind === "function") return functionAt(store, item.record, type);
  return store.objects.get(item.record) ?? Reflect.construct(CLASSES[type.kind], [item]);
}
