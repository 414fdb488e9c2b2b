// Moves values in and out of the compiler's memory as the canonical ABI says, for the types that Gyre's WIT uses.

import { DESCRIPTION, type Type } from "./description.js";

/** What a core function takes. */
export type Flat = number | bigint;

interface Layout {
  size: number;
  alignment: number;
}

const WORD: Layout = { size: 4, alignment: 4 };
const BYTE: Layout = { size: 1, alignment: 1 };
/** The address and the length of a string or a list. */
const SPAN: Layout = { size: 8, alignment: 4 };
/** Of a `result`, whose error is always a `failure`. No type that is loaded needs more alignment. */
const PAYLOAD_OFFSET = 4;
const PRIMITIVES: Record<string, Layout> = { u32: WORD, s32: WORD, string: SPAN };

export function camelCase(name: string): string {
  return name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}

function definitionOf(type: Type): Type {
  return (typeof type === "string" && DESCRIPTION.types[type]) || type;
}

function unknownType(type: Type): never {
  throw new TypeError(`host/bindings/ cannot pass ${JSON.stringify(type)} this way`);
}

function alignUp(offset: number, alignment: number): number {
  return Math.ceil(offset / alignment) * alignment;
}

/** Members one behind the other. */
function arrange(members: Layout[]): Layout & { offsets: number[] } {
  let end = 0;
  const offsets = members.map(({ size, alignment }) => {
    end = alignUp(end, alignment) + size;
    return end - size;
  });
  const alignment = Math.max(...members.map((member) => member.alignment));
  return { size: alignUp(end, alignment), alignment, offsets };
}

function layoutOf(name: Type): Layout {
  const type = definitionOf(name);
  if (typeof type === "string") return PRIMITIVES[type] ?? unknownType(type);
  if (type.kind === "enum") return BYTE;
  if (type.kind === "list") return SPAN;
  if (type.kind === "record") return arrange(type.fields.map(([, field]) => layoutOf(field)));
  return type.kind === "option" ? arrange([BYTE, layoutOf(type.of)]) : unknownType(type);
}

export class Values {
  constructor(
    private readonly memory: WebAssembly.Memory,
    private readonly reallocate: (oldStart: number, oldSize: number, alignment: number, size: number) => number,
  ) {}

  /** A resource's `valueOf` gives its address. */
  lower(type: Type, value: unknown): Flat[] {
    if (type === "u32" || type === "bool") return [Number(value)];
    if (type === "u64") return [value as bigint];
    if (type === "string") return this.lowerBytes(Buffer.from(value as string));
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
    if (typeof type === "string" || type.kind !== "result") return this.load(type, address);
    const payload = address + PAYLOAD_OFFSET;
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
    const span = (): [number, number] => [view.getUint32(address, true), view.getUint32(address + WORD.size, true)];
    if (type === "_") return undefined;
    if (type === "u32") return view.getUint32(address, true);
    if (type === "s32") return view.getInt32(address, true);
    if (type === "string") return Buffer.from(view.buffer, ...span()).toString();
    if (typeof type === "string") return unknownType(type);
    if (type.kind === "enum") return type.cases[view.getUint8(address)];
    if (type.kind === "list") return this.loadList(type.of, ...span());
    if (type.kind === "record") return this.loadRecord(type.fields, address);
    if (type.kind !== "option") return unknownType(type);
    const payload = address + layoutOf(type.of).alignment;
    return view.getUint8(address) === 0 ? undefined : this.load(type.of, payload);
  }

  private loadList(element: Type, start: number, length: number): unknown {
    if (element === "u8") return new Uint8Array(this.memory.buffer, start, length).slice();
    if (element === "u32") return new Uint32Array(this.memory.buffer, start, length).slice();
    const { size } = layoutOf(element);
    return Array.from({ length }, (_, i) => this.load(element, start + i * size));
  }

  private loadRecord(fields: [string, Type][], address: number): unknown {
    const { offsets } = arrange(fields.map(([, type]) => layoutOf(type)));
    return Object.fromEntries(
      fields.map(([name, type], i) => [camelCase(name), this.load(type, address + (offsets[i] as number))]),
    );
  }
}
