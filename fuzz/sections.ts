// A well-formed module as its sections, and a code section as its bodies.

import { leb } from "#samples";

export interface Section {
  id: number;
  content: Uint8Array;
}

export const SECTION = {
  custom: 0,
  type: 1,
  import: 2,
  function: 3,
  table: 4,
  memory: 5,
  tag: 13,
  global: 6,
  export: 7,
  start: 8,
  element: 9,
  dataCount: 12,
  code: 10,
  data: 11,
} as const;
const HEADER = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

export class Reader {
  constructor(
    private readonly bytes: Uint8Array,
    public position: number,
  ) {}

  get isAtEnd(): boolean {
    return this.position >= this.bytes.length;
  }

  byte(): number {
    return this.bytes[this.position++] ?? 0;
  }

  /** Passes the next byte if it is one of these. */
  takes(...bytes: number[]): boolean {
    const isThere = bytes.includes(this.bytes[this.position] ?? 0);
    if (isThere) this.position++;
    return isThere;
  }

  list<T>(read: () => T): T[] {
    return Array.from({ length: this.number() }, read);
  }

  /** What has been read since `start`. */
  since(start: number): number[] {
    return [...this.bytes.subarray(start, this.position)];
  }

  number(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  }

  sized(): Uint8Array {
    const size = this.number();
    this.position += size;
    return this.bytes.subarray(this.position - size, this.position);
  }
}

const numberBytes = (value: number): Uint8Array => Uint8Array.from(leb(value));
const sized = (content: Uint8Array): Uint8Array[] => [numberBytes(content.length), content];

export function sectionsOf(module: Uint8Array): Section[] {
  const sections: Section[] = [];
  for (const reader = new Reader(module, HEADER.length); !reader.isAtEnd; ) {
    sections.push({ id: reader.number(), content: reader.sized() });
  }
  return sections;
}

export function moduleOf(sections: Section[]): Uint8Array {
  return Buffer.concat([HEADER, ...sections.flatMap(({ id, content }) => [numberBytes(id), ...sized(content)])]);
}

export function bodiesOf(code: Uint8Array): Uint8Array[] {
  const reader = new Reader(code, 0);
  return reader.list(() => reader.sized());
}

export function codeOf(bodies: Uint8Array[]): Uint8Array {
  return Buffer.concat([numberBytes(bodies.length), ...bodies.flatMap(sized)]);
}

/** Adds items to a section that is a list, and makes that section if there is none. No section may be a custom one. */
export function withItems(sections: Section[], id: number, items: number[][]): Section[] {
  const old = sections.find((section) => section.id === id)?.content ?? Uint8Array.of(0);
  const reader = new Reader(old, 0);
  const count = numberBytes(reader.number() + items.length);
  const content = Buffer.concat([count, old.subarray(reader.position), ...items.map((item) => Uint8Array.from(item))]);
  const order: number[] = Object.values(SECTION);
  return [...sections.filter((section) => section.id !== id), { id, content }].sort(
    (first, second) => order.indexOf(first.id) - order.indexOf(second.id),
  );
}
