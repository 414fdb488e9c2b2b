// Lists the guest's functions on its stack, inlined ones included, for a backtrace.

import { Context } from "../../model/abi/context";
import { BacktraceFrame } from "../../model/abi/embedding";
import { NOT_A_GUEST_FUNCTION } from "../../model/abi/program";
import { Items } from "../../model/abi/record";
import { Address, load64 } from "../intrinsics";
import { addressOf, recordAt } from "../support/records";
import { entryStackPointer } from "./context";
import { MOST_FRAMES } from "./failure";
import { findCodeRange, findRow, frameBytes, poppedBytes } from "./frames";
import { addFrames } from "./positions";

/** Writes at most `room` frames, as far as the innermost call from the host. Returns their number. */
export function listFrames(
  context: Context,
  firstInstruction: Address,
  firstStackPointer: Address,
  firstLinkRegister: Address,
  frames: Items<BacktraceFrame>,
  room: u32,
): u32 {
  let programCounter = firstInstruction;
  let stackPointer = firstStackPointer;
  let linkRegister = firstLinkRegister;
  // Within the instruction that trapped or called. A return address lies behind that, and maybe behind its function.
  let instruction = programCounter;
  let count: u32 = 0;
  while (count < room) {
    const range = findCodeRange(context.store, instruction);
    if (range === null) break;
    if (range.functionIndex !== NOT_A_GUEST_FUNCTION) count = addFrames(range, instruction, frames, count, room);
    const depth = frameBytes(findRow(range, programCounter));
    const frameTop = stackPointer + depth;
    if (frameTop >= entryStackPointer(context) || (depth !== 0 && frameTop <= context.stackBottom)) break;
    programCounter = depth === 0 ? linkRegister : load64(frameTop - 8);
    linkRegister = 0;
    stackPointer = frameTop + poppedBytes(range);
    instruction = programCounter - 1;
  }
  return count;
}

/** Adds the frames of the innermost call from the host to a library's last failure. */
export function extendBacktrace(
  context: Context,
  instruction: Address,
  stackPointer: Address,
  linkRegister: Address,
): void {
  const failure = context.failure;
  const free = recordAt<Items<BacktraceFrame>>(addressOf(failure.frames[failure.frameCount]));
  failure.frameCount += listFrames(
    context,
    instruction,
    stackPointer,
    linkRegister,
    free,
    MOST_FRAMES - failure.frameCount,
  );
}
