// Moves values in and out of the compiler's memory as the canonical ABI says, for the types that Gyre's WIT uses.

import { DESCRIPTION, type Type } from "./description.js";

/** What a core function takes. */
export type Flat = number | bigint;

const LENGTH_OFFSET = 4;
const ENCODER = new TextEncoder();
const DECODER = new TextDecoder("utf-8", { ignoreBOM: true });

function definitionOf(type: Type): Type {
  return (typeof type === "string" && DESCRIPTION.types[type]) || type;
}

function unknownType(type: Type): never {
  throw new TypeError(`host/bindings/ cannot pass ${JSON.stringify(type)} this way`);
}

export class Values {
  /** Whether a list of bytes stays in the compiler's memory, and so lasts only until the next call. */
  lendsBytes = false;

  constructor(
    private readonly memory: WebAssembly.Memory,
    private readonly reallocate: (oldStart: number, oldSize: number, alignment: number, size: number) => number,
  ) {}

  /** A resource's `valueOf` gives its address. */
  lower(type: Type, value: unknown): Flat[] {
    if (type === "u32" || type === "bool") return [Number(value)];
    if (type === "u64") return [value as bigint];
    if (type === "string") return this.lowerBytes(ENCODER.encode(value as string));
    if (typeof type === "string") return unknownType(type);
    if (type.kind === "borrow") return [Number(value)];
    if (type.kind === "list" && type.of === "u8") return this.lowerBytes(value as Uint8Array);
    if (type.kind !== "option" || type.of !== "string") return unknownType(type);
    return value === undefined ? [0, 0, 0] : [1, ...this.lower(type.of, value)];
  }

  /** What a core function returned. The error of a `result` is thrown. */
  liftResult(type: Type, returned: number): unknown {
    if (type === "_") return undefined;
    if (type === "bool") return returned !== 0;
    const address = returned >>> 0;
    if (typeof type === "string" && type !== "string") return unknownType(type);
    if (typeof type !== "string" && type.kind === "own") return address;
    if (typeof type === "string" || type.kind !== "result") return this.load(type, address);
    const payload = address + type.offset;
    if (this.view().getUint8(address) !== 0) throw this.load(type.error, payload);
    return this.load(type.ok, payload);
  }

  private view(): DataView {
    return new DataView(this.memory.buffer);
  }

  private lowerBytes(bytes: Uint8Array): Flat[] {
    const start = this.reallocate(0, 0, 1, bytes.length) >>> 0;
    new Uint8Array(this.memory.buffer).set(bytes, start);
    return [start, bytes.length];
  }

  private load(name: Type, address: number): unknown {
    const type = definitionOf(name);
    const view = this.view();
    const span = (): [number, number] => [view.getUint32(address, true), view.getUint32(address + LENGTH_OFFSET, true)];
    if (type === "_") return undefined;
    if (type === "u32") return view.getUint32(address, true);
    if (type === "s32") return view.getInt32(address, true);
    if (type === "string") return DECODER.decode(new Uint8Array(view.buffer, ...span()));
    if (typeof type === "string") return unknownType(type);
    if (type.kind === "enum") return type.cases[view.getUint8(address)];
    if (type.kind === "list") return this.loadList(type.of, type.stride, ...span());
    if (type.kind === "record") {
      return Object.fromEntries(
        type.fields.map((field) => [field.name, this.load(field.type, address + field.offset)]),
      );
    }
    if (type.kind !== "option") return unknownType(type);
    return view.getUint8(address) === 0 ? undefined : this.load(type.of, address + type.offset);
  }

  private loadList(element: Type, stride: number, start: number, length: number): unknown {
    if (element === "u8") {
      const bytes = new Uint8Array(this.memory.buffer, start, length);
      return this.lendsBytes ? bytes : bytes.slice();
    }
    if (element === "u32") return new Uint32Array(this.memory.buffer, start, length).slice();
    return Array.from({ length }, (_, i) => this.load(element, start + i * stride));
  }
}
