// Decodes a failure's description and values, whose layout docs/trees.md gives, into frames for the host's deoptimizer.
// All values are in frames, and so are roots, before the first record that escape analysis has removed is made.

import { VALUE_INDEX_SHIFT } from "../../model/abi/deoptimization";
import { Refs, Words } from "../../model/abi/record";
import { Trap } from "../../model/abi/trap";
import { TypeCode } from "../../model/trees/format";
import { Address, callC, load8, load32, load64, stackAllocate, store8, store32, store64 } from "../intrinsics";
import { addressOf, onStack, recordAt } from "../support/records";
import { callFunction } from "./calls";
import { codeAt } from "./code-space";
import { refuse } from "./failures";
import { closeFrame, openFrame, slotCountOf, slotsOf, typesOf } from "./frames";
import { giveBack, takeMemory } from "./pool";
import { Exit, Frame, Jit, tablesOf } from "./records";

const TYPE_MASK: u32 = (1 << VALUE_INDEX_SHIFT) - 1;

@unmanaged
class Reader {
  word!: Address;
  value!: Address;
}

/**
 * The cells hold the description and the values behind the context, and take the results. A record is read as a frame
 * too: its allocator is the function, its offset the point, its fields the stack, and its address will be the context.
 */
export function deoptimize(jit: Jit, cells: Words): Trap {
  const reader = onStack<Reader>();
  const exit = onStack<Exit>();
  reader.word = cells[1];
  reader.value = cells[2];
  exit.code = codeAt(jit, reader.word);
  exit.cause = nextWord(reader);
  exit.reason = nextWord(reader);
  exit.frameCount = nextWord(reader);
  const count = exit.frameCount + countRecords(reader.word, exit.frameCount);
  const frames = recordAt<Refs<Frame>>(takeMemory(jit, count * 8));
  if (addressOf(frames) === 0) return refuse(jit, Trap.OutOfResources, "out of memory");
  exit.frames = frames;

  let opened: u64 = 0;
  for (; opened < count; opened++) {
    if (opened === exit.frameCount) nextWord(reader);
    const frame = opened < exit.frameCount ? readFrame(jit, reader) : readRecord(jit, reader);
    if (frame === null) break;
    frames[opened] = frame;
  }
  let status = opened === count ? makeRecords(jit, exit, count) : refuse(jit, Trap.OutOfResources, "out of memory");
  // A host that sees only the cells finds the exit there.
  cells[1] = addressOf(exit);
  if (status === Trap.None)
    status = callC(jit.options.data, addressOf(exit), addressOf(cells), jit.options.deoptimize) as Trap;
  while (opened > 0) closeFrame(frames[--opened]);
  giveBack(jit, addressOf(frames));
  return status;
}

function readFrame(jit: Jit, reader: Reader): Frame | null {
  const callable = tablesOf(jit).functions[nextWord(reader)];
  const point = nextWord(reader);
  const frame = openFrame(jit, callable, extentOf(reader.word), extentOf(skipList(reader.word)) - 1);
  if (frame === null) return null;
  frame.point = point;
  for (let left = nextWord(reader); left > 0; left--) readValue(reader, frame, 1);
  const stackCount = nextWord(reader) - 1;
  readValue(reader, frame, 0);
  for (let left = stackCount; left > 0; left--) readValue(reader, frame, frame.localCount);
  return frame;
}

function readRecord(jit: Jit, reader: Reader): Frame | null {
  const allocator = tablesOf(jit).functions[nextWord(reader)];
  const offset = nextWord(reader);
  const frame = openFrame(jit, allocator, 0, nextWord(reader));
  if (frame === null) return null;
  frame.point = offset;
  for (let left = frame.stackCount; left > 0; left--) readValue(reader, frame, 1);
  return frame;
}

/** Into the slot that lies so far past `first` as the value's index says. That of an unmade record gets its number. */
function readValue(reader: Reader, frame: Frame, first: u64): void {
  const word = nextWord(reader);
  const slot = first + (word >> VALUE_INDEX_SHIFT);
  store8(typesOf(frame) + slot, word & TYPE_MASK);
  if ((word & TYPE_MASK) === TypeCode.Unmade) {
    slotsOf(frame)[slot] = nextWord(reader);
  } else {
    slotsOf(frame)[slot] = load64(reader.value);
    reader.value += 8;
  }
}

/** Each record's fields hold only earlier ones. */
function makeRecords(jit: Jit, exit: Exit, count: u64): Trap {
  const cells = recordAt<Words>(stackAllocate(16));
  for (let i = exit.frameCount; i < count; i++) {
    const record = exit.frames[i];
    cells[0] = 0;
    cells[1] = record.stackCount * 8;
    if (callFunction(record.function, addressOf(cells)) !== Trap.None)
      return refuse(jit, Trap.OutOfResources, "the allocator of a record has failed");
    record.context = cells[0];
    store8(typesOf(record), load8(record.function.callback.descriptor.results.start));
    fillInRecords(exit, record);
    for (let j: u64 = 0; j < record.stackCount; j++) storeField(record, j);
    // From here on the record itself keeps its fields alive.
    record.stackCount = 0;
  }
  for (let i: u64 = 0; i < exit.frameCount && count > exit.frameCount; i++) fillInRecords(exit, exit.frames[i]);
  return Trap.None;
}

/** As the code would have: the rest of a 32-bit field's word stays as the allocator has left it. */
function storeField(record: Frame, index: u64): void {
  const address = record.context + record.point + index * 8;
  const type = load8(record.stackTypes + index);
  if (type === TypeCode.I32 || type === TypeCode.F32) store32(address, record.stack[index] as u32);
  else store64(address, record.stack[index]);
}

function fillInRecords(exit: Exit, frame: Frame): void {
  for (let i: u64 = 0; i < slotCountOf(frame); i++) {
    if (load8(typesOf(frame) + i) !== TypeCode.Unmade) continue;
    const record = exit.frames[exit.frameCount + slotsOf(frame)[i]];
    slotsOf(frame)[i] = record.context;
    store8(typesOf(frame) + i, load8(typesOf(record)));
  }
}

function countRecords(firstFrame: Address, frameCount: u64): u64 {
  let at = firstFrame;
  for (let i: u64 = 0; i < frameCount; i++) at = skipList(skipList(at + 8));
  return load32(at);
}

/** One more than a list's highest index. */
function extentOf(list: Address): u64 {
  let extent: u64 = 0;
  for (let left = load32(list), at = list + 4; left > 0; left--, at = skipValue(at))
    extent = (load32(at) >> VALUE_INDEX_SHIFT) + 1;
  return extent;
}

function skipList(list: Address): Address {
  let at = list + 4;
  for (let left = load32(list); left > 0; left--) at = skipValue(at);
  return at;
}

/** @inline */
function skipValue(at: Address): Address {
  return at + ((load32(at) & TYPE_MASK) === TypeCode.Unmade ? 8 : 4);
}

function nextWord(reader: Reader): u32 {
  reader.word += 4;
  return load32(reader.word - 4);
}
