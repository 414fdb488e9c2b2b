// arm64's own opcodes. A `Branch` or `TrapIf` has a conditional branch as its form, and the register that this tests,
// if any, as its operand.

import { Opcode } from "../machine/instruction";

export const enum Shape {
  /** The form as it is. `operandFields` has a bit for each `Field` that takes an operand; these are in that order. */
  Plain = Opcode.FirstOfTarget,
  /** result, start, left, perhaps right: `start` is first copied to the result, unless it is there. */
  InPlace,
  /** result, left: adds `immediate` in two steps. */
  AddImmediate,
  /** Loads or stores the first operand at `base + (index << indexShift) + immediate`. `addressing` is an `Extension`. */
  Access,
  /** Likewise, with the zero register as the value. */
  StoreZero,
  SymbolAddress,
  /** `displacement` is the offset among the frame's reserved bytes. */
  FrameAddress,
  /** result, address, values: a loop that does its `operator` on `immediate` bytes. See atomics.ts. */
  Exclusive,
  /** Several instructions for its `operator`: see expansions.ts. */
  Expansion,
}
