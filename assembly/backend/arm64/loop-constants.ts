// Constants that take several instructions, or a load, are made once in front of a loop rather than in each turn.

import { Block } from "../../ir/flow/block";
import { isInteger, Type, unsignedBits } from "../../ir/graph/type";
import { allocate } from "../../support/arena";
import { VirtualRegister } from "../machine/instruction";
import { ORR, sized } from "./forms";
import { countPieces, floatImmediate, NO_FORM, withLogicalImmediate } from "./immediates";

/** Each holds a register throughout its loop, and there are about two dozen of a class. */
export const MOST_LOOP_CONSTANTS: i32 = 8;

@unmanaged
export class LoopConstant {
  next: LoopConstant | null;
  value: VirtualRegister;
  type: Type;
  bits: i64;
  /** Differs from `bits` only for a vector with unequal halves. */
  upperHalf: i64;

  static create(
    next: LoopConstant | null,
    value: VirtualRegister,
    type: Type,
    bits: i64,
    upperHalf: i64,
  ): LoopConstant {
    const constant = allocate<LoopConstant>();
    constant.next = next;
    constant.value = value;
    constant.type = type;
    constant.bits = bits;
    constant.upperHalf = upperHalf;
    return constant;
  }
}

/** Whether a constant that the block uses belongs in the preheader of its loop. */
export function isWorthHoisting(block: Block, type: Type, bits: i64): bool {
  const loop = block.loop;
  // Across a call it would take a callee-saved register or a reload.
  if (loop.depth === 0 || loop.hasCalls || isOneInstruction(type, bits)) return false;
  return loop.preheader.frequency < block.frequency && loop.preheader.dominates(block);
}

function isOneInstruction(type: Type, bits: i64): bool {
  // Even `movi` takes a turn of the pipelines that the loop itself keeps busy.
  if (type === Type.V128) return false;
  if (!isInteger(type)) return bits === 0 || floatImmediate(type, bits) !== NO_FORM;
  const pieces = min(countPieces(unsignedBits(type, bits)), countPieces(unsignedBits(type, ~bits)));
  return pieces <= 1 || withLogicalImmediate(sized(ORR, type), bits) !== NO_FORM;
}
