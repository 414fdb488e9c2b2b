// Finds which additions to WebAssembly 1.0 a valid module uses, by its declarations and its instructions.

import { Module, SegmentMode, ValueType } from "../../frontend/wasm/module/module";
import { isDefaultable, isReference, readValueType } from "../../frontend/wasm/module/types";
import { firstOf, GC, Immediate, immediatesOf, PREFIX_STARTS } from "../../frontend/wasm/scan/immediates";
import { scanOpcode, skipImmediates } from "../../frontend/wasm/scan/instruction-scan";
import { Opcode, PREFIXED } from "../../frontend/wasm/scan/opcodes";
import { definedIndexOf, HeapType, topOf } from "../../model/abi/type-bits";
import { ByteReader } from "../../support/byte-reader";

const FIRST_SIGN_EXTENSION: i32 = 0xc0;
const LAST_SIGN_EXTENSION: i32 = 0xc4;
const FIRST_RELAXED: i32 = 0x100;

/** Adds their names, which are those of wasm-tools. */
export function addFeatures(module: Module, features: Set<string>): void {
  const own = new Set<string>();
  const reader = new ByteReader();
  const bodies = module.bodies;
  for (let i = 0; i < bodies.starts.length; i++) {
    scanLocals(reader.open(bodies.starts[i], bodies.sizes[i], 0), module, own);
    scanInstructions(reader, own);
  }
  if (module.hasConstantArithmetic) own.add("extended-const");
  if (module.hasGcConstants) own.add("gc");
  scanTypes(module, own);
  scanStorage(module, own);
  // Both encodings have tags and `throw`.
  if (module.tags.length > 0 && !own.has("legacy-exceptions")) own.add("exceptions");
  const names = own.values();
  for (let i = 0; i < names.length; i++) features.add(names[i]);
}

function scanLocals(reader: ByteReader, module: Module, features: Set<string>): void {
  for (let groups = reader.unsigned32(); groups > 0; groups--) {
    reader.skipNumber();
    noteType(readValueType(reader, module), features);
  }
}

function scanInstructions(reader: ByteReader, features: Set<string>): void {
  while (!reader.atEnd) {
    const opcode = scanOpcode(reader);
    const feature = featureOf(opcode);
    if (feature !== null) features.add(feature);
    // As signed numbers, the block types of one result or none are negative, and take one byte.
    if (firstOf(immediatesOf(opcode)) === Immediate.BlockType && (reader.peek() & 0xc0) !== 0x40)
      features.add("multi-value");
    if (opcode === Opcode.ReturnCallRef) features.add("function-references");
    skipImmediates(reader, opcode);
  }
}

function featureOf(opcode: i32): string | null {
  const vectors = PREFIX_STARTS[Opcode.SimdPrefix - Opcode.GcPrefix];
  if (opcode >= PREFIX_STARTS[Opcode.AtomicPrefix - Opcode.GcPrefix]) return "threads";
  if (opcode >= vectors) return opcode - vectors >= FIRST_RELAXED ? "relaxed-simd" : "simd";
  if (opcode >= GC) return "gc";
  if (opcode >= Opcode.Add128) return "wide-arithmetic";
  if (opcode >= Opcode.TableGrow) return "reference-types";
  if (opcode >= Opcode.MemoryInit) return "bulk-memory";
  if (opcode >= PREFIXED) return "saturating-float-to-int";
  if (opcode >= FIRST_SIGN_EXTENSION && opcode <= LAST_SIGN_EXTENSION) return "sign-extension";
  switch (opcode) {
    case Opcode.Try:
      return "legacy-exceptions";
    case Opcode.TryTable:
    case Opcode.ThrowRef:
      return "exceptions";
    case Opcode.ReturnCall:
    case Opcode.ReturnCallIndirect:
    case Opcode.ReturnCallRef:
      return "tail-call";
    case Opcode.CallRef:
    case Opcode.RefAsNonNull:
    case Opcode.BranchOnNull:
    case Opcode.BranchOnNonNull:
      return "function-references";
    case Opcode.TypedSelect:
    case Opcode.TableGet:
    case Opcode.TableSet:
    case Opcode.RefNull:
    case Opcode.RefIsNull:
    case Opcode.RefFunc:
      return "reference-types";
    case Opcode.RefEq:
      return "gc";
  }
  return null;
}

function scanTypes(module: Module, features: Set<string>): void {
  for (let i = 0; i < module.types.length; i++) {
    const type = module.types[i];
    if (type.kind !== HeapType.Func || !type.isFinal || type.groupSize > 1) features.add("gc");
    if (type.results.length > 1) features.add("multi-value");
    for (let j = 0; j < type.parameters.length; j++) noteType(type.parameters[j], features);
    for (let j = 0; j < type.results.length; j++) noteType(type.results[j], features);
  }
  for (let i = 0; i < module.globals.length; i++) noteType(module.globals[i].type, features);
}

function scanStorage(module: Module, features: Set<string>): void {
  if (module.memories.length > 1) features.add("multi-memory");
  if (module.hasWideMemory) features.add("memory64");
  if (module.hasSharedMemory) features.add("threads");
  if (module.hasBytePages) features.add("custom-page-sizes");
  if (module.tables.length > 1) features.add("reference-types");
  for (let i = 0; i < module.tables.length; i++) {
    const table = module.tables[i];
    if (table.elementType !== ValueType.FuncRef) noteType(table.elementType, features);
    if (table.limits.addressType === ValueType.I64) features.add("memory64");
  }
  for (let i = 0; i < module.elementSegments.length; i++) {
    const segment = module.elementSegments[i];
    if (segment.mode !== SegmentMode.Active) features.add("bulk-memory");
    // A plain list of functions has a type that cannot be null.
    if (topOf(segment.elementType) !== HeapType.Func) noteType(segment.elementType, features);
  }
  for (let i = 0; i < module.dataSegments.length; i++)
    if (module.dataSegments[i].mode === SegmentMode.Passive) features.add("bulk-memory");
}

function noteType(type: ValueType, features: Set<string>): void {
  if (type === ValueType.V128) features.add("simd");
  if (!isReference(type)) return;
  const top = topOf(type);
  if (top === HeapType.Any) features.add("gc");
  else if (top === HeapType.Exception) features.add("exceptions");
  else features.add(isDefaultable(type) && definedIndexOf(type) < 0 ? "reference-types" : "function-references");
}
