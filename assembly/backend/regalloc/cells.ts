// Numbers all the places of one function's values: the registers, then its slots, its incoming and its outgoing words.

import { MachineCode } from "../machine/code";
import { MOVED, Operand } from "../machine/instruction";
import { indexOf, kindOf, Location, LocationKind, REGISTERS_PER_CLASS } from "../machine/location";

export const REGISTER_CELLS: i32 = 2 * REGISTERS_PER_CLASS;

export function cellCount(code: MachineCode): i32 {
  return REGISTER_CELLS + code.slotWords + code.incomingWords + code.outgoingWords;
}

/** For a register or a place on the stack. */
export function cellOf(code: MachineCode, location: Location): i32 {
  const kind = kindOf(location);
  if (kind === LocationKind.Register) return indexOf(location);
  const before =
    kind === LocationKind.Slot ? 0 : code.slotWords + (kind === LocationKind.Outgoing ? code.incomingWords : 0);
  return REGISTER_CELLS + before + indexOf(location);
}

/** @inline Where the instruction itself finds or leaves an operand. */
export function placeOf(operand: Operand): Location {
  return operand.is(MOVED) ? operand.fixed : operand.location;
}
