// Trees that know which JavaScript type they give, and the conversions between those.

import { type Node, t, type ValueType } from "gyre/jit";
import { Tag } from "./heap.js";
import { Seen } from "./interpreter.js";
import type { Site } from "./program.js";

/** An `array` is its address, and `any` is a value as the heap holds it. */
export type Shape = "int" | "double" | "boolean" | "array" | "any";

export interface Typed {
  shape: Shape;
  node: Node;
}

/** Makes a guard, on behalf of the site that is to learn of its failure. */
export type Guard = (condition: Node) => Node;

/** Alias classes. A store to an element leaves the loads of lengths and addresses in force. */
export const Alias = { top: 1, header: 2, elements: 3, closures: 4 };

export const MACHINE_TYPES: Record<Shape, ValueType> = {
  int: "i32",
  double: "f64",
  boolean: "i32",
  array: "address",
  any: "i64",
};

export const typed = (shape: Shape, node: Node): Typed => ({ shape, node });
export const tagged = (tag: number): bigint => BigInt.asIntN(64, BigInt(tag) << 48n);
export const hasTag = (bits: Node, tag: number): Node => bits.shrU(48).eq(tag);
export const isDouble = (bits: Node): Node => bits.shrU(48).ltU(Tag.int);
export const isNumeric = ({ shape }: Typed): boolean => shape === "int" || shape === "double";

export function shapeOf({ seen }: Site): Shape {
  if (seen <= Seen.int) return "int";
  if (seen <= (Seen.int | Seen.double)) return "double";
  return seen === Seen.boolean ? "boolean" : seen === Seen.array ? "array" : "any";
}

export function box({ shape, node }: Typed): Node {
  if (shape === "any") return node;
  if (shape === "double") return node.bitsAs("i64");
  return (shape === "array" ? node : node.toUnsigned("i64")).or(tagged(Tag[shape]));
}

/** The same value in another shape, if it has it. The node is one that may be evaluated twice. */
export function narrow(value: Typed, shape: Shape, guard: Guard): Node {
  const { node } = value;
  if (value.shape === shape) return node;
  if (shape === "any") return box(value);
  if (value.shape === "int" && shape === "double") return node.to("f64");
  if (value.shape === "double" && shape === "int") {
    // Equal bits rule out -0 too.
    const whole = node.truncateTo("i32");
    return t.sequence([guard(whole.to("f64").bitsAs("i64").eq(node.bitsAs("i64")))], whole);
  }
  const bits = box(value);
  if (shape !== "double") {
    return t.sequence(
      [guard(hasTag(bits, Tag[shape]))],
      shape === "array" ? bits.xor(tagged(Tag.array)) : bits.to("i32"),
    );
  }
  const widened = t.sequence([guard(hasTag(bits, Tag.int))], bits.to("i32").to("f64"));
  return t.conditional(isDouble(bits), bits.bitsAs("f64"), widened, { likely: true });
}

/** JavaScript's ToNumber. What would need a string fails the guard, and the interpreter reports it. */
export function toDouble(value: Typed, guard: Guard): Node {
  if (value.shape === "double") return value.node;
  if (value.shape === "int" || value.shape === "boolean") return value.node.to("f64");
  const bits = box(value);
  const other = t.select(hasTag(bits, Tag.undefined), t.f64(Number.NaN), bits.to("i32").to("f64"));
  const isPrimitive = bits.shrU(48).leU(Tag.undefined);
  return t.conditional(isDouble(bits), bits.bitsAs("f64"), t.sequence([guard(isPrimitive)], other));
}

export function isTruthy({ shape, node }: Typed): Node {
  if (shape === "double") return node.abs().gt(0);
  if (shape !== "any") return node.ne(0);
  // No address is 0, and undefined has a payload of 0.
  return t.conditional(isDouble(node), node.bitsAs("f64").abs().gt(0), node.shl(16).ne(0));
}
