// arm64's registers and their roles. Calls agree with AAPCS64 for arguments in registers, so the system can call a
// signal handler. x18 belongs to the platform, and there is no frame pointer.

import { CallRules, Convention, RegisterFile } from "../machine/convention";
import { Register, RegisterSet } from "../machine/location";

export const CALL_TARGET: Register = 8;
export const SCRATCH: Register = 16;
/** Forms addresses, also while a cycle of moves has a value in `SCRATCH`. */
export const ADDRESS_SCRATCH: Register = 17;
/** These two hold the static instance and the fixed memory from the start of the process on. */
export const INSTANCE: Register = 27;
export const MEMORY_BASE: Register = 28;
/** Where the code model has a context register. It then has neither of those. */
export const CONTEXT: Register = 27;
export const LINK: Register = 30;
/** The instruction and the field decide which of these two the number means. */
export const SP: Register = 31;
export const ZERO: Register = 31;
export const VECTOR_SCRATCH: Register = 31;

function span(first: Register, last: Register): RegisterSet {
  return ((2 << last) - (1 << first)) as RegisterSet;
}

function generalFile(): RegisterFile {
  const file = new RegisterFile();
  file.callerSaved = span(0, 15);
  file.calleeSaved = span(19, 26) | span(29, 29);
  file.scratch = SCRATCH;
  return file;
}

function vectorFile(): RegisterFile {
  const file = new RegisterFile();
  file.callerSaved = span(0, 7) | span(16, 30);
  // Only their low halves, which is all that a float takes.
  file.calleeSaved = span(8, 15);
  file.scratch = VECTOR_SCRATCH;
  return file;
}

const ARGUMENTS: StaticArray<Register> = [0, 1, 2, 3, 4, 5, 6, 7];
const RESULTS: StaticArray<Register> = [0, 1, 2, 3];

const AAPCS64 = new CallRules(ARGUMENTS, ARGUMENTS, [0], [0], false);

const INTERNAL = new CallRules(ARGUMENTS, ARGUMENTS, RESULTS, RESULTS, true);

export const CONVENTION = new Convention(generalFile(), vectorFile(), CALL_TARGET, LINK, INTERNAL, AAPCS64);
