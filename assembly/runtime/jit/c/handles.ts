// C's way to functions and code. What has failed to be made is null, which passes through here as it does through a
// tree's functions. JavaScript checks its own arguments, so the layer below takes them on trust.

import { Trap } from "../../../model/abi/trap";
import { TypeCode } from "../../../model/trees/format";
import { Address, load8 } from "../../intrinsics";
import { callFunction, enterCode } from "../calls";
import { installCode, invalidateCode, ownerOf } from "../code";
import { refuse } from "../failures";
import { frameForEntry } from "../frames";
import { setBody } from "../jit";
import { Callable, Code, Frame } from "../records";

export function jit_set_body(callable: Callable | null, body: Address, data: Address): void {
  if (callable !== null) setBody(callable, body, data);
}

export function jit_call(callable: Callable | null, words: Address): Trap {
  if (callable === null) return Trap.BadArgument;
  return words !== 0 ? callFunction(callable, words) : refuse(callable.jit, Trap.BadArgument, "the words are null");
}

export function jit_install(code: Code | null): Trap {
  return code !== null ? installCode(code) : Trap.BadArgument;
}

export function jit_invalidate(code: Code | null): void {
  if (code !== null) invalidateCode(code);
}

export function jit_new_frame(code: Code | null): Frame | null {
  if (code === null) return null;
  const frame = frameForEntry(code);
  if (frame !== null) return frame;
  if (code.descriptor.entry.isLinked) refuse(code.jit, Trap.OutOfResources, "out of memory");
  else refuse(code.jit, Trap.BadArgument, "the code is no entry");
  return null;
}

export function jit_enter(code: Code | null, frame: Frame | null, words: Address): Trap {
  if (code === null) return Trap.BadArgument;
  if (frame === null || words === 0) return refuse(code.jit, Trap.BadArgument, "the frame or the words are null");
  if (frame.function !== ownerOf(code)) return refuse(code.jit, Trap.BadArgument, "the frame is another function's");
  if (code.descriptor.entry.isLinked && !fits(frame, code))
    return refuse(
      code.jit,
      Trap.BadArgument,
      "the frame lacks a value that the entry reads, or has it in another type",
    );
  return enterCode(code, frame, words);
}

/** A frame from elsewhere in the function would give the entry 0 for a dead local, or a number for a reference. */
function fits(frame: Frame, code: Code): bool {
  const entry = code.descriptor.entry.target;
  for (let i: u32 = 0; i < entry.locals.length; i++) {
    const type = load8(entry.locals.start + i);
    if (type !== TypeCode.None && (i >= frame.localCount || load8(frame.localTypes + i) !== type)) return false;
  }
  for (let i: u32 = 0; i < entry.stack.length; i++)
    if (i >= frame.stackCount || load8(frame.stackTypes + i) !== load8(entry.stack.start + i)) return false;
  return true;
}
