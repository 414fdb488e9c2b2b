// Says why something has failed, and where in the embedder's source code is.

import { Items } from "../../model/abi/record";
import { describeTrap, Trap } from "../../model/abi/trap";
import { Address, load8 } from "../intrinsics";
import { moveBytes } from "../support/bytes";
import { addressOf, onStack, sizeOf } from "../support/records";
import { isSameText, textOf } from "../support/text";
import { appendLiteral, appendNumber, appendText, beginText, endText, TextBuffer } from "../support/text-buffer";
import { Callable, Jit, jitOf, MOST_TRAP_POSITIONS, Position, TRAP_TEXT_BYTES, tablesOf } from "./records";
import { beginWalk, stepOut, Walk } from "./stack";

/** Writes the positions of the frames that are under way, from the innermost, and returns their number. */
export function listPositions(jit: Jit, positions: Items<Position>, room: u64): u64 {
  const walk = onStack<Walk>();
  let count: u64 = 0;
  for (beginWalk(walk, jit); count < room && stepOut(walk); ) {
    for (const source of walk.site.positions) {
      if (count === room) break;
      const position = positions[count++];
      position.function = tablesOf(jit).functions[source.functionIndex];
      position.file = source.file.start;
      position.line = source.line;
      position.column = source.column;
    }
  }
  return count;
}

/** Likewise for those that the last trap has ended. */
export function listTrapPositions(jit: Jit, positions: Items<Position>, room: u64): u64 {
  const tables = tablesOf(jit);
  const count = min(room, tables.positionCount as u64);
  moveBytes(addressOf(positions), addressOf(tables.positions), count * sizeOf<Position>());
  return count;
}

/** `SessionState.onTrap`. The code may be gone by the time that the host asks, so the names of files are copied. */
export function noteTrap(kind: u64, state: Address): u64 {
  const jit = jitOf(state);
  const tables = tablesOf(jit);
  const text = onStack<TextBuffer>();
  tables.trap = kind as u32;
  tables.positionCount = listPositions(jit, tables.positions, MOST_TRAP_POSITIONS) as u32;
  beginText(text, tables.texts, TRAP_TEXT_BYTES);
  appendLiteral(
    text,
    (kind as Trap) === Trap.OutOfResources ? "the allocator of a record has failed" : wordsFor(kind as Trap),
  );
  if (tables.positionCount > 0) appendPosition(text, tables.positions[0]);
  tables.message = endText(text);
  for (let i: u32 = 0; i < tables.positionCount; i++) tables.positions[i].file = keepFile(text, tables.positions, i);
  return kind;
}

/** Earlier positions have their copies already. Sharing those keeps a recursion from filling the buffer. */
function keepFile(text: TextBuffer, positions: Items<Position>, index: u32): Address {
  const file = positions[index].file;
  for (let i: u32 = 0; i < index; i++) if (isSameText(positions[i].file, file)) return positions[i].file;
  appendText(text, file);
  return endText(text);
}

/** For the status of a call. A trap keeps its message as it passes through the host's functions. */
export function noteStatus(jit: Jit, status: Trap): void {
  if (tablesOf(jit).trap !== (status as u32)) refuse(jit, status, wordsFor(status));
}

/** Returns the status. */
export function refuse(jit: Jit, status: Trap, message: string): Trap {
  const tables = tablesOf(jit);
  tables.trap = status === Trap.UncaughtException || status === Trap.HostError ? Trap.None : status;
  tables.positionCount = 0;
  tables.message = textOf(message);
  return status;
}

export function lastMessage(jit: Jit): Address {
  return tablesOf(jit).message;
}

export function nameOf(callable: Callable): Address {
  return callable.callback.descriptor.name.start;
}

function wordsFor(status: Trap): string {
  const isOfTrees = status === Trap.Unreachable || status === Trap.DivisionByZero || status === Trap.IntegerOverflow;
  return isOfTrees || status === Trap.StackOverflow || status === Trap.UncaughtException
    ? describeTrap(status)
    : "a function of the host has failed";
}

function appendPosition(text: TextBuffer, position: Position): void {
  appendLiteral(text, " in ");
  appendText(text, nameOf(position.function));
  if (position.line === 0) return;
  appendLiteral(text, " at ");
  appendText(text, position.file);
  if (load8(position.file) !== 0) appendLiteral(text, ":");
  appendNumber(text, position.line, 10);
  appendLiteral(text, ":");
  appendNumber(text, position.column, 10);
}
