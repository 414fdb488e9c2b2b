// Frames as the host sees them: those that a deoptimizer gets, and those that it fills to enter a loop. A frame's
// *slots* are its context, its locals and its stack, which is the layout of an entry's buffer.

import { Words } from "../../model/abi/record";
import { TypeCode } from "../../model/trees/format";
import { Address, store8 } from "../intrinsics";
import { moveBytes } from "../support/bytes";
import { addressOf, addressOfField, behind, recordAt, sizeOf } from "../support/records";
import { giveBack, takeMemory } from "./pool";
import { Callable, Code, Frame, has, Jit, JitFlag, OpenFrame, tablesOf } from "./records";

/** All its slots are 0, and have no type yet. Null if there is no memory. */
export function openFrame(jit: Jit, callable: Callable, localCount: u64, stackCount: u64): Frame | null {
  const count = localCount + stackCount;
  const open = recordAt<OpenFrame | null>(takeMemory(jit, sizeOf<OpenFrame>() + count * 9 + 1));
  if (open === null) return null;
  open.jit = jit;
  open.older = jit.newestFrame;
  if (open.older !== null) open.older.newer = open;
  jit.newestFrame = open;
  const frame = open.frame;
  frame.function = callable;
  frame.localCount = localCount;
  frame.stackCount = stackCount;
  frame.locals = recordAt<Words>(behind(frame));
  frame.stack = recordAt<Words>(behind(frame) + localCount * 8);
  frame.localTypes = behind(frame) + count * 8 + 1;
  frame.stackTypes = frame.localTypes + localCount;
  return frame;
}

/** One that has the types which an entry reads. Null if the code is no entry, or there is no memory. */
export function frameForEntry(code: Code): Frame | null {
  if (!code.descriptor.entry.isLinked) return null;
  const jit = code.jit;
  const entry = code.descriptor.entry.target;
  const frame = openFrame(
    jit,
    tablesOf(jit).functions[code.descriptor.functionIndex],
    entry.locals.length,
    entry.stack.length,
  );
  if (frame === null) return null;
  store8(typesOf(frame), has(jit, JitFlag.TracesContexts) ? TypeCode.Reference : TypeCode.I64);
  moveBytes(frame.localTypes, entry.locals.start, entry.locals.length);
  moveBytes(frame.stackTypes, entry.stack.start, entry.stack.length);
  return frame;
}

export function closeFrame(frame: Frame | null): void {
  if (frame === null) return;
  const open = recordAt<OpenFrame>(behind(frame) - sizeOf<OpenFrame>());
  if (open.older !== null) open.older.newer = open.newer;
  if (open.newer !== null) open.newer.older = open.older;
  else open.jit.newestFrame = open.older;
  giveBack(open.jit, addressOf(open));
}

/** @inline */
export function slotsOf(frame: Frame): Words {
  return recordAt<Words>(addressOfField(frame.context));
}

/** @inline */
export function typesOf(frame: Frame): Address {
  return frame.localTypes - 1;
}

/** @inline */
export function slotCountOf(frame: Frame): u64 {
  return 1 + frame.localCount + frame.stackCount;
}
