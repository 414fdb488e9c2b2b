// Finds a module's imports among JavaScript's values, and lays them out for the C interface.

import { engine } from "../engine.js";
import type { Address } from "./bridge.js";
import { type Description, IMPORT_BYTES, ImportField, ValueType } from "./c-interface.js";
import type { Code } from "./code.js";
import { hasSignature } from "./engine-functions.js";
import { allowsProxy, bindCallback, referenceTo } from "./functions.js";
import { isObject } from "./idl.js";
import { Item, importables } from "./item.js";
import type { Compiled } from "./module.js";
import { exactSignature } from "./signatures.js";
import type { GuestFunction, StoreState } from "./store-state.js";
import { EXACT_BYTES, isCallable, isPassable, plainType, readExactType, type Type } from "./types.js";
import { isEngineFunction, nativeFunctions } from "./wasm-functions.js";

export type Imports = Readonly<Record<string, Readonly<Record<string, unknown>>>>;

/** Room for a `gyre_extern`. */
const EXTERN_BYTES = 48;
const WASI = "wasi_snapshot_preview1";
const ENGINE_CLASSES = ["Memory", "Table", "Global", "Tag"].map((name) => Reflect.get(engine, name));

/** Gives their values, with undefined for each function that Gyre's WASI or a trap is to stand for. */
export function readImports({ code, supplied }: Compiled, imports: Imports | undefined, mayLack: Leniency): unknown[] {
  if (imports !== undefined && !isObject(imports)) throw new TypeError("the imports must be an object");
  return code.imports.map((description, index) => {
    if (supplied.has(index)) return supplied.get(index);
    const { module, name, type } = description;
    const isOptional = type.kind === "function" && (mayLack.any || (mayLack.wasi && module === WASI));
    const namespace = imports?.[module];
    if (namespace === undefined && isOptional) return undefined;
    if (!isObject(namespace)) throw new TypeError(`the imports need an object ${JSON.stringify(module)}`);
    const value = namespace[name];
    if (!(value === undefined && isOptional) && !suits(description, value)) throw mismatch(description, value);
    return value;
  });
}

/** Which functions may be left out. */
export interface Leniency {
  any: boolean;
  wasi: boolean;
}

function suits({ type }: Description, value: unknown): boolean {
  if (type.kind === "function") return typeof value === "function";
  if (importables.get(value as object)?.kind === type.kind) return true;
  if (type.kind !== "global" || type.isMutable || !isPassable(type.valueType)) return false;
  if (type.valueType < ValueType.v128) return true;
  return typeof value === (type.valueType === ValueType.i64 ? "bigint" : "number");
}

function mismatch(description: Description, value: unknown): Error {
  const { kind, isMutable } = description.type;
  if (value === undefined) return linkError(description, "is missing");
  if (ENGINE_CLASSES.some((type) => value instanceof type)) {
    return linkError(description, "is the engine's own; make it with gyre/native, or put that in place of WebAssembly");
  }
  return linkError(description, `must be a ${kind}${kind === "global" && !isMutable ? " or a value of its type" : ""}`);
}

export function linkError({ module, name }: Description, problem: string): Error {
  return new engine.LinkError(`the import ${JSON.stringify(module)} ${JSON.stringify(name)} ${problem}`);
}

/** The store that an instance has to share for an import, if any. */
export function storeOfImport({ type }: Description, value: unknown): StoreState | undefined {
  if (type.kind !== "function") {
    const importable = importables.get(value as object);
    return importable?.kind === type.kind ? importable.store : undefined;
  }
  const native = nativeFunctions.get(value as object);
  return native && !allowsProxy(native) ? native.store : undefined;
}

/** The caller puts the stack's top back. */
export function pushImports(store: StoreState, code: Code, values: unknown[]): Address {
  const { bridge } = store.native;
  const first = bridge.push(code.imports.length * IMPORT_BYTES);
  const exactTypeOf = exactImportTypes(store, code);
  for (const [index, description] of code.imports.entries()) {
    const at = first + index * IMPORT_BYTES;
    const value = values[index];
    const { type } = description;
    if (type.kind !== "function") {
      const importable = importables.get(value as object);
      const item =
        importable?.kind === type.kind ? importable : constant(store, description, exactTypeOf(index), value);
      bridge.setWord(at + ImportField.item, item.addressIn(store));
    } else if (isReference(store, description, value)) {
      bridge.setWord(at + ImportField.item, pushFunction(store, referenceTo(store, value)));
    } else if (value !== undefined) {
      const signature = exactSignature(store.native, type, type.isNarrow ? exactTypeOf(index).record : 0);
      bindCallback(store, at, value as GuestFunction, signature);
    }
  }
  return bridge.stackAddress + first;
}

/** Whether a function is linked as a wasm function, with its type and identity, rather than as one of JavaScript. */
function isReference(store: StoreState, description: Description, value: unknown): boolean {
  const native = nativeFunctions.get(value as object);
  if (native) return native.store.is(store) || allowsProxy(native);
  const { type } = description;
  if (type.isNarrow || !isCallable(type) || !isEngineFunction(value)) return false;
  if (!hasSignature(value, type)) throw linkError(description, "has another type");
  return true;
}

function pushFunction({ native }: StoreState, reference: Address): Address {
  const item = native.bridge.stackAddress + native.bridge.push(EXTERN_BYTES);
  native.call(native.api.js_function_extern, native.address, reference, item);
  return item;
}

function constant(store: StoreState, description: Description, type: Type, value: unknown): Item {
  let item: Item;
  try {
    item = Item.create(store, { kind: "global", valueType: type.code }, { type, value });
  } catch (error) {
    throw error instanceof TypeError ? linkError(description, `does not fit: ${error.message}`) : error;
  }
  store.native.call(store.native.api.js_narrow_extern, item.address, type.bits, type.record);
  return item;
}

/** Gives them by index. The module's types enter the store ahead of its instance only if a narrow one is asked for. */
function exactImportTypes(store: StoreState, code: Code): (index: number) => Type {
  const { bridge } = store.native;
  let types: Address | undefined;
  return (index) => {
    const { isNarrow, valueType } = (code.imports[index] as Description).type;
    if (!isNarrow) return plainType(valueType);
    return bridge.withRecord(EXACT_BYTES, (at) => {
      if (types === undefined) {
        store.native.enter(code.api.js_define_types, bridge.stackAddress + at);
        types = bridge.wordAt(at);
      }
      store.native.call(code.api.js_exact_import, types, index, bridge.stackAddress + at);
      return readExactType(bridge, at, valueType);
    });
  };
}
