// An instance of the compiler's native code. It has a memory and functions over integers, and so needs little of what
// `gyre/native` has, which cannot even be imported without loading the compiler into V8.

import type { Address, Bridge } from "../native/bridge.js";
import { CELL_BYTES, type Description, IMPORT_BYTES, ImportField, ValueType } from "../native/c-interface.js";
import type { Code } from "../native/code.js";
import { MemoryView } from "../native/memory-view.js";
import { type Callback, NativeStore } from "../native/native-store.js";

type Integer = number | bigint;

export function instantiate(code: Code, imports: WebAssembly.Imports): WebAssembly.Instance {
  const store = new NativeStore(code, {});
  const instance = createInstance(store, code, imports);
  const entries = code.exports.map((description, index) => {
    const address = store.call(code.api.extern_address, store.call(code.api.instance_export, instance, index));
    const { name, type } = description;
    return [name, type.kind === "memory" ? memoryAt(store, address) : functionAt(store, address, description)];
  });
  return { exports: Object.fromEntries(entries) };
}

function createInstance(store: NativeStore, code: Code, imports: WebAssembly.Imports): Address {
  const { bridge } = store;
  return bridge.withRecord(8, (result) => {
    const first = bridge.push(code.imports.length * IMPORT_BYTES);
    for (const [index, { module, name }] of code.imports.entries()) {
      const at = first + index * IMPORT_BYTES;
      const callback = callbackFor(bridge, imports[module]?.[name] as (address: number) => number);
      bridge.setWord(at + ImportField.untyped, bridge.callbackAddress);
      bridge.setWord(at + ImportField.user, store.addCallback(callback));
    }
    store.run(code.api.instance_create, bridge.stackAddress + first, 0, bridge.stackAddress + result);
    return bridge.wordAt(result);
  });
}

/** Every import that is called turns a resource's address into its handle. The others are the WASI command's. */
function callbackFor({ i32 }: Bridge, makeHandle: (address: number) => number): Callback {
  return (cells) => {
    i32[cells >> 2] = makeHandle(i32[cells >> 2] as number);
    return true;
  };
}

function memoryAt(native: NativeStore, record: Address): Pick<WebAssembly.Memory, "buffer"> {
  const view = new MemoryView({ native }, record, false);
  return {
    get buffer(): ArrayBuffer {
      return view.open();
    },
  };
}

/** The canonical ABI gives a function one result at most, and none of Gyre's is wider than 32 bits. */
function functionAt(store: NativeStore, reference: Address, { type }: Description): (...values: Integer[]) => number {
  const { bridge } = store;
  return (...values) =>
    bridge.withRecord((type.parameters.length + 1) * CELL_BYTES, (cells) => {
      for (const [index, code] of type.parameters.entries()) {
        const at = cells + index * CELL_BYTES;
        if (code === ValueType.i64) bridge.i64[at >> 3] = values[index] as bigint;
        else bridge.i32[at >> 2] = values[index] as number;
      }
      store.run(store.api.function_call, reference, bridge.stackAddress + cells);
      return bridge.i32[cells >> 2] as number;
    });
}
