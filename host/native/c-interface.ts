// The untyped layer of a library's C interface, as docs/libraries.md gives it: its functions, statuses and records.

import type { Address, Bridge } from "./bridge.js";
import type { MappedCode } from "./code-space.js";

const PREFIX = "guest_";

const FUNCTION_NAMES = [
  "store_create",
  "store_destroy",
  "store_limit_memory",
  "store_limit_stack",
  "store_message",
  "store_backtrace",
  "store_exit_code",
  "store_set_timeout",
  "instance_create",
  "instance_export",
  "import_count",
  "export_count",
  "import_describe",
  "export_describe",
  "extern_create",
  "extern_type",
  "extern_address",
  "function_call",
  "function_type",
  "memory_grow",
  "table_size",
  "table_get",
  "global_get",
  // Those of assembly/runtime/library/javascript/.
  "js_enter",
  "js_may_stop",
  "js_store_bytes",
  "js_merge",
  "js_mark_references",
  "js_throw",
  "js_describe_exception",
  "js_take_exception",
  "js_collect",
  "js_table_grow",
  "js_table_set",
  "js_global_set",
  "js_release_object",
  "js_object_has_type",
  "js_describe_function",
  "js_function_extern",
  "js_function_has_type",
  "js_signature_count",
  "js_signature_describe",
  "js_define_types",
  "js_exact_extern",
  "js_exact_import",
  "js_exact_signature",
  "js_narrow_extern",
  "js_set_tag",
] as const;

/** `store_set_timeout` is missing unless the code is interruptible. */
export type CInterface = Record<(typeof FUNCTION_NAMES)[number], Address>;

export function findInterface({ space, exports }: MappedCode): CInterface {
  const wanted = new Set<string>(FUNCTION_NAMES.map((name) => PREFIX + name));
  const found = exports.filter(({ name }) => wanted.has(name));
  return Object.fromEntries(
    found.map(({ name, offset }) => [name.slice(PREFIX.length), space.start + offset]),
  ) as CInterface;
}

/** By `gyre_status`. */
export const STATUSES = [
  "ok",
  "unreachable",
  "memory-out-of-bounds",
  "table-out-of-bounds",
  "undefined-element",
  "uninitialized-element",
  "signature-mismatch",
  "division-by-zero",
  "integer-overflow",
  "invalid-conversion",
  "stack-overflow",
  "null-reference",
  "null-function-reference",
  "unknown-import",
  "uncaught-exception",
  "interrupted",
  "host-error",
  "exited",
  "out-of-resources",
  "missing-import",
  "incompatible-import",
  "bad-argument",
  "unsupported",
  "array-out-of-bounds",
  "cast-failure",
  "abi-violation",
  "unaligned-atomic",
  "unshared-wait",
] as const;

export const KINDS = ["function", "table", "memory", "global", "tag"] as const;
export type Kind = (typeof KINDS)[number];

/** The binary format's codes. */
export const ValueType = {
  i32: 0x7f,
  i64: 0x7e,
  f32: 0x7d,
  f64: 0x7c,
  v128: 0x7b,
  funcref: 0x70,
  externref: 0x6f,
  anyref: 0x6e,
  exnref: 0x69,
} as const;

export const CELL_BYTES = 16;
export const TYPE_BYTES = 72;
export const DESCRIPTION_BYTES = 104;
export const FRAME_BYTES = 40;
export const MOST_FRAMES = 32;
export const IMPORT_BYTES = 32;
/** Offsets in a `gyre_import`. */
export const ImportField = { untyped: 8, user: 16, item: 24 } as const;

export interface Signature {
  parameters: Uint8Array;
  results: Uint8Array;
  /** Some reference has a narrower type than its code says. */
  isNarrow: boolean;
}

export interface ExternalType extends Signature {
  kind: Kind;
  valueType: number;
  isMutable: boolean;
  is64Bit: boolean;
  isShared: boolean;
  hasBytePages: boolean;
  minimum: bigint;
  maximum: bigint | undefined;
}

export interface Description {
  module: string;
  name: string;
  type: ExternalType;
}

const NO_MAXIMUM = -1n;
// Two fields of 16 bits, as one word.
const IS_SHARED = 1;
const HAS_BYTE_PAGES = 1 << 16;
const UTF8 = new TextDecoder("utf-8", { ignoreBOM: true });

export function readType(bridge: Bridge, at: number): ExternalType {
  const maximum = bridge.i64[(at + 24) >> 3] as bigint;
  const memoryFlags = bridge.i32[(at + 68) >> 2] as number;
  return {
    kind: KINDS[bridge.i32[at >> 2] as number] as Kind,
    valueType: bridge.i32[(at + 4) >> 2] as number,
    isMutable: bridge.i32[(at + 8) >> 2] !== 0,
    is64Bit: bridge.i32[(at + 12) >> 2] !== 0,
    isShared: (memoryFlags & IS_SHARED) !== 0,
    hasBytePages: (memoryFlags & HAS_BYTE_PAGES) !== 0,
    minimum: BigInt.asUintN(64, bridge.i64[(at + 16) >> 3] as bigint),
    maximum: maximum === NO_MAXIMUM ? undefined : BigInt.asUintN(64, maximum),
    parameters: readBytes(bridge, at + 32),
    results: readBytes(bridge, at + 48),
    isNarrow: bridge.i32[(at + 64) >> 2] !== 0,
  };
}

/** The record is zeroed. */
export function writeType(bridge: Bridge, at: number, type: Partial<ExternalType> & { kind: Kind }): void {
  bridge.i32.set(
    [KINDS.indexOf(type.kind), type.valueType ?? 0, type.isMutable ? 1 : 0, type.is64Bit ? 1 : 0],
    at >> 2,
  );
  bridge.i64[(at + 16) >> 3] = type.minimum ?? 0n;
  bridge.i64[(at + 24) >> 3] = type.maximum ?? NO_MAXIMUM;
  bridge.i32[(at + 68) >> 2] = (type.isShared ? IS_SHARED : 0) | (type.hasBytePages ? HAS_BYTE_PAGES : 0);
  if (!type.parameters) return;
  bridge.setWord(at + 32, bridge.stackAddress + bridge.pushBytes(type.parameters));
  bridge.setWord(at + 40, type.parameters.length);
}

export function readDescription(bridge: Bridge, at: number): Description {
  const [module, name] = [UTF8.decode(readBytes(bridge, at)), UTF8.decode(readBytes(bridge, at + 16))];
  return { module, name, type: readType(bridge, at + 32) };
}

/** A `gyre_frame`, much as V8 shows one of wasm in a stack trace. */
export function describeFrame(bridge: Bridge, at: number): string {
  const [name, file] = [bridge.wordAt(at + 8), bridge.wordAt(at + 16)];
  const [line, column, offset] = [24, 28, 32].map((field) => (bridge.i32[(at + field) >> 2] as number) >>> 0);
  const inModule = `wasm-function[${bridge.wordAt(at)}]${offset ? `:0x${offset.toString(16)}` : ""}`;
  const place = line ? `${readCString(bridge, file)}:${line}:${column}` : inModule;
  return (name === 0 ? place : `${readCString(bridge, name)} (${place})`).replace(/\p{Cc}/gu, "?");
}

export function readCString(bridge: Bridge, address: Address): string {
  let length = 0;
  while (bridge.read(address + length, 1)[0] !== 0) length++;
  return UTF8.decode(bridge.read(address, length));
}

/** From an address and a length. */
function readBytes(bridge: Bridge, at: number): Uint8Array {
  return bridge.read(bridge.wordAt(at), bridge.wordAt(at + 8));
}
