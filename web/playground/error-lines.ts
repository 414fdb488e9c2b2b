// The line of a module's text that a failure belongs to. The compiler gives an offset in the binary form, and the
// parser no map back; so this finds the how-manyth instruction or entry is at that offset, and counts in the text.

import type { GyreError } from "../../host/error.js";
import { paddedNumber } from "../../host/explain/listing.js";
import type { BodyRecord } from "../../host/explain/record.js";
import { lastAtMost } from "../viewer/collections.js";
import { type Form, fieldsOf, instructionLines } from "./text-outline.js";

const PREAMBLE_BYTES = 8;
const START_SECTION = 8;
/** By section id: the fields that give it an entry. */
const SECTION_FIELDS = [
  "",
  "type",
  "import",
  "func",
  "table",
  "memory",
  "global",
  "export",
  "start",
  "elem",
  "func",
  "data",
  "",
  "tag",
];

/** Gives the failure of a binary module, if any. */
export type Check = (binary: Uint8Array) => Promise<GyreError | undefined>;

export function lineOfSyntaxError({ message }: GyreError): number | undefined {
  const line = /^malformed text: .*\(at line (\d+), column \d+\)$/.exec(message)?.[1];
  return line === undefined ? undefined : Number(line);
}

/** `bodyIndex` leaves the imports out. */
export function lineInBody(text: string, bodyIndex: number, body: BodyRecord, offset: number): number | undefined {
  const func = entriesOf(fieldsOf(text), "func")[bodyIndex];
  const origin = offset - body.fileOffset;
  if (!func || origin < (body.starts[0] ?? Infinity)) return func?.line;
  return instructionLines(func)[lastAtMost(body.starts, origin)] ?? func.line;
}

/**
 * A section whose count is lowered to k fails where its kth entry ends, unless the failure lies in those k. So the
 * compiler's own decoder tells where entries end.
 */
export async function lineInSection(
  text: string,
  binary: Uint8Array,
  { offset, message }: GyreError,
  check: Check,
): Promise<number | undefined> {
  const section = offset === undefined ? undefined : sectionAt(binary, offset);
  if (!section || offset === undefined) return undefined;
  const entries = entriesOf(fieldsOf(text), SECTION_FIELDS[section.id] ?? "");
  const count = readNumber(binary, section.start);
  let [low, high] = [0, section.id === START_SECTION ? 1 : count.value];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    const shortened = binary.slice();
    shortened.set(paddedNumber(middle, count.end - section.start), section.start);
    const failure = await check(shortened);
    if (failure?.message === message || (failure?.offset ?? 0) > offset) high = middle;
    else low = middle;
  }
  return entries[low]?.line;
}

/** An import, an export or a segment may be written inside another field. */
function entriesOf(fields: Form[], word: string): Form[] {
  return fields.flatMap((field) => {
    const inner = (wanted: string): Form[] => field.items?.filter((item) => item.items && item.word === wanted) ?? [];
    if (field.word === word || (word === "type" && field.word === "rec")) {
      return inner("import").length > 0 ? [] : [field];
    }
    return /^(import|export|data|elem)$/.test(word) ? inner(word) : [];
  });
}

function sectionAt(binary: Uint8Array, offset: number): { id: number; start: number } | undefined {
  for (let at = PREAMBLE_BYTES; at < binary.length; ) {
    const { value: size, end: start } = readNumber(binary, at + 1);
    if (offset < start + size) return { id: binary[at] as number, start };
    at = start + size;
  }
  return undefined;
}

function readNumber(bytes: Uint8Array, start: number): { value: number; end: number } {
  for (let end = start, value = 0; ; ) {
    const byte = bytes[end] ?? 0;
    value += (byte & 0x7f) * 128 ** (end++ - start);
    if (byte < 0x80) return { value, end };
  }
}
