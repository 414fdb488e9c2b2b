// The memory that both tiers share: contexts, closures and arrays. Nothing in it is ever freed.
//
// A value takes 64 bits. A double is itself. The others hide among the NaNs, with a tag in the top 16 bits.
//
//   context   the parent's address, then a value for each slot
//   closure   its function's reference, its context, then the function's id and arity in 32 bits each
//   array     length and capacity in 32 bits each, then the address of its elements. The spare ones are holes.

import { GuestError } from "./program.js";

export const Tag = { int: 0xfff9, boolean: 0xfffa, undefined: 0xfffb, hole: 0xfffc, array: 0xfffd, closure: 0xfffe };
export const Field = { context: 8, functionId: 16, arity: 20, length: 0, capacity: 4, elements: 8 };
export const CLOSURE_BYTES = 24;
/** Costs only address space. */
export const HEAP_BYTES = 2 ** 32;

export class Reference {
  constructor(
    readonly tag: number,
    readonly address: number,
  ) {}
}

/** A missing element, or a variable whose declaration has not run. */
export const HOLE = new Reference(Tag.hole, 0);
export type Value = number | boolean | undefined | Reference;

const UPPER = 2 ** 32;

export function isInt(value: Value): value is number {
  return typeof value === "number" && Object.is(value | 0, value);
}

export class Heap {
  private readonly view: DataView;
  /** The first word is the address of the free room, and the second is for conversions. */
  private readonly scratch: number;

  constructor(
    memory: ArrayBuffer,
    readonly start: number,
  ) {
    this.view = new DataView(memory);
    this.scratch = start + 8;
    this.setAddress(start, start + 16);
  }

  allocate(bytes: number): number {
    const address = this.getAddress(this.start);
    if (address + bytes > this.start + HEAP_BYTES) throw new GuestError("out of memory: this engine frees nothing");
    this.setAddress(this.start, address + bytes);
    return address;
  }

  getInt(address: number): number {
    return this.view.getInt32(address - this.start, true);
  }

  setInt(address: number, value: number): void {
    this.view.setInt32(address - this.start, value, true);
  }

  /** Ignores a tag. */
  getAddress(address: number): number {
    return (this.getInt(address + 4) & 0xffff) * UPPER + (this.getInt(address) >>> 0);
  }

  setAddress(address: number, value: number, tag = 0): void {
    this.setInt(address, value);
    this.setInt(address + 4, (tag << 16) | (value / UPPER));
  }

  get(address: number): Value {
    const tag = this.getInt(address + 4) >>> 16;
    if (tag < Tag.int) return this.view.getFloat64(address - this.start, true);
    if (tag === Tag.int) return this.getInt(address);
    if (tag === Tag.boolean) return this.getInt(address) !== 0;
    if (tag === Tag.undefined) return undefined;
    return tag === Tag.hole ? HOLE : new Reference(tag, this.getAddress(address));
  }

  set(address: number, value: Value): void {
    if (isInt(value)) this.setAddress(address, value >>> 0, Tag.int);
    else if (typeof value === "number") this.view.setFloat64(address - this.start, value, true);
    else if (typeof value === "boolean") this.setAddress(address, Number(value), Tag.boolean);
    else this.setAddress(address, value?.address ?? 0, value?.tag ?? Tag.undefined);
  }

  box(value: Value): bigint {
    this.set(this.scratch, value);
    return this.view.getBigInt64(this.scratch - this.start, true);
  }

  unbox(bits: bigint): Value {
    this.view.setBigInt64(this.scratch - this.start, bits, true);
    return this.get(this.scratch);
  }

  createContext(parent: number, slotCount: number): number {
    const context = this.allocate(8 + 8 * slotCount);
    this.setAddress(context, parent);
    for (let slot = 1; slot <= slotCount; slot++) this.set(context + 8 * slot, HOLE);
    return context;
  }

  createClosure(reference: number, context: number, functionId: number, arity: number): Reference {
    const closure = this.allocate(CLOSURE_BYTES);
    this.setAddress(closure, reference);
    this.setAddress(closure + Field.context, context);
    this.setInt(closure + Field.functionId, functionId);
    this.setInt(closure + Field.arity, arity);
    return new Reference(Tag.closure, closure);
  }

  createArray(length: number): Reference {
    const array = new Reference(Tag.array, this.allocate(16));
    this.resize(array, length);
    return array;
  }

  lengthOf(array: Reference): number {
    return this.getInt(array.address + Field.length);
  }

  elementAddress(array: Reference, index: number): number {
    return this.getAddress(array.address + Field.elements) + 8 * index;
  }

  resize(array: Reference, length: number): void {
    const capacity = this.getInt(array.address + Field.capacity);
    let used = this.lengthOf(array);
    if (length > capacity) {
      const larger = Math.max(length, 2 * capacity);
      const [from, to] = [this.elementAddress(array, 0), this.allocate(8 * larger)];
      for (let offset = 0; offset < 8 * used; offset += 4) this.setInt(to + offset, this.getInt(from + offset));
      this.setAddress(array.address + Field.elements, to);
      this.setInt(array.address + Field.capacity, larger);
      this.fill(array, HOLE, used, larger);
      used = 0;
    }
    this.fill(array, HOLE, length, used);
    this.setInt(array.address + Field.length, length);
  }

  fill(array: Reference, value: Value, start: number, end: number): void {
    if (start >= end) return;
    const offset = this.elementAddress(array, start) - this.start;
    new BigInt64Array(this.view.buffer, offset, end - start).fill(this.box(value));
  }
}
