// Ends a call whose code has trapped, and says in which function.

import { Context } from "../../model/abi/context";
import { NOT_A_GUEST_FUNCTION } from "../../model/abi/program";
import { Trap } from "../../model/abi/trap";
import { addName, addNumber, addText, fail, leaveWithFailure } from "../failure";
import { findCodeRange, functionIndexOf, functionName } from "../frames";
import { Address, currentContext, load64, store64 } from "../intrinsics";
import { extendBacktrace } from "../stack-walk";
import { textLength } from "../text";
import { describeTrap } from "../trap-words";

/** A fault comes here with no call, and so leaves its registers in the store instead. */
export function exitByTrap(kind: Trap, returnAddress: Address, stackPointer: Address, linkRegister: Address): void {
  const store = currentContext();
  const fault = load64(store + offsetof<Context>("trapProgramCounter"));
  store64(store + offsetof<Context>("trapProgramCounter"), 0);
  fail(store, kind, describeTrap(kind));
  const range = findCodeRange(store, fault !== 0 ? fault : returnAddress - 1);
  if (range !== 0 && functionIndexOf(range) !== NOT_A_GUEST_FUNCTION) addFunction(store, range);
  if (fault === 0) {
    extendBacktrace(store, returnAddress - 1, stackPointer, linkRegister);
  } else {
    const faultLink = load64(store + offsetof<Context>("trapLinkRegister"));
    extendBacktrace(store, fault, load64(store + offsetof<Context>("trapStackPointer")), faultLink);
  }
  leaveWithFailure(store, kind);
}

function addFunction(store: Address, range: Address): void {
  addText(store, " in function ");
  addNumber(store, functionIndexOf(range));
  const name = functionName(range);
  if (name === 0) return;
  addText(store, " ");
  addName(store, name, textLength(name));
}
