// What a trap is called.

import { Trap } from "../model/abi/trap";

/** In the words of the specification's tests. */
export function describeTrap(kind: Trap): string {
  switch (kind) {
    case Trap.MemoryOutOfBounds:
      return "out of bounds memory access";
    case Trap.TableOutOfBounds:
      return "out of bounds table access";
    case Trap.UndefinedElement:
      return "undefined element";
    case Trap.UninitializedElement:
      return "uninitialized element";
    case Trap.SignatureMismatch:
      return "indirect call type mismatch";
    case Trap.DivisionByZero:
      return "integer divide by zero";
    case Trap.IntegerOverflow:
      return "integer overflow";
    case Trap.InvalidConversion:
      return "invalid conversion to integer";
    case Trap.StackOverflow:
      return "call stack exhausted";
    case Trap.NullReference:
      return "null reference";
    case Trap.NullFunctionReference:
      return "null function reference";
    case Trap.UnknownImport:
      return "call of an unknown import";
    case Trap.UncaughtException:
      return "uncaught exception";
    case Trap.Interrupted:
      return "interrupted";
    case Trap.Unreachable:
      return "unreachable";
    default:
      return "an imported function failed";
  }
}
