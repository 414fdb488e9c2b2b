// x64's registers by their numbers in the encoding, and their roles. Calls agree with System V as far as that goes, so
// the system can call a signal handler; a seventh argument and a second float result have a register too.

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
export const VECTOR_SCRATCH: Register = 15;

function generalFile(reserved: RegisterSet): RegisterFile {
  const file = new RegisterFile();
  file.callerSaved = setOf([RAX, RCX, RDX, RSI, RDI, R8, R9, R10]);
  file.calleeSaved = setOf([RBX, RBP, R12, R13, R14, R15]) & ~reserved;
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

export const CONVENTION = new Convention(generalFile(0), vectorFile(), RAX, SCRATCH, INTERNAL, SYSTEM_V);
export const CONVENTION_WITH_CONTEXT = new Convention(
  generalFile(1 << CONTEXT),
  vectorFile(),
  RAX,
  SCRATCH,
  INTERNAL,
  SYSTEM_V,
);
