// x64's own opcodes. Most only say how the operands fit a form. `rm` is the instruction's address if it has one, and
// else its last operand, in a register or a slot.

import { Opcode } from "../machine/instruction";

export const enum Shape {
  /** result, rm */
  Unary = Opcode.FirstOfTarget,
  /** result, left, rm: the left operand is first copied to the result, unless it is there. */
  Binary,
  /** Likewise, with operands that may swap. */
  Commutative,
  /** Likewise, or as `lea` where that saves the copy. */
  Add,
  /** result, left: the form has a digit, and works on the copy. */
  InPlace,
  AddImmediate,
  /** Likewise, but the form is only that of the copy. */
  SwapBytes,
  /** result, register, rm: VEX's three operands. */
  Ternary,
  /** result, source: the source serves as both of VEX's inputs, so nothing waits for the result's old value. */
  FloatUnary,
  /** result, source: the form writes its rm. */
  Extract,
  /** result, source: the form has a digit, and VEX's extra register is the result. */
  ResultInExtra,
  /** result, addend, register, rm: the addend is first copied to the result, unless it is there. */
  Accumulate,
  /** register, rm, and no result: a store or a read-modify-write. */
  Apply,
  /** rm alone. */
  ApplyImmediate,
  /** The same two, where the flags are the result. */
  Compare,
  /** Its `condition` is `Equal` if it only asks whether the rm is 0. */
  CompareImmediate,
  /** left, rm: sets the flags to "not equal" if the floats are equal. */
  CompareFloatsEqual,
  /** result */
  SetCondition,
  /** result, the value if the condition holds, the value if not. */
  Select,
  /** `immediate` is the symbol. */
  SymbolAddress,
  /** `displacement` is the offset among the frame's reserved bytes. */
  FrameAddress,
  /** The left operand and the result have fixed places, and rm is the right operand. */
  Divide,
  MultiplyWide,
  /** Its `operator` on `immediate` bytes at its address: see atomics.ts. */
  Atomic,
  Fence,
  /** Several instructions for its `operator`: see expansions.ts. */
  Expansion,
}
