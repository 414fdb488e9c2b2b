// A well-formed module as its sections, and a code section as its bodies.

import { leb } from "#samples";

export interface Section {
  id: number;
  content: Uint8Array;
}

export const CUSTOM_SECTION = 0;
export const CODE_SECTION = 10;
const HEADER = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

class Reader {
  constructor(
    private readonly bytes: Uint8Array,
    private position: number,
  ) {}

  get isAtEnd(): boolean {
    return this.position >= this.bytes.length;
  }

  number(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.position++] ?? 0;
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
  return Array.from({ length: reader.number() }, () => reader.sized());
}

export function codeOf(bodies: Uint8Array[]): Uint8Array {
  return Buffer.concat([numberBytes(bodies.length), ...bodies.flatMap(sized)]);
}
