// Where each part of a module's state lies in its instance, as offsets from the instance's address. What the module
// defines lies there itself; the place of an import or of a shared memory starts with the address of the real one.

import {
  CELL_BYTES,
  FunctionRecord,
  INSTANCE_HEADER_BYTES,
  LIMIT_BYTES,
  LIMIT_COUNT,
  MemoryRecord,
  TableRecord,
} from "../../../model/abi/instance";
import { CodeModel, MemoryPlace, ReferenceForm } from "../../../model/code-model";
import { DefinedType, InitializerKind, Module, SegmentMode, ValueType } from "../module/module";
import { ConstantObjects } from "./constant-objects";
import { Shapes } from "./shapes";

/** Bounds a static instance, in which a symbol's index must reach any offset. */
const MOST_INLINE_ELEMENTS: u32 = 1 << 22;
const RESULT_BYTES: u32 = 8;
/** An odd place would pass for an import's. */
const FLAG_BYTES: u32 = 2;

export class InstanceLayout {
  readonly globals: u32;
  readonly memories: u32;
  readonly tables: u32;
  /** Where references are records: a `FunctionRecord` for each function. An import's is a copy of the exporter's. */
  readonly functions: u32;
  /** Likewise: the address of a `TypeRecord` for each type. */
  readonly signatures: u32;
  /** Likewise, if it has types of objects: 32 bits for the header of each type. */
  readonly headers: u32;
  /** A word for each tag. Only its address matters. */
  readonly tags: u32;
  /** Per table: where its elements lie if it can never grow and they are part of the instance, or else 0. */
  readonly inlineElements: u32[] = [];
  /** What each of the module's computations gives. */
  readonly computations: u32;
  /** Likewise for its constructions, and then for the constructed items of its passive segments. */
  readonly constructions: u32;
  /** For each element segment, and then for each data segment: whether it has been dropped. */
  readonly segmentFlags: u32;
  readonly size: u32;
  /** To the first memory, if that lies behind the instance and its limits. Else 0. */
  readonly memoryDistance: u32;
  readonly shapes: Shapes;
  readonly constantObjects: ConstantObjects;

  constructor(module: Module, model: CodeModel) {
    const shapes = new Shapes(module);
    this.shapes = shapes;
    this.constantObjects = new ConstantObjects(module, shapes, model.ownsHeap);
    const hasRecords = model.references === ReferenceForm.Record;
    this.globals = INSTANCE_HEADER_BYTES;
    this.memories = INSTANCE_HEADER_BYTES + module.globals.length * CELL_BYTES;
    this.tables = this.memories + module.memories.length * (offsetof<MemoryRecord>() as u32);
    this.functions = this.tables + module.tables.length * (offsetof<TableRecord>() as u32);
    this.signatures = this.functions + (hasRecords ? module.functionCount * (offsetof<FunctionRecord>() as u32) : 0);
    this.headers = this.signatures + (hasRecords ? module.types.length * 8 : 0);
    this.tags = this.headers + (hasRecords && module.hasObjects ? ((module.types.length + 1) & ~1) * 4 : 0);
    let size = this.tags + module.tags.length * 8;
    let room = MOST_INLINE_ELEMENTS;
    for (let i = 0; i < module.tables.length; i++) {
      const limits = module.tables[i].limits;
      const isFixed = i >= module.importedTableCount && limits.hasMaximum && limits.minimum === limits.maximum;
      const isInline = isFixed && limits.minimum <= (room as u64);
      this.inlineElements.push(isInline ? size : 0);
      if (!isInline) continue;
      size += (limits.minimum as u32) * 8;
      room -= limits.minimum as u32;
    }
    this.computations = size;
    this.constructions = size + module.computations.length * RESULT_BYTES;
    this.segmentFlags = this.constructions + countConstructions(module) * RESULT_BYTES;
    const segmentCount = module.elementSegments.length + (module.hasDataCount ? module.dataSegments.length : 0);
    this.size = this.segmentFlags + segmentCount * FLAG_BYTES;
    const limitsEnd = this.size + LIMIT_COUNT * LIMIT_BYTES;
    this.memoryDistance = isMemoryBehind(module, model) ? (limitsEnd + CELL_BYTES - 1) & -CELL_BYTES : 0;
  }

  global(index: i32): u32 {
    return this.globals + index * CELL_BYTES;
  }

  memory(index: i32): u32 {
    return this.memories + index * (offsetof<MemoryRecord>() as u32);
  }

  table(index: i32): u32 {
    return this.tables + index * (offsetof<TableRecord>() as u32);
  }

  function(index: i32): u32 {
    return this.functions + index * (offsetof<FunctionRecord>() as u32);
  }

  tag(index: i32): u32 {
    return this.tags + index * 8;
  }

  header(type: DefinedType): u32 {
    return this.headers + type.canonicalIndex * 4;
  }

  signature(typeIndex: i32): u32 {
    return this.signatures + typeIndex * 8;
  }

  computation(index: i32): u32 {
    return this.computations + index * RESULT_BYTES;
  }

  construction(index: i32): u32 {
    return this.constructions + index * RESULT_BYTES;
  }

  segmentFlag(index: i32): u32 {
    return this.segmentFlags + index * FLAG_BYTES;
  }
}

function countConstructions(module: Module): i32 {
  let count = module.constructions.length;
  for (let i = 0; count > 0 && i < module.elementSegments.length; i++) {
    const segment = module.elementSegments[i];
    for (let j = 0; segment.mode === SegmentMode.Passive && j < segment.items.length; j++) {
      count += i32(segment.items[j].kind === InitializerKind.Constructed);
    }
  }
  return count;
}

function isMemoryBehind(module: Module, model: CodeModel): bool {
  if (model.memory !== MemoryPlace.BehindInstance || module.memories.length === 0) return false;
  return !module.pointsToMemory(0) && module.memories[0].addressType === ValueType.I32;
}

/** The id that a closed world's function references carry for a type. */
export function closedSignatureId(module: Module, typeIndex: i32): u32 {
  return module.types[typeIndex].signatureId;
}
