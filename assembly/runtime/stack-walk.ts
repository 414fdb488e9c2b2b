// Lists the guest's functions on its stack, inlined ones included, for a backtrace.

import { BacktraceFrame } from "../model/abi/embedding";
import { CodeRange, NOT_A_GUEST_FUNCTION } from "../model/abi/program";
import { entryStackPointer, stackBottom } from "./context";
import { frameCountOfFailure, framesOfFailure, MOST_FRAMES, setFrameCountOfFailure } from "./failure";
import {
  findCodeRange,
  findRow,
  firstInlined,
  frameBytes,
  functionIndexOf,
  functionName,
  indexOfInlined,
  nextInlined,
  poppedBytes,
} from "./frames";
import { Address, load64, store64 } from "./intrinsics";

/** Writes `BacktraceFrame`s from `start` up to `end`, as far as the innermost call from the host. Returns their end. */
export function listFrames(
  context: Address,
  firstInstruction: Address,
  firstStackPointer: Address,
  firstLinkRegister: Address,
  start: Address,
  end: Address,
): Address {
  let programCounter = firstInstruction;
  let stackPointer = firstStackPointer;
  let linkRegister = firstLinkRegister;
  // Within the instruction that trapped or called. A return address lies behind that, and maybe behind its function.
  let instruction = programCounter;
  let next = start;
  for (
    let range = findCodeRange(context, instruction);
    range !== 0 && next < end;
    range = findCodeRange(context, instruction)
  ) {
    if (functionIndexOf(range) !== NOT_A_GUEST_FUNCTION) {
      for (let inlined = firstInlined(findRow(range, instruction)); inlined !== 0; inlined = nextInlined(inlined)) {
        next = addFrame(next, end, findSibling(range, indexOfInlined(inlined)));
      }
      next = addFrame(next, end, range);
    }
    const depth = frameBytes(findRow(range, programCounter));
    const frameTop = stackPointer + depth;
    if (frameTop >= entryStackPointer(context) || (depth !== 0 && frameTop <= stackBottom(context))) break;
    programCounter = depth === 0 ? linkRegister : load64(frameTop - 8);
    linkRegister = 0;
    stackPointer = frameTop + poppedBytes(range);
    instruction = programCounter - 1;
  }
  return next;
}

/** Adds the frames of the innermost call from the host to a library's last failure. */
export function extendBacktrace(
  store: Address,
  instruction: Address,
  stackPointer: Address,
  linkRegister: Address,
): void {
  const frames = framesOfFailure(store);
  const start = frames + frameCountOfFailure(store) * offsetof<BacktraceFrame>();
  const end = listFrames(
    store,
    instruction,
    stackPointer,
    linkRegister,
    start,
    frames + MOST_FRAMES * offsetof<BacktraceFrame>(),
  );
  setFrameCountOfFailure(store, ((end - frames) / offsetof<BacktraceFrame>()) as u32);
}

function addFrame(frame: Address, end: Address, range: Address): Address {
  if (frame === end) return end;
  store64(frame + offsetof<BacktraceFrame>("functionIndex"), functionIndexOf(range));
  store64(frame + offsetof<BacktraceFrame>("name"), functionName(range));
  return frame + offsetof<BacktraceFrame>();
}

/** The `CodeRange` of another function of the same module. Those lie in order, with only veneers between them. */
function findSibling(range: Address, index: i32): Address {
  const size = offsetof<CodeRange>() as i64;
  const distance = (index - functionIndexOf(range)) as i64;
  let sibling = range + ((distance * size) as u64);
  while (functionIndexOf(sibling) !== index) sibling += (distance < 0 ? -size : size) as u64;
  return sibling;
}
