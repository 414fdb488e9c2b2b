// The custom sections of a valid module.

export interface CustomSection {
  name: string;
  content: Uint8Array<ArrayBuffer>;
}

const HEADER_BYTES = 8;
const MAGIC = "\0asm";
const UTF8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** They are copies, so the module's bytes need not be kept. A unit of trees has none. */
export function customSectionsOf(module: Uint8Array): CustomSection[] {
  const sections: CustomSection[] = [];
  let at = UTF8.decode(module.subarray(0, MAGIC.length)) === MAGIC ? HEADER_BYTES : module.length;
  /** Reads a size, and gives the end of what it measures. */
  const readEnd = (): number => {
    let size = 0;
    for (let unit = 1, byte = 0x80; byte >= 0x80; unit *= 0x80) {
      byte = module[at++] as number;
      size += (byte & 0x7f) * unit;
    }
    return at + size;
  };
  while (at < module.length) {
    const isCustom = module[at++] === 0;
    const end = readEnd();
    if (isCustom) {
      const nameEnd = readEnd();
      sections.push({ name: UTF8.decode(module.subarray(at, nameEnd)), content: module.slice(nameEnd, end) });
    }
    at = end;
  }
  return sections;
}
