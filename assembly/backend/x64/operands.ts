// Gives instructions their r/m operand: a load that they can do themselves, a literal, or a value in any place.

import { Node } from "../../ir/graph/node";
import { Access, isFloat, Type } from "../../ir/graph/type";
import { Instruction, Policy } from "../machine/instruction";
import { Selector } from "../machine/selector";
import { AddressMatcher } from "./addressing";
import { AT_LABEL, fits32, MEMORY } from "./place";
import { X64VectorSelector } from "./select-vector";

/** @inline */
export function isImmediate(node: Node): bool {
  return node.isConstant && fits32(node.immediate);
}

export function useLiteral(instruction: Instruction, bits: i64): void {
  instruction.addressing = (MEMORY | AT_LABEL) as u16;
  instruction.immediate = bits;
}

export function signBit(type: Type): i64 {
  return type === Type.F32 ? 0x8000_0000 : i64.MIN_VALUE;
}

export abstract class OperandSelector extends Selector {
  readonly addresses: AddressMatcher = new AddressMatcher();
  readonly vectors: X64VectorSelector = new X64VectorSelector(this.addresses);

  /** Whether the instruction at hand can read all of a value from where it is loaded. */
  @inline
  isInMemory(node: Node): bool {
    return this.canCover(node) && node.access === Access.Whole;
  }

  /** `isLate`: the result is written before this is read. */
  useRm(instruction: Instruction, node: Node, mayCover: bool = true, isLate: bool = false): void {
    if (mayCover && this.isInMemory(node)) this.useLoad(instruction, node, isLate ? Policy.UseLate : Policy.Use);
    else if (node.isConstant && isFloat(node.type)) useLiteral(instruction, node.immediate);
    else this.useLow(instruction, node, isLate ? Policy.UseAnyLate : Policy.UseAny);
  }

  useLoad(instruction: Instruction, load: Node, policy: Policy = Policy.Use): void {
    this.cover(instruction, load);
    this.addresses.attachAccess(instruction, load, policy);
  }

  /** A new instruction with the node as its result. */
  @inline
  compute(shape: i32, form: u32, node: Node): Instruction {
    const instruction = this.emit(shape, form);
    this.define(instruction, node);
    return instruction;
  }
}
