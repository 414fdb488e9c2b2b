// Runs an AssemblyScript entry, named `*.entry.ts`, that exposes part of the compiler to a test.

import { fileURLToPath } from "node:url";
import { compileTestEntry } from "../../scripts/runtime.mjs";

/** AssemblyScript's fixed class ids, and where an object's header keeps its size. */
const ARRAY_BUFFER_ID = 1;
const STRING_ID = 2;
const SIZE_OFFSET = -4;

type Argument = number | bigint | boolean | string | Uint8Array;

export async function loadTestModule(entry: string | URL) {
  const bytes = await compileTestEntry(entry instanceof URL ? fileURLToPath(entry) : entry);
  const env = {
    abort(message: number, file: number, line: number) {
      throw new Error(`${message ? readString(message) : "assertion failed"} at ${readString(file)}:${line}`);
    },
    trace: (message: number, count: number, ...values: number[]) =>
      console.log(readString(message), ...values.slice(0, count)),
  };
  const { instance } = await WebAssembly.instantiate(bytes, { env });
  const exports = instance.exports as Record<string, (...args: unknown[]) => number>;
  const memory = () => Buffer.from((instance.exports.memory as WebAssembly.Memory).buffer);

  /** A copy of the `ArrayBuffer` at `pointer`. */
  function readBytes(pointer: number): Buffer {
    return Buffer.from(memory().subarray(pointer, pointer + memory().readUInt32LE(pointer + SIZE_OFFSET)));
  }

  function readString(pointer: number): string {
    return readBytes(pointer).toString("utf16le");
  }

  function lower(value: Argument) {
    if (typeof value !== "string" && !(value instanceof Uint8Array)) return value;
    const content = typeof value === "string" ? Buffer.from(value, "utf16le") : value;
    const pointer = exports.__new(content.length, typeof value === "string" ? STRING_ID : ARRAY_BUFFER_ID);
    memory().set(content, pointer);
    return pointer;
  }

  /** Calls an export. A string arrives as a `string`, and bytes as an `ArrayBuffer`. */
  const call = (name: string, ...args: Argument[]) => exports[name](...args.map(lower));
  const callForString = (name: string, ...args: Argument[]) => readString(call(name, ...args));
  const callForBytes = (name: string, ...args: Argument[]) => readBytes(call(name, ...args));
  return { exports, memory, call, callForString, callForBytes, readString, readBytes };
}
