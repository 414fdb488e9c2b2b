// The small sequences that arm64's stubs share.

import { FrameState } from "../machine/frame-rows";
import { Register } from "../machine/location";
import { Assembler } from "./assembler";
import { ADD, STP_X, WIDE } from "./forms";
import { Frame } from "./frame";
import { CONTEXT, CONVENTION, SCRATCH, SP } from "./registers";

/** Below its saved registers, an entry frame keeps the outer `CONTEXT`, and a word that aligns the stack. */
export const ENTRY_WORDS: i32 = 2;
/** Callee-saved: keeps the stack pointer while another stack is in use. */
export const OUTER_STACK: Register = 19;

/** Moves each register's value to the one before it. */
export function shift(assembler: Assembler, registers: StaticArray<Register>): void {
  for (let i = 1; i < registers.length; i++) assembler.move(registers[i - 1], registers[i]);
}

export function fullFrame(assembler: Assembler, words: i32 = 0): Frame {
  const frame = new Frame(assembler);
  frame.planSaves(CONVENTION.general.calleeSaved, CONVENTION.vector.calleeSaved, words);
  return frame;
}

/** Saves all that C expects to be kept and Gyre's code may change. */
export function buildEntryFrame(assembler: Assembler): Frame {
  const frame = fullFrame(assembler, ENTRY_WORDS);
  frame.build();
  assembler.describeFrame(frame.depth(true), FrameState.Opening);
  assembler.accessPair(STP_X, SCRATCH, CONTEXT, SP, 0);
  assembler.describeFrame(frame.depth(true), FrameState.Regular);
  return frame;
}

/** A `mov` to or from the stack pointer. */
export function moveStack(assembler: Assembler, target: Register, source: Register): void {
  assembler.addImmediate(ADD | WIDE, target, source, 0);
}

/** From here on, debuggers find the frame through `OUTER_STACK`. */
export function keepStack(assembler: Assembler, frame: Frame): void {
  moveStack(assembler, OUTER_STACK, SP);
  assembler.describeFrame(frame.depth(true), FrameState.Anchored);
}

export function returnToKeptStack(assembler: Assembler, frame: Frame): void {
  moveStack(assembler, SP, OUTER_STACK);
  assembler.setDepth(frame.depth(true));
}
