// What the kernel leaves at a new process's stack pointer: the number of arguments, their list, the environment's list
// and the auxiliary vector. A 0 ends each.

import { Address, fill, load64 } from "./intrinsics";
import { countTexts, textLength } from "./text";

export function argumentsAt(stackPointer: Address): Address {
  return stackPointer + 8;
}

export function variablesAt(stackPointer: Address): Address {
  return argumentsAt(stackPointer) + (load64(stackPointer) + 1) * 8;
}

export function auxiliaryVectorAt(stackPointer: Address): Address {
  const variables = variablesAt(stackPointer);
  return variables + (countTexts(variables) + 1) * 8;
}

/** The guest has a copy of those that it was granted. It must find no others, by speculation or in /proc. */
export function wipeVariables(stackPointer: Address): void {
  for (let item = variablesAt(stackPointer); load64(item) !== 0; item += 8)
    fill(load64(item), 0, textLength(load64(item)));
}
