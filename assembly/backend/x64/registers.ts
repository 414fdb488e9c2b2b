// x64's registers by their numbers in the encoding, and their roles. On every system, calls agree with System V as far as
// that goes; a seventh argument and a second float result have a register too.

import { CodeModel } from "../../model/code-model";
import { System } from "../../model/platform";
import { CallRules, Convention, RegisterFile, setOf } from "../machine/convention";
import { Register, RegisterSet } from "../machine/location";

export const RAX: Register = 0;
export const RCX: Register = 1;
export const RDX: Register = 2;
export const RBX: Register = 3;
export const RSP: Register = 4;
export const RBP: Register = 5;
export const RSI: Register = 6;
export const RDI: Register = 7;
export const R8: Register = 8;
export const R9: Register = 9;
export const R10: Register = 10;
export const SCRATCH: Register = 11;
export const R12: Register = 12;
export const R13: Register = 13;
export const R14: Register = 14;
export const R15: Register = 15;
/** Where the code model has a register for the one or the other. */
export const CONTEXT: Register = R15;
export const INSTANCE: Register = R15;
/** Keeps the stack pointer in a stub that changes stacks, and in an anchored function. */
export const ANCHOR: Register = RBX;
export const VECTOR_SCRATCH: Register = 15;
export const CALLEE_SAVED: StaticArray<Register> = [RBX, RBP, R12, R13, R14, R15];
/** By Microsoft's convention. */
export const SHADOW_WORDS: i32 = 4;

function generalFile(reserved: RegisterSet): RegisterFile {
  const file = new RegisterFile();
  file.callerSaved = setOf([RAX, RCX, RDX, RSI, RDI, R8, R9, R10]);
  file.calleeSaved = setOf(CALLEE_SAVED) & ~reserved;
  file.arithmeticClobbers = setOf([RAX, RDX]);
  file.scratch = SCRATCH;
  return file;
}

function vectorFile(): RegisterFile {
  const file = new RegisterFile();
  file.callerSaved = (1 << VECTOR_SCRATCH) - 1;
  file.scratch = VECTOR_SCRATCH;
  return file;
}

const SYSTEM_V = new CallRules([RDI, RSI, RDX, RCX, R8, R9], [0, 1, 2, 3, 4, 5, 6, 7], [RAX], [0], false);

const INTERNAL = new CallRules([RDI, RSI, RDX, RCX, R8, R9, R10], [0, 1, 2, 3, 4, 5, 6, 7], [RAX, RDX], [0, 1], true);

function microsoftRules(): CallRules {
  const rules = new CallRules([RCX, RDX, R8, R9], [0, 1, 2, 3], [RAX], [0], false);
  rules.countsByPosition = true;
  rules.shadowWords = SHADOW_WORDS;
  rules.keepsMore = true;
  return rules;
}

function conventionWithout(reserved: RegisterSet, foreign: CallRules): Convention {
  return new Convention(generalFile(reserved), vectorFile(), RAX, SCRATCH, INTERNAL, foreign);
}

/** With all callee-saved registers. */
export const CONVENTION = conventionWithout(0, SYSTEM_V);

/** The last one that is free. So the others keep their bits in a set of saved registers. */
export function memoryRegisterOf(model: CodeModel): Register {
  return model.hasInstanceRegister ? R14 : R15;
}

export function conventionFor(model: CodeModel): Convention {
  let reserved: RegisterSet = model.hasContextRegister || model.hasInstanceRegister ? 1 << CONTEXT : 0;
  if (model.hasMemoryRegister) reserved |= 1 << memoryRegisterOf(model);
  if (model.platform.system !== System.Windows) return conventionWithout(reserved, SYSTEM_V);
  const convention = conventionWithout(reserved, microsoftRules());
  convention.anchored = conventionWithout(reserved | (1 << ANCHOR), convention.foreign);
  return convention;
}
