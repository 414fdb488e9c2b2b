// The constants that a script passes to a function, and the patterns that it holds the results to.

import type { ListReader } from "./list-reader.js";
import { canonicalNan, F32, F64, type FloatFormat, floatBits, integerBits, signBit } from "./literals.js";

/** The binary format's codes. A reference has that of the top of its hierarchy. */
export const TYPE_CODES = {
  i32: 0x7f,
  i64: 0x7e,
  f32: 0x7d,
  f64: 0x7c,
  v128: 0x7b,
  func: 0x70,
  extern: 0x6f,
  any: 0x6e,
  exn: 0x69,
} as const;

export type TypeName = keyof typeof TYPE_CODES;

export interface Value {
  type: TypeName;
  /** A null reference is 0, and the script's host reference N is N + 1. runtime/script/protocol.ts says what a guest's own is. */
  bits: bigint;
}

export type Pattern = (value: Value) => boolean;

interface Lane {
  width: number;
  float?: FloatFormat;
}

const LANES = new Map<string, Lane>([
  ["i8", { width: 8 }],
  ["i16", { width: 16 }],
  ["i32", { width: 32 }],
  ["i64", { width: 64 }],
  ["f32", { width: 32, float: F32 }],
  ["f64", { width: 64, float: F64 }],
]);

const HIERARCHIES: [top: TypeName, heapTypes: string[]][] = [
  ["func", ["func", "nofunc"]],
  ["extern", ["extern", "noextern"]],
  ["any", ["any", "eq", "i31", "struct", "array", "none"]],
  ["exn", ["exn", "noexn"]],
];

const VECTOR_BITS = 128;

/** A value of which the bits in `ignored` may be anything: that is how a pattern allows a set of NaNs. */
interface Constant extends Value {
  ignored: bigint;
}

export function readValue(reader: ListReader): Value {
  const { type, bits, ignored } = readConstant(reader);
  if (ignored !== 0n) throw reader.error("a pattern cannot be an argument");
  return { type, bits };
}

export function readPattern(reader: ListReader): Pattern {
  if (reader.keyword === "either") {
    const alternatives = reader.rest(() => reader.child(readPattern));
    return (value) => alternatives.some((matches) => matches(value));
  }
  if (reader.keyword.startsWith("ref.") && !reader.next) {
    if (reader.keyword === "ref.null") return ({ type, bits }) => isReference(type) && bits === 0n;
    const heapType = reader.keyword.slice("ref.".length);
    const top = hierarchyOf(heapType, reader);
    const isMet = (bits: bigint): boolean =>
      heapType === top || [kindOf(bits), kindOf(bits) && "eq"].includes(heapType);
    return ({ type, bits }) => type === top && bits !== 0n && isMet(bits);
  }
  if (reader.keyword === "ref.func") {
    const index = readLane(reader, { width: 32 }).bits;
    return ({ type, bits }) => type === "func" && bits !== 0n && functionIndexOf(bits) === index;
  }
  const expected = readConstant(reader);
  return ({ type, bits }) => type === expected.type && (bits & ~expected.ignored) === expected.bits;
}

/** A value as a script would write it, with a float's bits as well. */
export function formatValue({ type, bits }: Value): string {
  const hexadecimal = `0x${bits.toString(16)}`;
  if (isReference(type)) {
    if (bits === 0n) return `(ref.null ${type})`;
    if (type === "func" && functionIndexOf(bits) >= 0n) return `(ref.func ${functionIndexOf(bits)})`;
    if (type === "any") return kindOf(bits) ? `(ref.${kindOf(bits)})` : `(ref.host ${bits - 1n})`;
    return type === "extern" && !kindOf(bits) ? `(ref.extern ${bits - 1n})` : `(ref.${type})`;
  }
  const lane = LANES.get(type);
  if (!lane) return `(${type} ${hexadecimal})`;
  if (!lane.float) return `(${type}.const ${BigInt.asIntN(lane.width, bits)})`;
  const { buffer } = BigUint64Array.of(bits);
  const [number] = type === "f32" ? new Float32Array(buffer) : new Float64Array(buffer);
  return `(${type}.const ${Object.is(number, -0) ? "-0" : number} (;${hexadecimal};))`;
}

function readConstant(reader: ListReader): Constant {
  switch (reader.keyword) {
    case "i32.const":
    case "i64.const":
    case "f32.const":
    case "f64.const": {
      const type = reader.keyword.slice(0, -".const".length) as TypeName;
      return { type, ...readLanes(reader, LANES.get(type) as Lane, 1) };
    }
    case "v128.const": {
      const [laneName = "", count] = reader.atom().split("x");
      const lane = LANES.get(laneName);
      if (!lane || lane.width * Number(count) !== VECTOR_BITS) throw reader.error("unknown shape");
      return { type: "v128", ...readLanes(reader, lane, Number(count)) };
    }
    case "ref.null":
      return { type: hierarchyOf(reader.atom(), reader), bits: 0n, ignored: 0n };
    case "ref.extern":
    case "ref.host": {
      const { bits } = readLane(reader, { width: 32 });
      return { type: reader.keyword === "ref.host" ? "any" : "extern", bits: bits + 1n, ignored: 0n };
    }
    default:
      throw reader.error("unknown constant");
  }
}

function readLanes(reader: ListReader, lane: Lane, count: number): Omit<Constant, "type"> {
  const all = { bits: 0n, ignored: 0n };
  for (let index = 0; index < count; index++) {
    const { bits, ignored } = readLane(reader, lane);
    all.bits |= bits << BigInt(index * lane.width);
    all.ignored |= ignored << BigInt(index * lane.width);
  }
  return all;
}

function readLane(reader: ListReader, { width, float }: Lane): Omit<Constant, "type"> {
  const literal = reader.atom();
  if (float && (literal === "nan:canonical" || literal === "nan:arithmetic")) {
    const lowerPayload = literal === "nan:arithmetic" ? (1n << (float.fractionBits - 1n)) - 1n : 0n;
    return { bits: canonicalNan(float), ignored: signBit(float) | lowerPayload };
  }
  const bits = float ? floatBits(literal, float) : integerBits(literal, width);
  if (bits === undefined) throw reader.error(`bad number ${literal}`);
  return { bits, ignored: 0n };
}

/** In the module of the instance that gave the reference. -1 if that has none for it. */
function functionIndexOf(bits: bigint): bigint {
  return (bits >> 64n) - 1n;
}

/** Of a reference that a guest has made. */
function kindOf(bits: bigint): string | undefined {
  if (bits >> 32n === 0n) return undefined;
  return bits & 1n ? "i31" : bits & 4n ? "array" : "struct";
}

function isReference(type: TypeName): boolean {
  return HIERARCHIES.some(([top]) => top === type);
}

function hierarchyOf(heapType: string, reader: ListReader): TypeName {
  const [top] = HIERARCHIES.find(([, heapTypes]) => heapTypes.includes(heapType)) ?? [];
  if (!top) throw reader.error(`unknown heap type ${heapType}`);
  return top;
}
