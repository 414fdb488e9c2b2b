// What a valid module with no imports declares, as far as its probes must know.

import { Reader, SECTION, type Section } from "../sections.js";

/** As the binary format writes it. */
export type ValueType = number[];
export const TYPE = {
  i32: 0x7f,
  i64: 0x7e,
  f32: 0x7d,
  f64: 0x7c,
  v128: 0x7b,
  nullable: 0x63,
  reference: 0x64,
} as const;

export interface Signature {
  parameters: ValueType[];
  results: ValueType[];
}

export interface Limits {
  isWide: boolean;
  hasBytePages: boolean;
}

export interface Declarations {
  typeCount: number;
  functions: Signature[];
  globals: ValueType[];
  memories: Limits[];
  tables: Limits[];
  /** The indices of exported functions, by name. */
  exported: Map<string, number>;
}

const FORM = { group: 0x4e, final: 0x4f, open: 0x50, array: 0x5e, struct: 0x5f, function: 0x60, initialized: 0x40 };
const END = 0x0b;
/** What follows an opcode in a constant expression: so many numbers, or bytes. */
const NUMBERS_BEHIND: Record<number, number> = { 35: 1, 65: 1, 66: 1, 208: 1, 210: 1 };
const BYTES_BEHIND: Record<number, number> = { 67: 4, 68: 8, 253: 17 };
const GC_PREFIX = 0xfb;
const NUMBERS_BEHIND_GC: Record<number, number> = { 0: 1, 1: 1, 6: 1, 7: 1, 8: 2 };

function valueType(reader: Reader): ValueType {
  const start = reader.position;
  reader.takes(TYPE.nullable, TYPE.reference);
  reader.number();
  return reader.since(start);
}

/** A structure or an array has no signature. */
function definedType(reader: Reader): Signature | undefined {
  if (reader.takes(FORM.final, FORM.open)) reader.list(() => reader.number());
  const types = (): ValueType[] => reader.list(() => valueType(reader));
  const field = (): unknown => [valueType(reader), reader.byte()];
  const form = reader.byte();
  if (form === FORM.function) return { parameters: types(), results: types() };
  if (form === FORM.struct) reader.list(field);
  else field();
  return undefined;
}

function skipExpression(reader: Reader): void {
  for (let opcode = reader.byte(); opcode !== END; opcode = reader.byte()) {
    const numbers = opcode === GC_PREFIX ? NUMBERS_BEHIND_GC[reader.number()] : NUMBERS_BEHIND[opcode];
    for (let i = 0; i < (numbers ?? 0); i++) reader.number();
    reader.position += BYTES_BEHIND[opcode] ?? 0;
  }
}

function limits(reader: Reader): Limits {
  const flags = reader.byte();
  reader.number();
  if (flags & 1) reader.number();
  return { isWide: (flags & 4) !== 0, hasBytePages: (flags & 8) !== 0 && reader.number() === 0 };
}

function table(reader: Reader): Limits {
  const isInitialized = reader.takes(FORM.initialized) && reader.takes(0);
  valueType(reader);
  const declared = limits(reader);
  if (isInitialized) skipExpression(reader);
  return declared;
}

function global(reader: Reader): ValueType {
  const type = valueType(reader);
  reader.byte();
  skipExpression(reader);
  return type;
}

export function declarationsOf(sections: Section[]): Declarations {
  const itemsOf = <T>(id: number, read: (reader: Reader) => T): T[] => {
    const reader = new Reader(sections.find((section) => section.id === id)?.content ?? new Uint8Array(), 0);
    return reader.list(() => read(reader));
  };
  const types = itemsOf(SECTION.type, (reader) =>
    reader.takes(FORM.group) ? reader.list(() => definedType(reader)) : [definedType(reader)],
  ).flat();
  const exports = itemsOf(SECTION.export, (reader) => ({
    name: Buffer.from(reader.sized()).toString(),
    isFunction: reader.byte() === 0,
    index: reader.number(),
  }));
  return {
    typeCount: types.length,
    functions: itemsOf(SECTION.function, (reader) => types[reader.number()] as Signature),
    globals: itemsOf(SECTION.global, global),
    memories: itemsOf(SECTION.memory, limits),
    tables: itemsOf(SECTION.table, table),
    exported: new Map(exports.filter(({ isFunction }) => isFunction).map(({ name, index }) => [name, index])),
  };
}
