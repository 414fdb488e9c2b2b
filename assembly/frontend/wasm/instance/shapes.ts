// Where the fields of a module's structs and arrays lie. A field's place depends only on the fields before it, so a
// subtype agrees with its supertype, and so do equal types of modules that were compiled apart.

import { Access, accessBytes, Type } from "../../../ir/graph/type";
import {
  ELEMENTS_OFFSET,
  FIRST_TYPE_HEADER,
  LAYOUT_BYTES,
  LayoutKind,
  LENGTH_OFFSET,
  OBJECT_ALIGNMENT,
  SLOT_BYTES,
  SLOTS_PER_MASK,
} from "../../../model/abi/heap";
import { HeapType } from "../../../model/abi/type-bits";
import { isExternal, storageOf, unpacked } from "../module/gc-types";
import { DefinedType, Module, NO_INDEX, ValueType } from "../module/module";
import { machineType } from "../scan/opcodes";

/** An object's header leaves a gap of this size. A smaller field takes half of a larger gap, and leaves the other half. */
const LARGEST_GAP_LOGARITHM: i32 = 2;

export class Shape {
  kind: LayoutKind = LayoutKind.Struct;
  /** Of a struct, or of an array's element. */
  bytes: u32 = 0;
  /** By field. An array has that of its first element. */
  readonly offsets: StaticArray<u32>;
  /** By field: one more than the index of the topmost type that has it. Fields of different families never overlap. */
  readonly families: StaticArray<u32>;
  /** By the logarithm of their size: the offsets of the gaps so far, or 0. */
  private readonly gaps: u32[] = [0, 0, LENGTH_OFFSET];

  constructor(
    readonly type: DefinedType,
    supertype: Shape | null,
  ) {
    const fields = type.fields;
    this.offsets = new StaticArray<u32>(fields.length);
    this.families = new StaticArray<u32>(fields.length);
    for (let i = 0; i < fields.length; i++) {
      this.families[i] =
        supertype !== null && i < supertype.families.length ? supertype.families[i] : type.canonicalIndex + 1;
    }
    if (type.kind === HeapType.Array) {
      this.kind = storedType(fields[0]) === Type.Reference ? LayoutKind.ReferenceArray : LayoutKind.NumberArray;
      this.bytes = storedBytes(fields[0]);
      this.offsets[0] = ELEMENTS_OFFSET;
    } else {
      this.bytes = OBJECT_ALIGNMENT;
      for (let i = 0; i < fields.length; i++) this.offsets[i] = this.place(ctz(storedBytes(fields[i])));
      if (this.bytes > SLOTS_PER_MASK * SLOT_BYTES) this.kind = LayoutKind.LongStruct;
    }
  }

  get isArray(): bool {
    return this.type.kind === HeapType.Array;
  }

  /** Of an array with so many elements. */
  arrayBytes(length: u32): u64 {
    return (
      ((ELEMENTS_OFFSET as u64) + (length as u64) * (this.bytes as u64) + OBJECT_ALIGNMENT - 1) &
      -(OBJECT_ALIGNMENT as u64)
    );
  }

  private place(logarithm: i32): u32 {
    if (logarithm > LARGEST_GAP_LOGARITHM) {
      this.bytes += 1 << logarithm;
      return this.bytes - (1 << logarithm);
    }
    let offset = this.gaps[logarithm];
    this.gaps[logarithm] = 0;
    if (offset !== 0) return offset;
    offset = this.place(logarithm + 1);
    this.gaps[logarithm] = offset + (1 << logarithm);
    return offset;
  }
}

export class Shapes {
  /** By canonical index, as far as they have been asked for. */
  private readonly known: Map<i32, Shape> = new Map<i32, Shape>();

  constructor(private readonly module: Module) {}

  /** It recurses on the type's supertypes, of which there are at most 63. */
  of(type: DefinedType): Shape {
    if (this.known.has(type.canonicalIndex)) return this.known.get(type.canonicalIndex);
    const shape = new Shape(type, type.supertype !== NO_INDEX ? this.of(this.module.types[type.supertype]) : null);
    this.known.set(type.canonicalIndex, shape);
    return shape;
  }
}

/** In a closed world. The types below this one have the headers that follow. */
export function closedHeader(type: DefinedType): u32 {
  return FIRST_TYPE_HEADER + (type.signatureId - 1) * LAYOUT_BYTES;
}

/** The type of what lies in a field, as the graph sees it. */
export function storedType(field: ValueType): Type {
  return isExternal(field) ? Type.Reference : machineType(unpacked(field));
}

export function accessOfField(field: ValueType, isSigned: bool = false): Access {
  const storage = storageOf(field);
  if (storage === ValueType.I8) return isSigned ? Access.Signed8 : Access.Unsigned8;
  if (storage === ValueType.I16) return isSigned ? Access.Signed16 : Access.Unsigned16;
  return Access.Whole;
}

export function storedBytes(field: ValueType): u32 {
  return accessBytes(accessOfField(field), storedType(field));
}
