// The element and data sections.

import { ByteReader } from "../../../support/byte-reader";
import { FailureKind, fail, hasFailed } from "../../../support/failure";
import { checkIndex, readFunctionReference } from "./indices";
import { InitializerReader } from "./initializers";
import { MAX_DATA_SEGMENTS, MAX_ELEMENT_SEGMENTS, MAX_MODULE_BYTES, MAX_TABLE_ENTRIES, readCount } from "./limits";
import { DataSegment, ElementSegment, Initializer, InitializerKind, Module, SegmentMode, ValueType } from "./module";
import { isSubtype, nonNull, readReferenceType, typeName } from "./types";

/** The low two bits of a segment's flags. */
const enum Placement {
  ActiveInFirst,
  Passive,
  ActiveByIndex,
  Declarative,
}

const PLACEMENT_MASK: u32 = 3;
/** The items are constant expressions rather than function indices. */
const HAS_EXPRESSIONS: u32 = 4;
const FUNCTION_ELEMENT_KIND: u32 = 0;

export function readElementSection(reader: ByteReader, module: Module): void {
  const initializers = new InitializerReader(module);
  for (let left = readCount(reader, MAX_ELEMENT_SEGMENTS, "element segments"); left > 0 && !hasFailed(); left--) {
    module.elementSegments.push(readElementSegment(reader, module, initializers));
  }
}

function readElementSegment(reader: ByteReader, module: Module, initializers: InitializerReader): ElementSegment {
  const offset = reader.offset;
  const flags = reader.unsigned32();
  if (flags > (PLACEMENT_MASK | HAS_EXPRESSIONS)) fail(FailureKind.Malformed, "malformed element segment kind", offset);
  const placement = (flags & PLACEMENT_MASK) as Placement;
  const hasExpressions = (flags & HAS_EXPRESSIONS) !== 0;

  const segment = new ElementSegment();
  segment.mode = modeOf(placement);
  if (segment.mode === SegmentMode.Active) {
    segment.table = readTarget(reader, placement, module.tables.length, "table");
    if (hasFailed()) return segment;
    segment.offset = initializers.read(reader, module.tables[segment.table].limits.addressType);
  }
  if (placement !== Placement.ActiveInFirst) {
    segment.elementType = hasExpressions ? readReferenceType(reader, module) : readElementKind(reader);
  } else if (!hasExpressions) {
    segment.elementType = nonNull(ValueType.FuncRef);
  }
  for (let left = readCount(reader, MAX_TABLE_ENTRIES, "entries in a segment"); left > 0 && !hasFailed(); left--) {
    if (hasExpressions) segment.items.push(initializers.read(reader, segment.elementType));
    else segment.items.push(new Initializer(InitializerKind.Function, readFunctionReference(reader, module)));
  }
  if (segment.mode === SegmentMode.Active && !hasFailed()) {
    checkElementType(module, segment.elementType, module.tables[segment.table].elementType, offset);
  }
  return segment;
}

function readElementKind(reader: ByteReader): ValueType {
  const offset = reader.offset;
  if (reader.byte() !== FUNCTION_ELEMENT_KIND) fail(FailureKind.Malformed, "malformed element kind", offset);
  return nonNull(ValueType.FuncRef);
}

function checkElementType(module: Module, ofSegment: ValueType, ofTable: ValueType, offset: i32): void {
  if (isSubtype(module, ofSegment, ofTable)) return;
  const message = `type mismatch: a segment of ${typeName(ofSegment)} initializes a table of ${typeName(ofTable)}`;
  fail(FailureKind.Invalid, message, offset);
}

export function readDataSection(reader: ByteReader, module: Module): void {
  const initializers = new InitializerReader(module);
  for (let left = readCount(reader, MAX_DATA_SEGMENTS, "data segments"); left > 0 && !hasFailed(); left--) {
    module.dataSegments.push(readDataSegment(reader, module, initializers));
  }
}

function readDataSegment(reader: ByteReader, module: Module, initializers: InitializerReader): DataSegment {
  const offset = reader.offset;
  const flags = reader.unsigned32();
  if (flags > (Placement.ActiveByIndex as u32)) fail(FailureKind.Malformed, "malformed data segment kind", offset);
  const placement = flags as Placement;

  const segment = new DataSegment();
  segment.mode = modeOf(placement);
  if (segment.mode === SegmentMode.Active) {
    segment.memory = readTarget(reader, placement, module.memories.length, "memory");
    if (hasFailed()) return segment;
    segment.offset = initializers.read(reader, module.memories[segment.memory].addressType);
  }
  segment.size = readCount(reader, MAX_MODULE_BYTES, "bytes of data");
  segment.start = reader.take(segment.size);
  return segment;
}

function modeOf(placement: Placement): SegmentMode {
  if (placement === Placement.Passive) return SegmentMode.Passive;
  return placement === Placement.Declarative ? SegmentMode.Declarative : SegmentMode.Active;
}

/** The index of the table or memory that an active segment fills. */
function readTarget(reader: ByteReader, placement: Placement, count: i32, what: string): i32 {
  const offset = reader.offset;
  return checkIndex(placement === Placement.ActiveByIndex ? reader.unsigned32() : 0, count, what, offset);
}
