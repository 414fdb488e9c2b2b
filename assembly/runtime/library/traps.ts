// Ends a call whose code has trapped, and says in which function.

import { Context } from "../../model/abi/context";
import { CodeRange, NOT_A_GUEST_FUNCTION } from "../../model/abi/program";
import { describeTrap, Trap } from "../../model/abi/trap";
import { Address, currentContext } from "../intrinsics";
import { textLength } from "../support/text";
import { addByte, addName, addNumber, addText, fail, leaveWithFailure } from "../thread/failure";
import { findCodeRange } from "../thread/frames";
import { extendBacktrace } from "../thread/stack-walk";

const DIGIT_ZERO: u32 = 0x30;
const LETTER_A: u32 = 0x61;

/** A fault comes here with no call, and so leaves its registers in the context instead. */
export function exitByTrap(kind: Trap, returnAddress: Address, stackPointer: Address, linkRegister: Address): void {
  const context = currentContext();
  const fault = context.trapProgramCounter;
  context.trapProgramCounter = 0;
  if (context.trapReason === 0) fail(context, kind, describeTrap(kind));
  context.trapReason = 0;
  const range = findCodeRange(context.store, fault !== 0 ? fault : returnAddress - 1);
  if (range !== null && range.functionIndex !== NOT_A_GUEST_FUNCTION) addFunction(context, range);
  if (fault !== 0 && kind === Trap.MemoryOutOfBounds) addAddress(context, context.trapAddress);
  if (fault === 0) extendBacktrace(context, returnAddress - 1, stackPointer, linkRegister);
  else extendBacktrace(context, fault, context.trapStackPointer, context.trapLinkRegister);
  leaveWithFailure(context, context.failure.status);
}

function addFunction(context: Context, range: CodeRange): void {
  addText(context, " in function ");
  addNumber(context, range.functionIndex);
  if (!range.name.isLinked) return;
  addText(context, " ");
  addName(context, range.name.target, textLength(range.name.target));
}

function addAddress(context: Context, address: u64): void {
  addText(context, ", for address 0x");
  for (let shift = (63 - clz(address | 1)) & ~3; (shift as i64) >= 0; shift -= 4) {
    const digit = ((address >> shift) & 0xf) as u32;
    addByte(context, digit < 10 ? DIGIT_ZERO + digit : LETTER_A + digit - 10);
  }
}
