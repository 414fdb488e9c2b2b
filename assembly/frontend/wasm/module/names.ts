// Names in the binary format, and the function names of the `name` section.

import { ByteReader } from "../../../support/byte-reader";
import { FailureKind, fail, hasFailed, takeFailure } from "../../../support/failure";
import { MAX_NAME_BYTES, readCount } from "./limits";
import { Module, Spans } from "./module";

const FUNCTION_NAMES_SUBSECTION: u32 = 1;

/** The name of an import or export. */
export function readName(reader: ByteReader): string {
  const size = readCount(reader, MAX_NAME_BYTES, "bytes in a name");
  const start = takeUtf8(reader, size);
  return hasFailed() ? "" : String.UTF8.decodeUnsafe(start, size);
}

/** Fills `module.names`. Names only serve diagnostics, so a damaged section leaves the functions nameless. */
export function nameFunctions(module: Module, section: ByteReader): void {
  const names = module.names;
  names.starts.length = module.functionCount;
  names.sizes.length = module.functionCount;
  while (!section.atEnd) {
    const id = section.byte();
    const size = section.unsigned32();
    const start = section.take(size);
    if (id === FUNCTION_NAMES_SUBSECTION && !hasFailed()) readNameMap(new ByteReader().open(start, size, 0), names);
  }
  if (takeFailure()) names.sizes.fill(0);
}

function readNameMap(reader: ByteReader, names: Spans): void {
  for (let left = reader.unsigned32(); left > 0 && !hasFailed(); left--) {
    const index = reader.unsigned32();
    const size = reader.unsigned32();
    const start = takeUtf8(reader, size);
    if (index >= (names.sizes.length as u32)) continue;
    names.starts[index] = start;
    names.sizes[index] = size;
  }
}

function takeUtf8(reader: ByteReader, size: usize): usize {
  const offset = reader.offset;
  const start = reader.take(size);
  if (!hasFailed()) checkUtf8(start, size, offset);
  return start;
}

export function checkUtf8(start: usize, size: usize, offset: i32): void {
  const end = start + size;
  for (let cursor = start; cursor < end; ) {
    const length = load<u8>(cursor) < 0x80 ? 1 : sequenceLength(cursor, end);
    if (length === 0) {
      fail(FailureKind.Malformed, "malformed UTF-8 encoding in a name", offset + ((cursor - start) as i32));
      return;
    }
    cursor += length;
  }
}

/** The length of the multi-byte sequence at `start`, or 0 unless it is the shortest form of a Unicode scalar value. */
function sequenceLength(start: usize, end: usize): i32 {
  const lead = load<u8>(start) as i32;
  const length = clz(~lead << 24);
  if (length < 2 || length > 4 || (length as usize) > end - start) return 0;
  let value = lead & (0x7f >> length);
  for (let i = 1; i < length; i++) {
    const next = load<u8>(start + i) as i32;
    if ((next & 0xc0) !== 0x80) return 0;
    value = (value << 6) | (next & 0x3f);
  }
  const shortestLength = value < 0x80 ? 1 : value < 0x800 ? 2 : value < 0x1_0000 ? 3 : 4;
  const isScalar = value < 0xd800 || (value > 0xdfff && value <= 0x10_ffff);
  return isScalar && length === shortestLength ? length : 0;
}
