// Finds the frames of the source that an instruction lies in, from the table that model/abi/positions.ts describes.

import { BacktraceFrame } from "../../model/abi/embedding";
import { CHANGES_FRAME, HAS_LINES, OUTERMOST } from "../../model/abi/positions";
import { CodeRange } from "../../model/abi/program";
import { Flag, Items } from "../../model/abi/record";
import { Address } from "../intrinsics";
import { addressOf, onStack, recordAt } from "../support/records";
import { readNumber, skipNumber } from "./frames";

@unmanaged
class Position {
  cursor!: u64;
  hasLines!: Flag;
  frame!: u32;
  offset!: u32;
  file!: u32;
  line!: u32;
  column!: u32;
}

/** Writes them from `first` on, the innermost first, up to `room` frames in all. Returns the new number. */
export function addFrames(
  range: CodeRange,
  instruction: Address,
  frames: Items<BacktraceFrame>,
  first: u32,
  room: u32,
): u32 {
  const position = onStack<Position>();
  position.hasLines = false;
  position.frame = OUTERMOST;
  position.offset = 0;
  position.file = 0;
  position.line = 0;
  position.column = 0;
  let base: Address = 0;
  let texts: Address = 0;
  if (range.positions.isLinked) {
    position.cursor = range.positions.target;
    const header = take(position);
    position.hasLines = (header & HAS_LINES) !== 0;
    base = range.positions.target - (header >> 1);
    texts = base - takeOfLines(position);
    findRow(position, (instruction - range.start.target) as u32);
  }
  let count = first;
  while (count < room) {
    const frame = frames[count++];
    frame.offset = position.offset;
    frame.file = position.file !== 0 ? texts + position.file : 0;
    frame.line = position.line;
    frame.column = position.column;
    frame.isInlined = false;
    if (position.frame === OUTERMOST) {
      nameFrame(frame, range);
      break;
    }
    position.cursor = base + position.frame;
    leaveFrame(position, frame, range, texts);
  }
  return count;
}

function findRow(position: Position, codeOffset: u32): void {
  for (let end: u32 = 0, step = take(position); step !== 0; step = take(position)) {
    end += step >> 1;
    if (end > codeOffset + 1) return;
    if (step & CHANGES_FRAME) {
      position.frame = take(position);
      position.file = takeOfLines(position);
    }
    position.offset += fromZigzag(take(position));
    position.line += fromZigzag(takeOfLines(position));
    position.column = takeOfLines(position);
  }
}

/** Names the frame whose record is at the cursor, and goes to the position of its call. */
function leaveFrame(position: Position, frame: BacktraceFrame, range: CodeRange, texts: Address): void {
  position.frame = take(position);
  const step = fromZigzag(take(position)) as i32 as i64;
  nameFrame(frame, recordAt<Items<CodeRange>>(addressOf(range))[step]);
  const callOffset = take(position);
  const name = takeOfLines(position);
  if (name !== 0) {
    frame.name = texts + name;
    frame.isInlined = true;
  } else {
    position.offset = callOffset;
  }
  position.file = takeOfLines(position);
  position.line = takeOfLines(position);
  position.column = takeOfLines(position);
}

function take(position: Position): u32 {
  const number = readNumber(position.cursor) as u32;
  position.cursor = skipNumber(position.cursor);
  return number;
}

function takeOfLines(position: Position): u32 {
  return position.hasLines ? take(position) : 0;
}

function fromZigzag(number: u32): u32 {
  return (number >> 1) ^ (0 - (number & 1));
}

function nameFrame(frame: BacktraceFrame, range: CodeRange): void {
  frame.functionIndex = range.functionIndex;
  frame.name = range.name.isLinked ? range.name.target : 0;
}
