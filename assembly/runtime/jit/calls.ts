// Calls from the host with values in cells of 8 bytes: the context and the arguments, and then the results or the exception.

import { Words } from "../../model/abi/record";
import { Trap } from "../../model/abi/trap";
import { MAX_RESULTS } from "../../model/trees/limits";
import { Address, enter, load8, load64, stackAllocate, store64 } from "../intrinsics";
import { moveBytes } from "../support/bytes";
import { addressOf, recordAt } from "../support/records";
import { sweepAfterCall } from "./code";
import { noteStatus, refuse } from "./failures";
import { giveBack, takeMemory } from "./pool";
import { Callable, Code, contextOf, Frame, Jit, referenceTo, sessionOf, tablesOf } from "./records";

export function callFunction(callable: Callable, cells: Address): Trap {
  return invoke(callable.callback, load64(referenceTo(callable)), cells);
}

/** Runs the rest of a function from a loop. `results` has room for those, and for an exception. */
export function enterCode(code: Code, frame: Frame, results: Address): Trap {
  const jit = code.jit;
  const descriptor = code.descriptor;
  if (!descriptor.entry.isLinked || code.staged !== 0)
    return refuse(jit, Trap.BadArgument, "the code is no entry that is installed");
  if (code.isInvalid || code.isDiscarded) return refuse(jit, Trap.BadArgument, "the entry has been invalidated");
  const locals = descriptor.entry.target.locals;
  if (frame.stackCount !== descriptor.entry.target.stack.length)
    return refuse(jit, Trap.BadArgument, "the frame has another stack than the entry");
  const buffer = recordAt<Words>(takeMemory(jit, (1 + locals.length + frame.stackCount) * 8));
  if (addressOf(buffer) === 0) return refuse(jit, Trap.OutOfResources, "out of memory");
  // The code reads the buffer before its first call, so nothing can move meanwhile.
  buffer[0] = frame.context;
  for (let i: u32 = 0; i < locals.length && i < frame.localCount; i++)
    if (load8(locals.start + i) !== 0) buffer[1 + i] = frame.locals[i];
  for (let i: u64 = 0; i < frame.stackCount; i++) buffer[1 + locals.length + i] = frame.stack[i];
  const cells = recordAt<Words>(stackAllocate(MAX_RESULTS * 8));
  const resultCount = descriptor.results.length;
  cells[0] = 0;
  cells[1] = addressOf(buffer);
  const status = invoke(code, code.address, addressOf(cells));
  moveBytes(
    results,
    addressOf(cells),
    8 * (status === Trap.None ? resultCount : u32(status === Trap.UncaughtException)),
  );
  giveBack(jit, addressOf(buffer));
  return status;
}

/** That of the last plain C function to fail since the last such question. `exception` may be 0. */
export function takeStatus(jit: Jit, exception: Address): Trap {
  const session = sessionOf(jit);
  const status = session.pendingStatus as Trap;
  if (exception !== 0) store64(exception, session.pendingException);
  if (status !== Trap.None) noteStatus(jit, status);
  session.pendingStatus = Trap.None;
  session.pendingException = 0;
  return status;
}

function invoke(withInvoker: Code, target: Address, cells: Address): Trap {
  const jit = withInvoker.jit;
  const context = contextOf(jit);
  const exitStackPointer = context.exitStackPointer;
  const exitReturnAddress = context.exitReturnAddress;
  tablesOf(jit).trap = Trap.None;
  const status = enter(target, cells, 0, 0, context, withInvoker.address + withInvoker.descriptor.invoker) as Trap;
  if (status !== Trap.None) {
    // Code that was abandoned has not put them back.
    context.exitStackPointer = exitStackPointer;
    context.exitReturnAddress = exitReturnAddress;
    noteStatus(jit, status);
  }
  if (exitStackPointer === 0) sweepAfterCall(jit);
  return status;
}
