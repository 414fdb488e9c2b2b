// Finds a module's imports among JavaScript's values, and lays them out for the C interface.

import type { Address } from "./bridge.js";
import { type Description, IMPORT_BYTES, ImportField, ValueType } from "./c-interface.js";
import { Item, ownerOf } from "./external.js";
import type { StoreState } from "./store.js";
import type { GuestFunction } from "./values.js";

export type Imports = Readonly<Record<string, Readonly<Record<string, unknown>>>>;

export function lookUp(imports: Imports, descriptions: Description[]): unknown[] {
  return descriptions.map(({ module, name }) => imports[module]?.[name]);
}

/** The caller puts the stack's top back. */
export function pushImports(store: StoreState, descriptions: Description[], values: unknown[]): Address {
  const { bridge } = store.native;
  const first = bridge.push(descriptions.length * IMPORT_BYTES);
  for (const [i, description] of descriptions.entries()) {
    const at = first + i * IMPORT_BYTES;
    const value = values[i];
    const { type } = description;
    const item = store.items.get(value);
    if (item !== undefined && (type.kind !== "global" || typeof value !== "function")) {
      bridge.setWord(at + ImportField.item, item);
    } else if (type.kind === "function" && typeof value === "function") {
      const callback = store.values.callbackFor(value as GuestFunction, type);
      bridge.setWord(at + ImportField.untyped, bridge.callbackAddress);
      bridge.setWord(at + ImportField.user, store.native.addCallback(callback));
    } else if (type.kind === "global" && !type.isMutable && suitsGlobal(value, type.valueType)) {
      bridge.setWord(at + ImportField.item, Item.create(store, type, value).address);
    } else if (value !== undefined) {
      throw mismatch(description, value);
    }
  }
  return bridge.stackAddress + first;
}

function suitsGlobal(value: unknown, type: number): boolean {
  if (type === ValueType.externref) return true;
  if (type === ValueType.funcref) return value === null || typeof value === "function";
  return typeof value === (type === ValueType.i64 ? "bigint" : "number");
}

function mismatch({ module, name, type }: Description, value: unknown): Error {
  const problem = ownerOf(value)
    ? "belongs to another store; make all that an instance imports with one Store"
    : `must be a ${type.kind}${type.kind === "function" ? "" : " of gyre/native"}`;
  return new WebAssembly.LinkError(`the import ${JSON.stringify(module)} ${JSON.stringify(name)} ${problem}`);
}
