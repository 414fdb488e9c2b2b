// The guest's side of the canonical ABI, for the types that WASI uses.
//
// A record is an object, a tuple or list an array, a `list<u8>` a Buffer, flags an array of names, and an option its value or
// null. A case of an enum, variant or result is its name, or `{ name: payload }`. A result's cases are `ok` and `err`.

import type { Member, Type } from "./interfaces.js";

export type Value = null | boolean | number | bigint | string | Uint8Array | Value[] | { [name: string]: Value };
/** Puts bytes in the guest's memory, and gives their address. */
export type Place = (bytes: Uint8Array) => number;

const SCALAR_BYTES: Record<string, number> = { bool: 1, u8: 1, u16: 2, u32: 4, u64: 8, own: 4, borrow: 4, flags: 1 };

const roundUp = (size: number, alignment: number): number => Math.ceil(size / alignment) * alignment;
const typesOf = (members: Member[]): Type[] => members.flatMap(({ type }) => type ?? []);
const isList = ({ kind }: Type): boolean => kind === "list" || kind === "string";
const isRecord = ({ kind }: Type): boolean => kind === "record" || kind === "tuple";

function casesOf({ kind, members }: Type): Member[] {
  if (kind === "option") return [{ name: "none" }, { ...members[0], name: "some" }];
  return kind === "result" ? members.map((member, i) => ({ ...member, name: i === 0 ? "ok" : "err" })) : members;
}

function alignmentOf(type: Type): number {
  return SCALAR_BYTES[type.kind] ?? (isList(type) ? 4 : Math.max(1, ...typesOf(type.members).map(alignmentOf)));
}

/** With the end of the last field behind them. */
function offsetsOf({ members }: Type): number[] {
  let end = 0;
  const offsets = typesOf(members).map((field) => {
    const offset = roundUp(end, alignmentOf(field));
    end = offset + sizeOf(field);
    return offset;
  });
  return [...offsets, end];
}

function sizeOf(type: Type): number {
  if (type.kind in SCALAR_BYTES || isList(type)) return SCALAR_BYTES[type.kind] ?? 8;
  const alignment = alignmentOf(type);
  const end = isRecord(type) ? offsetsOf(type).at(-1) : alignment + Math.max(0, ...typesOf(type.members).map(sizeOf));
  return roundUp(end ?? 0, alignment);
}

/** `word` is the type of an address or a length. */
export function flatten(type: Type, word = "i32"): string[] {
  if (type.kind in SCALAR_BYTES) return [type.kind === "u64" ? "i64" : "i32"];
  if (isList(type)) return [word, word];
  const parts = typesOf(type.members).map((member) => flatten(member, word));
  if (isRecord(type)) return parts.flat();
  const length = Math.max(0, ...parts.map((part) => part.length));
  return ["i32", ...Array.from({ length }, (_, i) => (parts.some((part) => part[i] === "i64") ? "i64" : "i32"))];
}

function fieldsOf({ members }: Type, value: Value): [Type, Value][] {
  return members.map(({ name, type }, i) => [type as Type, (value as Record<string, Value>)[name || i] as Value]);
}

function caseOf(type: Type, value: Value): { index: number; payload: [Type, Value][] } {
  const named = type.kind !== "option" ? value : value === null ? "none" : { some: value };
  const [name, payload] = typeof named === "string" ? [named, null] : (Object.entries(named ?? {})[0] ?? []);
  const index = casesOf(type).findIndex((member) => member.name === name);
  if (index < 0) throw new Error(`the type has no case ${name}`);
  const payloadType = casesOf(type)[index]?.type;
  return { index, payload: payloadType ? [[payloadType, payload]] : [] };
}

export function lowerFlat(type: Type, value: Value, place: Place): bigint[] {
  if (type.kind === "flags") {
    return [
      type.members.reduce((bits, { name }, i) => bits | (BigInt((value as string[]).includes(name)) << BigInt(i)), 0n),
    ];
  }
  if (type.kind in SCALAR_BYTES) return [BigInt(value as number)];
  if (isRecord(type)) return fieldsOf(type, value).flatMap(([field, item]) => lowerFlat(field, item, place));
  if (isList(type)) {
    const bytes = typeof value === "string" ? Buffer.from(value) : value;
    if (bytes instanceof Uint8Array) return [place(bytes), bytes.length].map(BigInt);
    const items = (value as Value[]).map((item) => encode(type.members[0]?.type as Type, item, place));
    return [place(Buffer.concat(items)), items.length].map(BigInt);
  }
  const { index, payload } = caseOf(type, value);
  const words = [BigInt(index), ...payload.flatMap(([member, item]) => lowerFlat(member, item, place))];
  return flatten(type).map((_, i) => words[i] ?? 0n);
}

function encode(type: Type, value: Value, place: Place): Buffer {
  const bytes = Buffer.alloc(sizeOf(type));
  if (type.kind in SCALAR_BYTES || isList(type)) {
    const [low = 0n, high = 0n] = lowerFlat(type, value, place);
    bytes.set(new Uint8Array(BigUint64Array.of(low | (high << 32n)).buffer, 0, bytes.length));
  } else if (isRecord(type)) {
    const offsets = offsetsOf(type);
    for (const [i, [field, item]] of fieldsOf(type, value).entries()) bytes.set(encode(field, item, place), offsets[i]);
  } else {
    const { index, payload } = caseOf(type, value);
    bytes[0] = index;
    for (const [member, item] of payload) bytes.set(encode(member, item, place), alignmentOf(type));
  }
  return bytes;
}

/** `memory` is the guest's from the address `base` on, and `at` an offset in it. */
export function load(type: Type, memory: Buffer, at: number, base: number): Value {
  const { kind, members } = type;
  if (kind === "u64") return memory.readBigUInt64LE(at);
  if (kind in SCALAR_BYTES) {
    const number = memory.readUIntLE(at, sizeOf(type));
    if (kind === "flags") return members.filter((_, i) => (number >> i) & 1).map(({ name }) => name);
    return kind === "bool" ? number !== 0 : number;
  }
  if (isList(type)) {
    const [start, length] = [memory.readUInt32LE(at) - base, memory.readUInt32LE(at + 4)];
    const item = members[0]?.type;
    if (!item) return memory.toString("utf8", start, start + length);
    if (item.kind === "u8") return Buffer.from(memory.subarray(start, start + length));
    return Array.from({ length }, (_, i) => load(item, memory, start + i * sizeOf(item), base));
  }
  if (isRecord(type)) {
    const offsets = offsetsOf(type);
    const fields = typesOf(members).map((field, i) => load(field, memory, at + (offsets[i] ?? 0), base));
    return kind === "tuple" ? fields : Object.fromEntries(members.map(({ name }, i) => [name, fields[i] ?? null]));
  }
  const { name, type: payloadType } = casesOf(type)[memory.readUInt8(at)] as Member;
  const payload = payloadType ? load(payloadType, memory, at + alignmentOf(type), base) : null;
  if (kind === "option") return payload;
  return payloadType ? { [name]: payload } : name;
}
