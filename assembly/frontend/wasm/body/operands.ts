// The operand stack as validation sees it: a type beside each of the environment's values.

import { Environment } from "../../../ir/builder/environment";
import { Node } from "../../../ir/graph/node";
import { allocate } from "../../../support/arena";
import { FailureKind, fail } from "../../../support/failure";
import { Vector } from "../../../support/vector";
import { Module, ValueType } from "../module/module";
import { isSubtype, typeName } from "../module/types";

@unmanaged
export class Operands {
  private environment: Environment;
  private module: Module;
  private values: Vector<Node>;
  private types: Vector<ValueType>;
  /** The innermost construct cannot see what lies below this height. */
  floor: i32;
  /** After a jump or a trap, until its construct ends, the stack yields whatever is asked of it. */
  isPolymorphic: bool;
  /** The file offset of the current instruction. */
  offset: i32;

  static create(environment: Environment, module: Module): Operands {
    const operands = allocate<Operands>();
    operands.environment = environment;
    operands.module = module;
    operands.values = environment.stack;
    operands.types = Vector.create<ValueType>();
    return operands;
  }

  get height(): i32 {
    return this.types.length;
  }

  typeAt(height: i32): ValueType {
    return this.types[height];
  }

  /** Records that the current instruction is invalid. Nothing more is built. */
  reject(message: string): void {
    fail(FailureKind.Invalid, message, this.offset);
    this.environment.isReachable = false;
  }

  @inline
  push(type: ValueType, value: Node): void {
    this.types.push(type);
    this.values.push(value);
  }

  @inline
  pop(expected: ValueType): Node {
    if (this.types.length === this.floor || this.types.last !== expected) this.check(0, expected);
    this.types.length--;
    return this.values.pop();
  }

  /** The type on top of the stack, which is then sure to hold a value. */
  peekType(): ValueType {
    this.check(0, ValueType.Unknown);
    return this.types.last;
  }

  /** Checks the top of the stack against the types, and leaves it. */
  expect(expected: StaticArray<ValueType>): void {
    for (let depth = 0; depth < expected.length; depth++) this.check(depth, expected[expected.length - 1 - depth]);
  }

  /** Checks that the construct's part of the stack is exactly these types. */
  expectOnly(expected: StaticArray<ValueType>): void {
    this.expect(expected);
    const surplus = this.height - this.floor - expected.length;
    if (surplus > 0) this.reject(`type mismatch: ${surplus} too many values at the end of a block`);
  }

  /** Checks the top of the stack and forgets its types: the values stay, for a call in the environment to take. */
  handOver(expected: StaticArray<ValueType>): void {
    this.expect(expected);
    this.types.length -= expected.length;
  }

  /** Like `handOver`, for values that need no check. */
  forgetFrom(height: i32): void {
    this.types.length = height;
  }

  /** Follows the environment, which has left values of these types above `height`. */
  retype(height: i32, types: StaticArray<ValueType>): void {
    this.types.length = height;
    for (let i = 0; i < types.length; i++) this.types.push(types[i]);
    assert(this.types.length === this.values.length);
  }

  /** For the code that follows a jump or a trap. */
  abandon(): void {
    this.types.length = this.floor;
    this.values.length = this.floor;
    this.isPolymorphic = true;
  }

  /** Those above `depth` have been checked. A missing value is made up, so that callers need not look. */
  private check(depth: i32, expected: ValueType): void {
    const types = this.types;
    if (types.length - depth === this.floor) {
      if (!this.isPolymorphic) this.reject(`type mismatch: expected ${typeName(expected)}, but the stack is empty`);
      this.environment.insertBelow(depth, this.environment.placeholder);
      types.push(ValueType.Unknown);
      for (let i = types.length - 1; i > this.floor; i--) types[i] = types[i - 1];
      types[this.floor] = ValueType.Unknown;
    }
    const found = types[types.length - 1 - depth];
    if (found === expected || found === ValueType.Unknown || expected === ValueType.Unknown) return;
    if (!isSubtype(this.module, found, expected)) {
      this.reject(`type mismatch: expected ${typeName(expected)}, found ${typeName(found)}`);
    }
  }
}
