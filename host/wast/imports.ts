// Lists a module's imports, in any of WebAssembly 3.0's forms. The compiler cannot say what a module that it refuses
// imports, and that decides which of a script's other assertions depend on it.

export interface Import {
  moduleName: string;
  name: string;
  kind: "function" | "table" | "memory" | "constant" | "mutable global" | "tag";
}

const PREAMBLE_BYTES = 8;
const IMPORT_SECTION = 2;
const REFERENCE_TYPE_PREFIXES = [0x63, 0x64];
const HAS_MAXIMUM = 1;

/** Bytes that make no sense end the list early. */
export function importsOf(module: Uint8Array): Import[] {
  const reader = new ImportReader(module);
  while (!reader.atEnd) {
    const id = reader.number();
    const size = reader.number();
    if (id === IMPORT_SECTION) return reader.imports();
    reader.take(size);
  }
  return [];
}

class ImportReader {
  private position = PREAMBLE_BYTES;

  constructor(private readonly bytes: Uint8Array) {}

  get atEnd(): boolean {
    return this.position >= this.bytes.length;
  }

  /** Unsigned LEB128, which also passes over a signed number or a one-byte code. */
  number(): number {
    let value = 0;
    for (let weight = 1; ; weight *= 0x80) {
      const byte = this.bytes[this.position++] ?? 0;
      value += (byte & 0x7f) * weight;
      if (byte < 0x80) return value;
    }
  }

  take(size: number): Uint8Array {
    this.position += size;
    return this.bytes.subarray(this.position - size, this.position);
  }

  imports(): Import[] {
    const imports: Import[] = [];
    for (let left = this.number(); left > 0 && !this.atEnd; left--) {
      imports.push({ moduleName: this.name(), name: this.name(), kind: this.descriptor() });
    }
    return imports;
  }

  private name(): string {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.take(this.number()));
  }

  private descriptor(): Import["kind"] {
    switch (this.number()) {
      case 0:
        this.number();
        return "function";
      case 1:
        this.skipType();
        this.skipLimits();
        return "table";
      case 2:
        this.skipLimits();
        return "memory";
      case 3:
        this.skipType();
        return this.number() === 0 ? "constant" : "mutable global";
      default:
        this.number();
        this.number();
        return "tag";
    }
  }

  private skipType(): void {
    if (REFERENCE_TYPE_PREFIXES.includes(this.number())) this.number();
  }

  private skipLimits(): void {
    const flags = this.number();
    this.number();
    if (flags & HAS_MAXIMUM) this.number();
  }
}
