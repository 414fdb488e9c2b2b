// A node of a tree under construction. Nodes are immutable, so one may stand in any number of places. The builder
// refuses only what the format would lose; the compiler checks the rest, and names the node.

import { GyreError } from "../error.js";
import { Kind } from "../model/trees/format.js";
import type { Type, ValueType } from "./types.js";

/** A plain number takes the type of what it is used with. */
export type Operand = Node | number | bigint;

/** Names a block, a loop or a switch, for a jump or an entry. */
export class Label {
  /** Keeps other objects from passing for one. */
  declare private readonly isLabel: true;
}

export interface Fields {
  readonly flags?: number;
  readonly a?: number;
  readonly b?: number;
  /** Its own, or for a jump its target's. */
  readonly label?: Label | undefined;
  /** If `a` is a local or a function: the body's locals, or the unit or the JIT, that gave it that index. */
  readonly home?: object | undefined;
}

const NO_CHILDREN: readonly Node[] = [];
const bits = new DataView(new ArrayBuffer(8));

/** Signed or unsigned. */
export function fitsBits(value: number | bigint, width: 32 | 64): boolean {
  return (typeof value === "bigint" || Number.isInteger(value)) && value >= -(2 ** (width - 1)) && value < 2 ** width;
}

export function constant(type: Type, value: number | bigint): Node {
  const isFloat = type === "f32" || type === "f64";
  const isNumber = typeof value === "number" || typeof value === "bigint";
  if (!(isFloat ? isNumber : fitsBits(value, type === "i32" ? 32 : 64)))
    throw new GyreError({ kind: "invalid", message: `${value} is no constant of the type ${type}` });
  bits.setBigUint64(0, 0n);
  if (type === "f64") bits.setFloat64(0, Number(value), true);
  else if (type === "f32") bits.setFloat32(0, Number(value), true);
  else if (type === "i32") bits.setInt32(0, Number(value), true);
  else bits.setBigInt64(0, BigInt(value), true);
  return new Node(Kind.Constant, type, NO_CHILDREN, { a: bits.getUint32(0, true), b: bits.getUint32(4, true) });
}

export function operand(value: Operand, type: Type): Node {
  return value instanceof Node ? value : constant(type, value);
}

export class Node {
  readonly kind: Kind;
  readonly type: Type;
  readonly children: readonly Node[];
  readonly flags: number;
  readonly a: number;
  readonly b: number;
  readonly label: Label | undefined;
  readonly home: object | undefined;

  constructor(kind: Kind, type: Type, children: readonly Node[] = NO_CHILDREN, fields: Fields = {}) {
    this.kind = kind;
    this.type = type;
    this.children = children;
    this.flags = fields.flags ?? 0;
    this.a = fields.a ?? 0;
    this.b = fields.b ?? 0;
    this.label = fields.label;
    this.home = fields.home;
  }

  add(right: Operand): Node {
    return this.binary(Kind.Add, right);
  }

  sub(right: Operand): Node {
    return this.binary(Kind.Subtract, right);
  }

  mul(right: Operand): Node {
    return this.binary(Kind.Multiply, right);
  }

  div(right: Operand): Node {
    return this.binary(Kind.Divide, right);
  }

  divU(right: Operand): Node {
    return this.binary(Kind.DivideUnsigned, right);
  }

  rem(right: Operand): Node {
    return this.binary(Kind.Remainder, right);
  }

  remU(right: Operand): Node {
    return this.binary(Kind.RemainderUnsigned, right);
  }

  and(right: Operand): Node {
    return this.binary(Kind.And, right);
  }

  or(right: Operand): Node {
    return this.binary(Kind.Or, right);
  }

  xor(right: Operand): Node {
    return this.binary(Kind.Xor, right);
  }

  shl(right: Operand): Node {
    return this.binary(Kind.ShiftLeft, right);
  }

  shr(right: Operand): Node {
    return this.binary(Kind.ShiftRight, right);
  }

  shrU(right: Operand): Node {
    return this.binary(Kind.ShiftRightUnsigned, right);
  }

  rotl(right: Operand): Node {
    return this.binary(Kind.RotateLeft, right);
  }

  rotr(right: Operand): Node {
    return this.binary(Kind.RotateRight, right);
  }

  min(right: Operand): Node {
    return this.binary(Kind.Minimum, right);
  }

  max(right: Operand): Node {
    return this.binary(Kind.Maximum, right);
  }

  copySign(right: Operand): Node {
    return this.binary(Kind.CopySign, right);
  }

  /** In a checkpoint, a signed overflow fails as a guard does. Elsewhere it traps. */
  addChecked(right: Operand, reason = 0): Node {
    return this.binary(Kind.AddChecked, right, reason);
  }

  subChecked(right: Operand, reason = 0): Node {
    return this.binary(Kind.SubtractChecked, right, reason);
  }

  mulChecked(right: Operand, reason = 0): Node {
    return this.binary(Kind.MultiplyChecked, right, reason);
  }

  neg(): Node {
    return new Node(Kind.Negate, this.type, [this]);
  }

  abs(): Node {
    return new Node(Kind.Absolute, this.type, [this]);
  }

  sqrt(): Node {
    return new Node(Kind.SquareRoot, this.type, [this]);
  }

  floor(): Node {
    return new Node(Kind.Floor, this.type, [this]);
  }

  ceil(): Node {
    return new Node(Kind.Ceiling, this.type, [this]);
  }

  trunc(): Node {
    return new Node(Kind.Truncate, this.type, [this]);
  }

  nearest(): Node {
    return new Node(Kind.Nearest, this.type, [this]);
  }

  clz(): Node {
    return new Node(Kind.LeadingZeros, this.type, [this]);
  }

  ctz(): Node {
    return new Node(Kind.TrailingZeros, this.type, [this]);
  }

  popcnt(): Node {
    return new Node(Kind.PopulationCount, this.type, [this]);
  }

  eq(right: Operand): Node {
    return this.test(Kind.Equal, right);
  }

  ne(right: Operand): Node {
    return this.test(Kind.NotEqual, right);
  }

  lt(right: Operand): Node {
    return this.test(Kind.Less, right);
  }

  le(right: Operand): Node {
    return this.test(Kind.LessOrEqual, right);
  }

  gt(right: Operand): Node {
    return this.test(Kind.Greater, right);
  }

  ge(right: Operand): Node {
    return this.test(Kind.GreaterOrEqual, right);
  }

  ltU(right: Operand): Node {
    return this.test(Kind.LessUnsigned, right);
  }

  leU(right: Operand): Node {
    return this.test(Kind.LessOrEqualUnsigned, right);
  }

  gtU(right: Operand): Node {
    return this.test(Kind.GreaterUnsigned, right);
  }

  geU(right: Operand): Node {
    return this.test(Kind.GreaterOrEqualUnsigned, right);
  }

  andThen(right: Operand): Node {
    return this.test(Kind.AndThen, right);
  }

  orElse(right: Operand): Node {
    return this.test(Kind.OrElse, right);
  }

  /** 1 for zero, and 0 for any other integer. */
  not(): Node {
    return new Node(Kind.Not, "i32", [this]);
  }

  /** Takes integers as signed. A float that does not fit an integer saturates, and NaN gives 0. */
  to(type: ValueType): Node {
    return new Node(Kind.Convert, type, [this]);
  }

  toUnsigned(type: ValueType): Node {
    return new Node(Kind.ConvertUnsigned, type, [this]);
  }

  /** From a float to a signed integer, in one instruction. Gives any value if that does not fit. */
  truncateTo(type: ValueType): Node {
    return new Node(Kind.ConvertInRange, type, [this]);
  }

  bitsAs(type: ValueType): Node {
    return new Node(Kind.Reinterpret, type, [this]);
  }

  /** Of a `ref`: all its bits, which hold until the next call. `bitsAs` gives only what no move changes, such as a tag. */
  address(): Node {
    return new Node(Kind.Address, "address", [this]);
  }

  private binary(kind: Kind, right: Operand, a = 0): Node {
    return new Node(kind, this.type, [this, operand(right, this.type)], { a });
  }

  private test(kind: Kind, right: Operand): Node {
    return new Node(kind, "i32", [this, operand(right, this.type)]);
  }
}

/** As an expression, a local is its value. */
export class Local extends Node {
  constructor(type: ValueType, index: number, home: object) {
    super(Kind.Get, type, NO_CHILDREN, { a: index, home });
  }

  get index(): number {
    return this.a;
  }

  set(value: Operand): Node {
    return new Node(Kind.Set, "none", [operand(value, this.type)], { a: this.a, home: this.home });
  }
}
