// The small sequences that x64's stubs share.

import { Convention } from "../machine/convention";
import { Register } from "../machine/location";
import { Assembler } from "./assembler";
import { MOV, WIDE } from "./forms";

/** Of a frame that holds all callee-saved registers. */
export const SAVED_DEPTH: i32 = 7;

/** Moves each register's value to the one before it. */
export function shift(assembler: Assembler, registers: StaticArray<Register>): void {
  for (let i = 1; i < registers.length; i++) assembler.encode(MOV | WIDE, registers[i - 1], registers[i]);
}

/** Returns the depth. */
export function saveRegisters(assembler: Assembler, convention: Convention): i32 {
  let depth = 1;
  for (let rest = convention.general.calleeSaved; rest !== 0; rest &= rest - 1) {
    assembler.push(ctz(rest));
    assembler.setDepth(++depth);
  }
  return depth;
}

export function restoreRegisters(assembler: Assembler, convention: Convention): void {
  let depth = 1 + (popcnt(convention.general.calleeSaved) as i32);
  for (let rest = convention.general.calleeSaved; rest !== 0; rest ^= 1 << (31 - clz(rest))) {
    assembler.pop(31 - clz(rest));
    assembler.setDepth(--depth);
  }
}
