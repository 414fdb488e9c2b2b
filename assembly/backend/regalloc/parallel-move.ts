// Orders the simultaneous moves of each gap so that none overwrites what another has yet to read. A cycle is opened
// with the scratch register of its class, and a move from memory to memory goes through that of the other class.
// A vector does so in halves, and only while a cycle holds the scratch register of its own.

import { Type } from "../../ir/graph/type";
import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { MachineCode } from "../machine/code";
import { Convention } from "../machine/convention";
import { Move } from "../machine/instruction";
import {
  classOfType,
  indexOf,
  inRegister,
  isRegister,
  kindOf,
  Location,
  LocationKind,
  nextWord,
  REGISTERS_PER_CLASS,
  RegisterClass,
} from "../machine/location";

const FIRST_SLOT_CELL: i32 = 2 * REGISTERS_PER_CLASS + 1;
/** For constants and the areas of arguments, which no gap both reads and writes. */
const NO_CELL: i32 = 0;

/** @inline */
function cellOf(location: Location): i32 {
  if (isRegister(location)) return 1 + indexOf(location);
  return kindOf(location) === LocationKind.Slot ? FIRST_SLOT_CELL + indexOf(location) : NO_CELL;
}

export function orderMoves(code: MachineCode, convention: Convention): void {
  const sequencer = Sequencer.create(code, convention);
  const moves = code.moves;
  for (let position = 0; position < moves.length; position++) {
    if (moves[position]) moves[position] = sequencer.order(moves[position]!);
  }
  for (let i = 0; i < code.blocks.length; i++) {
    const block = code.blocks[i];
    if (block.exitMoves) block.exitMoves = sequencer.order(block.exitMoves!);
  }
}

@unmanaged
class Sequencer {
  private convention: Convention;
  // By cell, among the moves that are still to do.
  private readerCounts: Slice<i32>;
  private writers: Slice<Move | null>;
  private pending: Vector<Move>;
  /** Its `next` heads the result. */
  private head: Move;
  private tail: Move;

  static create(code: MachineCode, convention: Convention): Sequencer {
    const sequencer = allocate<Sequencer>();
    sequencer.convention = convention;
    sequencer.readerCounts = Slice.create<i32>(FIRST_SLOT_CELL + code.slotWords);
    sequencer.writers = Slice.create<Move | null>(FIRST_SLOT_CELL + code.slotWords);
    sequencer.pending = Vector.create<Move>();
    sequencer.head = allocate<Move>();
    return sequencer;
  }

  order(first: Move): Move {
    if (isInOrder(first)) return first;
    const pending = this.pending;
    pending.length = 0;
    this.tail = this.head;
    for (let move: Move | null = first; move !== null; move = move.next) {
      pending.push(move);
      this.readerCounts[cellOf(move.source)] += 1;
      this.writers[cellOf(move.target)] = move;
    }
    for (let i = pending.length - 1; i >= 0; i--) {
      if (cellOf(pending[i].target) === NO_CELL) this.perform(pending[i]);
    }
    for (let i = pending.length - 1; i >= 0; i--) this.performChain(cellOf(pending[i].target));
    for (let i = pending.length - 1; i >= 0; i--) {
      if (cellOf(pending[i].target) !== NO_CELL && this.writers[cellOf(pending[i].target)]) this.openCycle(pending[i]);
    }
    this.tail.next = null;
    return this.head.next!;
  }

  /** Writes the cell if nothing has yet to read it, and goes on with the cell that this frees. */
  private performChain(first: i32): void {
    let cell = first;
    while (cell !== NO_CELL && this.writers[cell] !== null && this.readerCounts[cell] === 0) {
      const move = this.writers[cell]!;
      this.writers[cell] = null;
      cell = cellOf(move.source);
      this.perform(move);
    }
  }

  private openCycle(move: Move): void {
    const scratch = this.scratch(classOfType(move.type));
    const cell = cellOf(move.source);
    this.append(copyOf(move.type, move.source, scratch));
    move.source = scratch;
    this.readerCounts[cell] -= 1;
    this.readerCounts[cellOf(scratch)] += 1;
    this.performChain(cell);
  }

  private perform(move: Move): void {
    const source = move.source;
    this.readerCounts[cellOf(source)] -= 1;
    if (needsScratch(move)) {
      const isGeneral = classOfType(move.type) === RegisterClass.General;
      const isWhole = move.type === Type.V128 && this.readerCounts[cellOf(this.scratch(RegisterClass.Vector))] === 0;
      move.source = this.scratch(isGeneral || isWhole ? RegisterClass.Vector : RegisterClass.General);
      if (move.type === Type.V128 && !isWhole) {
        move.type = Type.I64;
        this.append(copyOf(move.type, nextWord(source), move.source));
        this.append(copyOf(move.type, move.source, nextWord(move.target)));
      }
      this.append(copyOf(move.type, source, move.source));
    }
    this.append(move);
  }

  @inline
  private append(move: Move): void {
    this.tail.next = move;
    this.tail = move;
  }

  private scratch(registerClass: RegisterClass): Location {
    return inRegister(registerClass, this.convention.file(registerClass).scratch);
  }
}

/** @inline Most gaps need no work. Locations are told apart by a hash, so this may miss some. */
function isInOrder(first: Move): bool {
  let written: u64 = 0;
  for (let move: Move | null = first; move !== null; move = move.next) {
    if (needsScratch(move) || (written & hashBit(move.source)) !== 0) return false;
    written |= hashBit(move.target);
  }
  return true;
}

/** @inline */
function hashBit(location: Location): u64 {
  return (1 as u64) << ((indexOf(location) + (isRegister(location) ? 0 : REGISTERS_PER_CLASS)) as u64);
}

/** @inline */
function needsScratch(move: Move): bool {
  return !isRegister(move.source) && !isRegister(move.target) && kindOf(move.source) !== LocationKind.Constant;
}

function copyOf(type: Type, source: Location, target: Location): Move {
  const move = allocate<Move>();
  move.source = source;
  move.target = target;
  move.type = type;
  return move;
}
