// Brings the forms in which a module may be given down to one: chunks of the binary format.

import { CHUNK_BYTES } from "./core.js";
import { GyreError } from "./error.js";
import { explainFailedAllocation } from "./out-of-memory.js";

/** A module in the binary or the text format, whole or in chunks. A chunk need only last until the next is asked for. */
export type Source =
  string | Uint8Array | ArrayBuffer | Iterable<Uint8Array> | AsyncIterable<Uint8Array> | ReadableStream<Uint8Array>;

/** Module text starts with a parenthesis or a comment. */
const TEXT_START = new Set(new TextEncoder().encode("(;"));
/** The bytes of white space and of a byte-order mark. */
const TEXT_PADDING = new Set(new TextEncoder().encode(" \t\r\n\ufeff"));
const LAYER_OFFSET = 6;
const ZSTD_SECOND_BYTE = 0xb5;
/** Text is held whole, and V8's strings end at 512 MiB. */
const MOST_TEXT_BYTES = 500 << 20;

export async function* binaryChunks(
  source: Source,
  parseText: (text: string) => Promise<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  let format: "text" | "binary" | undefined;
  let size = 0;
  const heldBack: Uint8Array[] = [];
  for await (const chunk of chunksOf(source)) {
    if (!(chunk instanceof Uint8Array)) throw badSource();
    format ??= typeof source === "string" ? "text" : formatOf(chunk);
    size += chunk.length;
    if (format === "binary") {
      yield* limitSize([...heldBack.splice(0), chunk]);
    } else {
      checkTextSize(size);
      heldBack.push(concatenate([chunk]));
    }
  }
  const whole = concatenate(heldBack.splice(0));
  const isText = format === "text" && !onlyStartsLikeText(whole);
  yield* limitSize([isText ? await parseText(decodeText(whole)) : whole]);
}

export function concatenate(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = allocate(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

export function decodeText(bytes: Uint8Array): string {
  checkTextSize(bytes.length);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new GyreError({ kind: "malformed", message: "the text is not valid UTF-8; save it in that encoding" });
  }
}

/** Of a binary file. The header's last two bytes are its layer, which is 0 for a module. */
export function isComponent(bytes: Uint8Array): boolean {
  return bytes[0] === 0 && bytes[LAYER_OFFSET] === 1;
}

/** Whether a whole file has content that cannot be the text format's. */
export function isNoText(bytes: Uint8Array): boolean {
  return formatOf(bytes) === "binary" || onlyStartsLikeText(bytes);
}

/** UTF-16 with no byte-order mark and the low byte first does, and so does zstd's magic number. */
function onlyStartsLikeText(bytes: Uint8Array): boolean {
  return bytes[1] === 0 || bytes[1] === ZSTD_SECOND_BYTE;
}

function checkTextSize(size: number): void {
  if (size <= MOST_TEXT_BYTES) return;
  const message = "the text is larger than the limit of 500 MiB; give the module in its binary form";
  throw new GyreError({ kind: "limit", message });
}

function allocate(size: number): Uint8Array<ArrayBuffer> {
  try {
    return new Uint8Array(size);
  } catch (error) {
    throw explainFailedAllocation(error);
  }
}

function chunksOf(source: Source): Iterable<Uint8Array> | AsyncIterable<Uint8Array> {
  if (typeof source === "string") return [new TextEncoder().encode(source)];
  if (source instanceof Uint8Array) return [source];
  if (source instanceof ArrayBuffer) return [new Uint8Array(source)];
  if (isStream(source)) return readStream(source);
  if (Symbol.iterator in Object(source) || Symbol.asyncIterator in Object(source)) return source;
  throw badSource();
}

/** Node would load its streams for an `instanceof`. */
function isStream(source: Source): source is ReadableStream<Uint8Array> {
  return typeof Object(source).getReader === "function";
}

/** Not every browser can iterate over a stream. */
async function* readStream(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.releaseLock();
  }
}

function badSource(): GyreError {
  return new GyreError({
    kind: "usage",
    message: "give the module as text, as bytes, or as a stream or iterable of Uint8Array",
  });
}

/** Whatever is not text goes to the compiler, which can say best what it is. */
function formatOf(chunk: Uint8Array): "text" | "binary" | undefined {
  const first = chunk.find((byte) => !TEXT_PADDING.has(byte));
  if (first === undefined) return undefined;
  return TEXT_START.has(first) ? "text" : "binary";
}

function* limitSize(chunks: Uint8Array[]): Generator<Uint8Array> {
  for (const chunk of chunks) {
    for (let start = 0; start < chunk.length; start += CHUNK_BYTES) yield chunk.subarray(start, start + CHUNK_BYTES);
  }
}
