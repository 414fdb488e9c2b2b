// What the operators and the built-in functions do. Compiled code comes here for those that it has no tree for.

import { format } from "node:util";
import { Field, type Heap, HOLE, isInt, Reference, Tag, type Value } from "./heap.js";
import { GuestError, type GuestFunction } from "./program.js";

export interface World {
  heap: Heap;
  functions: GuestFunction[];
  print(line: string): void;
}

type Numeric = (...operands: number[]) => number | boolean;

/** These take their operands as numbers. */
export const NUMERIC: Record<string, Numeric> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "**": (a, b) => a ** b,
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a << b,
  ">>": (a, b) => a >> b,
  ">>>": (a, b) => a >>> b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  negate: (a) => -a,
  number: (a) => a,
};
for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(Math))) {
  if (typeof value === "function") NUMERIC[`Math.${name}`] = value;
}

export const GENERAL: Record<string, (world: World, ...operands: Value[]) => Value> = {
  "!": (_, a) => !a,
  "===": (_, a, b) => (a instanceof Reference && b instanceof Reference ? a.address === b.address : a === b),
  "=="(world, a, b) {
    const needsNoConversion = typeof a === typeof b || a === undefined || b === undefined;
    return needsNoConversion ? GENERAL["==="](world, a, b) : toNumber(a) === toNumber(b);
  },
  literal({ heap }, ...elements) {
    const array = heap.createArray(elements.length);
    for (const [index, element] of elements.entries()) heap.set(heap.elementAddress(array, index), element);
    return array;
  },
  Array: (world, ...args) =>
    args.length === 1 && typeof args[0] === "number"
      ? world.heap.createArray(toIndex(args[0]))
      : GENERAL.literal(world, ...args),
  length: ({ heap }, array) => heap.lengthOf(toArray(array)),
  element({ heap }, array, index) {
    const isInside = heap.lengthOf(toArray(array)) > toNumber(index) && isIndex(index);
    const element = isInside ? heap.get(heap.elementAddress(toArray(array), index)) : HOLE;
    return element === HOLE ? undefined : element;
  },
  setElement({ heap }, array, index, value) {
    if (heap.lengthOf(toArray(array)) <= toIndex(index)) heap.resize(toArray(array), toIndex(index) + 1);
    heap.set(heap.elementAddress(toArray(array), toIndex(index)), value);
    return undefined;
  },
  setLength: ({ heap }, array, length) => void heap.resize(toArray(array), toIndex(length)),
  pop(world, array) {
    const last = world.heap.lengthOf(toArray(array)) - 1;
    const element = GENERAL.element(world, array, last);
    world.heap.resize(toArray(array), Math.max(last, 0));
    return element;
  },
  fill({ heap }, array, value, start = 0, end = Infinity) {
    const length = heap.lengthOf(toArray(array));
    const [from, to] = [start, end].map((bound) => Math.trunc(toNumber(bound)) || 0);
    const clamp = (index: number): number => (index < 0 ? Math.max(length + index, 0) : Math.min(index, length));
    heap.fill(toArray(array), value, clamp(from), clamp(to));
    return array;
  },
  log: (world, ...values) => void world.print(show(world, values)),
};

export function operate(world: World, name: string, operands: Value[]): Value {
  const numeric = NUMERIC[name];
  return numeric ? numeric(...operands.map(toNumber)) : GENERAL[name](world, ...operands);
}

/** As `console.log` has them. */
export function show({ heap, functions }: World, values: Value[]): string {
  const copies = new Map<number, unknown[]>();
  const copy = (value: Value): unknown => {
    if (!(value instanceof Reference)) return value;
    if (value.tag === Tag.closure) {
      const { name } = functions[heap.getInt(value.address + Field.functionId)];
      return Object.defineProperty(() => {}, "name", { value: name });
    }
    if (copies.has(value.address)) return copies.get(value.address);
    const array = new Array<unknown>(heap.lengthOf(value));
    copies.set(value.address, array);
    for (let index = 0; index < array.length; index++) {
      const element = heap.get(heap.elementAddress(value, index));
      if (element !== HOLE) array[index] = copy(element);
    }
    return array;
  };
  return format(...values.map(copy));
}

function toNumber(value: Value): number {
  if (value instanceof Reference) throw new GuestError("this would make a string of an array or a function");
  return Number(value);
}

function isIndex(value: Value): value is number {
  return typeof value === "number" && isInt(value + 0) && value >= 0;
}

function toIndex(value: Value): number {
  if (!isIndex(value)) throw new GuestError("an array's index or length must be a whole number from 0 on");
  return value + 0;
}

function toArray(value: Value): Reference {
  if (value instanceof Reference && value.tag === Tag.array) return value;
  throw new GuestError("this is not an array");
}
