// Constant expressions, and the allocations that they share with other code.

import { edgyInteger } from "../numbers.js";
import type { World } from "./scope.js";
import * as types from "./types.js";
import { ANY, EXN, EXTERN, type HeapType, I31, type NumberType, type ValueType } from "./types.js";

/** So many elements of any type are more than 128 KiB, or for bytes just that. */
const LARGE_LENGTHS: Record<string, number> = { i8: 0x2_0000, i16: 0x1_0000, i64: 0x4000, f64: 0x4000, v128: 0x2000 };

export function numberConstant({ choices }: World, type: NumberType): string {
  if (type === "v128") return `(v128.const i64x2 ${choices.below(2 ** 32)} ${-choices.below(2 ** 32)})`;
  if (type[0] === "f") return `(${type}.const ${choices.below(2000) / 8 - 100})`;
  const width = type === "i32" ? 32 : 64;
  return `(${type}.const ${choices.oneIn(2) ? choices.below(9) : BigInt.asIntN(width, edgyInteger(choices, width))})`;
}

function drawLength({ choices, hasLargeArrays, trapRarity }: World, array: HeapType, mayBeLarge: boolean): number {
  if (choices.oneIn(trapRarity)) return 0;
  if (!(hasLargeArrays && mayBeLarge && choices.oneIn(3))) return 1 + choices.below(choices.oneIn(6) ? 80 : 8);
  return (LARGE_LENGTHS[types.textOf(types.elementOf(array).type)] ?? 0x8000) + choices.below(2000) - 8;
}

/** A new struct or array of just that type. `operand` writes its contents. */
export function allocation(
  world: World,
  heap: HeapType,
  operand: (type: ValueType) => string,
  mayBeLarge: boolean,
): string {
  const { choices } = world;
  const isDefault = heap.fields.every(types.hasDefault) && choices.oneIn(heap.fields.length > 8 ? 2 : 6);
  const contents = (): string => heap.fields.map(({ type }) => operand(types.unpacked(type))).join(" ");
  if (heap.kind !== "array") {
    return isDefault ? `(struct.new_default ${heap.name})` : `(struct.new ${heap.name} ${contents()})`;
  }
  const length = `(i32.const ${drawLength(world, heap, mayBeLarge)})`;
  if (isDefault) return `(array.new_default ${heap.name} ${length})`;
  if (choices.oneIn(2)) return `(array.new ${heap.name} ${contents()} ${length})`;
  const count = 1 + choices.below(3);
  return `(array.new_fixed ${heap.name} ${count} ${choices.list(count, contents).join(" ")})`;
}

/** The type of a new object that is to be a `heap`. With no `depth` left, it is one whose contents come to an end. */
export function concreteType({ choices, hierarchy }: World, heap: HeapType, depth: number): HeapType {
  const canBeSmall = types.isBelow(I31, heap);
  if (heap === I31 || (canBeSmall && (depth <= 0 || choices.oneIn(5)))) return I31;
  if (heap.kind !== "abstract" && (depth <= 0 || choices.oneIn(2))) return heap;
  return choices.pick(
    hierarchy.defined
      .filter((other) => other.kind !== "methods" && types.isBelow(other, heap))
      .concat(heap.kind === "methods" ? [heap] : []),
  );
}

export function functionReference({ choices, methods }: World, heap: HeapType): string {
  return `(ref.func ${choices.pick(methods.filter(({ type }) => types.isBelow(type, heap))).name})`;
}

export function constant(world: World, type: ValueType, depth: number): string {
  const { choices } = world;
  if (!types.isReference(type)) {
    const number = numberConstant(world, type);
    return type[0] === "i" && choices.oneIn(8) ? `(${type}.mul ${number} ${numberConstant(world, type)})` : number;
  }
  const { heap } = type;
  if (type.isNullable && (depth <= 0 || heap === EXN || choices.oneIn(6))) return `(ref.null ${heap.name})`;
  const globals = world.globals.filter((global) => !global.isMutable && types.fits(global.type, type));
  if (globals.length > 0 && (heap.kind === "methods" || depth <= 0 || choices.oneIn(3))) {
    return `(global.get ${choices.pick(globals).name})`;
  }
  if (heap === EXTERN) return `(extern.convert_any ${constant(world, types.nonNull(ANY), depth)})`;
  if (types.topOf(heap) !== ANY) return functionReference(world, heap);
  const made = concreteType(world, heap, depth);
  if (made === I31) return `(ref.i31 ${numberConstant(world, "i32")})`;
  return allocation(world, made, (operand) => constant(world, operand, depth - 1), choices.oneIn(4));
}
