// Random WIT types, and values of them as a guest would have them: in memory and flat. The layout is worked out here
// from the canonical ABI's rules, and shares nothing with the compiler's.

import type { Choices } from "#samples";

export type CoreType = "i32" | "i64" | "f32" | "f64";
export type Handle = "own" | "borrow";
export type Encoding = "utf8" | "utf16" | "latin1+utf16";

/** Where a value puts what it points to. */
export interface Heap {
  encoding: Encoding;
  add(bytes: Uint8Array, alignment: number): number;
  /** The index of a handle that the guest holds, and that no other value uses. */
  takeHandle(): number;
}

export interface Value {
  bytes: Buffer;
  /** The bits of each core value. */
  flat: bigint[];
}

export interface WitType {
  text: string;
  size: number;
  alignment: number;
  flat: CoreType[];
  make(heap: Heap): Value;
}

const NUMBERS = ["bool", "s8", "u8", "s16", "u16", "s32", "u32", "s64", "u64", "f32", "f64"];
/** The first and last of each length in UTF-8 and UTF-16, and of Latin-1. */
const CODE_POINTS = [0, 0x41, 0x7f, 0x80, 0xe9, 0xff, 0x100, 0x7ff, 0x800, 0xd7ff, 0xe000, 0xffff, 0x10000, 0x10ffff];
const UTF16_TAG = 2 ** 31;

const alignUp = (offset: number, alignment: number): number => Math.ceil(offset / alignment) * alignment;
const largest = (numbers: number[]): number => Math.max(0, ...numbers);

function numberValue(bits: bigint, size: number): Value {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(bits);
  return { bytes: bytes.subarray(0, size), flat: [bits] };
}

function rangeValue(address: number, length: number): Value {
  const words = [address, length].map((word) => numberValue(BigInt(word), 4));
  return { bytes: Buffer.concat(words.map(({ bytes }) => bytes)), flat: words.flatMap(({ flat }) => flat) };
}

export function recordOf(text: string, fields: WitType[]): WitType {
  let end = 0;
  const offsets = fields.map(({ size, alignment }) => {
    end = alignUp(end, alignment) + size;
    return end - size;
  });
  const alignment = largest([1, ...fields.map((field) => field.alignment)]);
  const size = alignUp(end, alignment);
  const make = (heap: Heap): Value => {
    const values = fields.map((field) => field.make(heap));
    const bytes = Buffer.alloc(size);
    for (const [i, value] of values.entries()) bytes.set(value.bytes, offsets[i]);
    return { bytes, flat: values.flatMap(({ flat }) => flat) };
  };
  return { text, size, alignment, flat: fields.flatMap(({ flat }) => flat), make };
}

function joined(types: CoreType[]): CoreType {
  if (new Set(types).size === 1) return types[0] as CoreType;
  return types.every((type) => type.endsWith("32")) ? "i32" : "i64";
}

export class TypeMaker {
  /** The types that need names. That of index 3 goes by `$t3`. Handles are of the resource type `$r`. */
  readonly named: string[] = [];

  constructor(private readonly choices: Choices) {}

  any(depth: number, handles: Handle[]): WitType {
    const { choices } = this;
    const inner = (): WitType => this.any(depth - 1, handles);
    const maybe = (): WitType | undefined => (choices.oneIn(4) ? undefined : inner());
    const compound = depth > 0 ? 2 : 0;
    return choices.weighted<WitType>([
      [8, () => this.number(choices.pick(NUMBERS))],
      [4, () => this.string()],
      [1, () => this.scalar("char", 4, "i32", () => BigInt(choices.pick(CODE_POINTS)))],
      [1, () => this.flags(choices.pick([1, 7, 8, 9, 16, 17, 32]))],
      [1, () => this.enumeration(choices.pick([1, 3, 256, 257]))],
      [
        handles.length,
        () => this.scalar(`(${choices.pick(handles)} $r)`, 4, "i32", (heap) => BigInt(heap.takeHandle())),
      ],
      [2 * compound, () => this.list(inner())],
      [compound, () => this.tuple(choices.list(1 + choices.below(4), inner))],
      [compound, () => this.record(choices.list(1 + choices.below(6), inner))],
      [compound, () => this.variant(choices.list(1 + choices.below(5), maybe))],
      [compound, () => this.option(inner())],
      [compound, () => this.result(maybe(), maybe())],
      // wasmtime takes no handles in a map.
      [compound / 2, () => this.map(choices.oneIn(2) ? this.string() : this.number("u16"), this.any(depth - 1, []))],
    ]);
  }

  private name(definition: string): string {
    return `$t${this.named.push(definition) - 1}`;
  }

  /** Often more than a narrow type has: a flat value's upper bits mean nothing. */
  private bits(width: number): bigint {
    const word = (): bigint => BigInt(this.choices.pick([0, 1, 0x80, 0x100, 2 ** 32 - 1, this.choices.below(2 ** 32)]));
    return width > 32 ? (word() << 32n) | word() : word();
  }

  private scalar(text: string, size: number, core: CoreType, bits: (heap: Heap) => bigint): WitType {
    return { text, size, alignment: size, flat: [core], make: (heap) => numberValue(bits(heap), size) };
  }

  private number(text: string): WitType {
    const width = Number(text.slice(1)) || 8;
    const core = text.startsWith("f") ? text : width > 32 ? "i64" : "i32";
    return this.scalar(text, width / 8, core as CoreType, () => this.bits(width));
  }

  private flags(count: number): WitType {
    const labels = Array.from({ length: count }, (_, i) => `"f${i}"`).join(" ");
    return this.scalar(this.name(`(flags ${labels})`), count <= 8 ? 1 : count <= 16 ? 2 : 4, "i32", () =>
      this.bits(32),
    );
  }

  private string(): WitType {
    const { choices } = this;
    const make = (heap: Heap): Value => {
      const alphabet = CODE_POINTS.slice(0, choices.pick([3, 6, CODE_POINTS.length]));
      const prefix = "ascii text, ".repeat(2).slice(0, choices.pick([0, 0, 7, 8, 21]));
      const text = prefix + String.fromCodePoint(...choices.list(choices.below(6), () => choices.pick(alphabet)));
      const isCompact = heap.encoding === "latin1+utf16";
      const isLatin1 = isCompact && !/[^\0-\xff]/.test(text) && !choices.oneIn(3);
      const bytes = Buffer.from(text, heap.encoding === "utf8" ? "utf8" : isLatin1 ? "latin1" : "utf16le");
      const units = heap.encoding === "utf8" ? bytes.length : text.length;
      return rangeValue(
        heap.add(bytes, heap.encoding === "utf8" ? 1 : 2),
        units + (isCompact && !isLatin1 ? UTF16_TAG : 0),
      );
    };
    return { text: "string", size: 8, alignment: 4, flat: ["i32", "i32"], make };
  }

  private list(element: WitType, text = `(list ${element.text})`): WitType {
    const make = (heap: Heap): Value => {
      const elements = this.choices.list(this.choices.below(4), () => element.make(heap).bytes);
      return rangeValue(heap.add(Buffer.concat(elements), element.alignment), elements.length);
    };
    return { text, size: 8, alignment: 4, flat: ["i32", "i32"], make };
  }

  private map(key: WitType, value: WitType): WitType {
    return this.list(this.tuple([key, value]), `(map ${key.text} ${value.text})`);
  }

  private tuple(fields: WitType[]): WitType {
    return recordOf(`(tuple ${fields.map(({ text }) => text).join(" ")})`, fields);
  }

  private record(fields: WitType[]): WitType {
    return recordOf(this.name(`(record ${fields.map(({ text }, i) => `(field "f${i}" ${text})`).join(" ")})`), fields);
  }

  private enumeration(count: number): WitType {
    const labels = Array.from({ length: count }, (_, i) => `"c${i}"`);
    return this.cases(this.name(`(enum ${labels.join(" ")})`), Array(count).fill(undefined));
  }

  private variant(payloads: (WitType | undefined)[]): WitType {
    const cases = payloads.map((payload, i) => `(case "c${i}" ${payload?.text ?? ""})`);
    return this.cases(this.name(`(variant ${cases.join(" ")})`), payloads);
  }

  private option(payload: WitType): WitType {
    return this.cases(`(option ${payload.text})`, [undefined, payload]);
  }

  private result(ok: WitType | undefined, error: WitType | undefined): WitType {
    return this.cases(`(result ${ok?.text ?? ""} ${error ? `(error ${error.text})` : ""})`, [ok, error]);
  }

  private cases(text: string, payloads: (WitType | undefined)[]): WitType {
    const present = payloads.filter((payload) => payload !== undefined);
    const tagSize = payloads.length <= 256 ? 1 : 2;
    const alignment = largest([tagSize, ...present.map((payload) => payload.alignment)]);
    const size = alignUp(alignment + largest(present.map((payload) => payload.size)), alignment);
    const length = largest(present.map(({ flat }) => flat.length));
    const shared = Array.from({ length }, (_, i) => joined(present.flatMap(({ flat }) => flat[i] ?? [])));
    const make = (heap: Heap): Value => {
      const index = this.choices.oneIn(4) ? payloads.length - 1 : this.choices.below(payloads.length);
      const payload = payloads[index]?.make(heap);
      const bytes = Buffer.alloc(size);
      bytes.writeUIntLE(index, 0, tagSize);
      if (payload) bytes.set(payload.bytes, alignment);
      return { bytes, flat: [BigInt(index), ...shared.map((_, i) => payload?.flat[i] ?? this.bits(32))] };
    };
    return { text, size, alignment, flat: ["i32", ...shared], make };
  }
}
