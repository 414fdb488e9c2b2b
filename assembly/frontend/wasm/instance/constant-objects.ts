// The objects of a closed world's constant expressions that get their addresses now. Those are the ones that can never
// die: what an immutable global holds, and what their own immutable fields hold. Method tables are among them.

import { StaticObjects } from "../../../ir/graph/graph";
import { Type } from "../../../ir/graph/type";
import { ConstructionKind } from "../../../model/abi/construction";
import { ELEMENTS_OFFSET, LENGTH_OFFSET, OLD_START } from "../../../model/abi/heap";
import { MUTABLE } from "../../../model/abi/type-bits";
import { Construction, DefinedType, Initializer, InitializerKind, Module } from "../module/module";
import { closedHeader, Shapes, storedBytes, storedType } from "./shapes";

/** A larger one is made when the program starts, like any other. */
const MOST_OBJECT_BYTES: u64 = 64 << 10;
const MOST_STATIC_BYTES: u64 = 256 << 20;

export class ConstantObjects extends StaticObjects {
  /** By construction: its reference, or 0. */
  readonly addresses: StaticArray<u32>;
  end: u32 = OLD_START;
  private readonly byAddress: Map<u32, Construction> = new Map<u32, Construction>();

  /** `ownsHeap`: the heap is the program's own. Otherwise there are none. */
  constructor(
    private readonly module: Module,
    private readonly shapes: Shapes,
    ownsHeap: bool,
  ) {
    super();
    const constructions = module.constructions;
    this.addresses = new StaticArray<u32>(constructions.length);
    const isImmortal = ownsHeap ? findImmortal(module) : new StaticArray<bool>(0);
    for (let i = 0; i < isImmortal.length; i++) {
      const bytes = isImmortal[i] ? this.bytesOf(constructions[i]) : u64.MAX_VALUE;
      if (bytes > MOST_OBJECT_BYTES || ((this.end - OLD_START) as u64) > MOST_STATIC_BYTES) continue;
      this.addresses[i] = this.end;
      this.byAddress.set(this.end, constructions[i]);
      this.end += bytes as u32;
    }
  }

  /** Null unless the reference is to one of these. */
  typeAt(object: u32): DefinedType | null {
    return this.byAddress.has(object) ? this.module.types[this.byAddress.get(object).typeIndex] : null;
  }

  /** What an immutable field or element holds, if it has the type and size. Else null. */
  operandAt(object: u32, offset: u32, type: Type, bytes: i32): Initializer | null {
    if (!this.byAddress.has(object)) return null;
    const construction = this.byAddress.get(object);
    const operands = construction.operands;
    const shape = this.shapes.of(this.module.types[construction.typeIndex]);
    const isWord = type === Type.I32 && bytes === 4;
    if (offset === 0) return isWord ? new Initializer(InitializerKind.Constant, closedHeader(shape.type)) : null;
    if (shape.isArray && offset === LENGTH_OFFSET) return isWord ? operands[0] : null;
    const index = shape.isArray ? 0 : shape.offsets.indexOf(offset);
    if (index < 0) return null;
    const field = shape.type.fields[index];
    if (field & MUTABLE || storedType(field) !== type || storedBytes(field) !== (bytes as u32)) return null;
    const position = shape.isArray ? 1 + (((offset - ELEMENTS_OFFSET) / shape.bytes) as i32) : index;
    return construction.kind !== ConstructionKind.FilledArray && position < operands.length ? operands[position] : null;
  }

  /** Whether a number or a reference is known now. */
  isKnown(initializer: Initializer): bool {
    const kind = initializer.kind;
    return (
      kind === InitializerKind.Constant || (kind === InitializerKind.Constructed && this.bitsOf(initializer) !== 0)
    );
  }

  bitsOf(initializer: Initializer): i64 {
    const isObject = initializer.kind === InitializerKind.Constructed;
    return isObject ? (this.addresses[initializer.value as i32] as i64) : (initializer.value as i64);
  }

  hasConstant(object: u32, offset: u32, type: Type, bytes: i32): bool {
    const operand = type !== Type.V128 ? this.operandAt(object, offset, type, bytes) : null;
    return operand !== null && this.isKnown(operand);
  }

  constantAt(object: u32, offset: u32, type: Type, bytes: i32): i64 {
    return this.bitsOf(this.operandAt(object, offset, type, bytes)!);
  }

  private bytesOf(construction: Construction): u64 {
    if (construction.kind > ConstructionKind.FilledArray) return u64.MAX_VALUE;
    const shape = this.shapes.of(this.module.types[construction.typeIndex]);
    if (!shape.isArray) return shape.bytes;
    const length = construction.operands[0];
    return length.kind === InitializerKind.Constant ? shape.arrayBytes(length.value as u32) : u64.MAX_VALUE;
  }
}

/** By construction. */
function findImmortal(module: Module): StaticArray<bool> {
  const constructions = module.constructions;
  const isImmortal = new StaticArray<bool>(constructions.length);
  for (let i = 0; i < module.globals.length; i++) {
    const initializer = module.globals[i].initializer;
    if (!module.globals[i].isMutable && initializer !== null && initializer.kind === InitializerKind.Constructed) {
      isImmortal[initializer.value as i32] = true;
    }
  }
  for (let i = constructions.length - 1; i >= 0; i--) {
    const construction = constructions[i];
    if (!isImmortal[i] || construction.kind > ConstructionKind.FilledArray) continue;
    const fields = module.types[construction.typeIndex].fields;
    for (let j = 0; j < construction.operands.length; j++) {
      const operand = construction.operands[j];
      const isFixed = (fields[min(j, fields.length - 1)] & MUTABLE) === 0;
      if (isFixed && operand.kind === InitializerKind.Constructed) isImmortal[operand.value as i32] = true;
    }
  }
  return isImmortal;
}
