// The rules of Web IDL, by which the standard's interface takes its arguments and shapes its classes.

import { isAnyArrayBuffer } from "node:util/types";

export type Bytes = ArrayBufferLike | ArrayBufferView;

export function isObject(value: unknown): value is object {
  return Object(value) === value;
}

/** Of any realm. */
export function isBytes(value: unknown): value is Bytes {
  return ArrayBuffer.isView(value) || isAnyArrayBuffer(value);
}

export function copyOfBytes(source: unknown): Uint8Array<ArrayBuffer> {
  if (!isBytes(source)) throw new TypeError("expected a module's bytes, in an ArrayBuffer or a view of one");
  const buffer = ArrayBuffer.isView(source) ? source.buffer : source;
  // It may be detached, and then allows no view.
  if (buffer.byteLength === 0) return new Uint8Array(0);
  return new Uint8Array(buffer, ArrayBuffer.isView(source) ? source.byteOffset : 0, source.byteLength).slice();
}

export function toDictionary<T extends object>(value: T | undefined | null, what: string): Partial<T> {
  if (value === undefined || value === null) return {};
  if (!isObject(value)) throw new TypeError(`${what} must be an object`);
  return value;
}

export function toSequence<T>(value: Iterable<T> | undefined, what: string): T[] {
  if (!isObject(value)) throw new TypeError(`${what} must be an iterable object`);
  return [...value];
}

export function toEnum<Name extends string>(value: unknown, names: readonly Name[], what: string): Name {
  const name = `${value}` as Name;
  if (!names.includes(name)) throw new TypeError(`${what} must be one of ${names.join(", ")}, and not ${name}`);
  return name;
}

/** A size or an index. */
export function toUnsigned(value: unknown, is64Bit: boolean, what: string): bigint {
  const count = is64Bit ? toBigInt(value) : Math.trunc(+(value as number));
  const bits = is64Bit ? 64 : 32;
  if (!(count >= 0 && count < 2 ** bits)) throw new TypeError(`${what} must be an unsigned integer of ${bits} bits`);
  return BigInt(count);
}

/** Unlike `BigInt`, this refuses a number. It wraps only what is far out of range. */
function toBigInt(value: unknown): bigint {
  return BigInt.asIntN(2 ** 20, value as bigint);
}

/** `lengths` has how many arguments the constructor and the methods need, where the source declares more. */
export function defineInterface(
  type: abstract new (...values: never[]) => object,
  lengths: Readonly<Record<string, number>>,
): void {
  const { prototype } = type;
  for (const owner of [type, prototype]) {
    for (const name of Object.getOwnPropertyNames(owner)) {
      const { value, get } = Object.getOwnPropertyDescriptor(owner, name) as PropertyDescriptor;
      if (Object.hasOwn(lengths, name)) Object.defineProperty(value, "length", { value: lengths[name] });
      if (get || (typeof value === "function" && value !== type))
        Object.defineProperty(owner, name, { enumerable: true });
    }
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: `WebAssembly.${type.name}`, configurable: true });
}
