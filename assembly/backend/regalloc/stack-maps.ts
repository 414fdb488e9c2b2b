// Finds where the references are at each safepoint. A value may then be in a register and in a slot at once, and either
// copy may be the one that is read next; a collector that moves the object must update each that will be.
//
// So this works on the allocated code, on locations and not on values, and serves both allocators alike. It is liveness,
// backwards: a location is live if an instruction will read a reference from it, directly or through moves. A move that
// leads nowhere keeps nothing alive, so every live location holds a real reference on every path.

import { Type } from "../../ir/graph/type";
import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { MachineBlock, MachineCode, StackMap } from "../machine/code";
import { DEFINES, Instruction, Move, Position } from "../machine/instruction";
import { kindOf, Location, LocationKind, locationOf } from "../machine/location";
import { cellCount, cellOf, placeOf, REGISTER_CELLS } from "./cells";

/** Each location has a bit for a reference, and the next for an `externref`. */
const REFERENCE_BIT: u64 = 1;
const EXTERNAL_BIT: u64 = 2;
const BOTH_BITS: u64 = 3;
const CELLS_PER_WORD: i32 = 32;

type LiveSet = Slice<u64>;

export function findStackMaps(code: MachineCode): Slice<StackMap | null> {
  return allocate<MapFinder>().run(code);
}

@unmanaged
class MapFinder {
  private code: MachineCode;
  /** By block index. Blocks share a set where it is the same, and none is changed once it is here. */
  private liveIn: Slice<LiveSet | null>;
  private live: LiveSet;
  private instructions: Vector<Instruction>;
  private moves: Vector<Move>;
  /** Null until the sets are complete. */
  private maps: Slice<StackMap | null> | null;
  /** The last map, and the set that it was made of. */
  private lastMap: StackMap | null;
  private mapped: LiveSet;

  run(code: MachineCode): Slice<StackMap | null> {
    const blocks = code.blocks;
    const isStale = Slice.create<bool>(blocks.length);
    this.code = code;
    this.liveIn = Slice.create<LiveSet | null>(blocks.length);
    this.live = Slice.create<u64>(cellCount(code) / CELLS_PER_WORD + 1);
    this.mapped = this.live.clone();
    this.instructions = Vector.create<Instruction>();
    this.moves = Vector.create<Move>();
    for (let isFirst = true, isDone = false; !isDone; isFirst = false) {
      isDone = true;
      for (let i = blocks.length - 1; i >= 0; i--) {
        if (!isFirst && !isStale[i]) continue;
        isStale[i] = false;
        if (!this.update(blocks[i])) continue;
        const predecessors = blocks[i].flow.predecessors;
        for (let j = 0; j < predecessors.length; j++) {
          isStale[predecessors[j].index] = true;
          if (predecessors[j].index >= i) isDone = false;
        }
      }
    }
    const maps = Slice.create<StackMap | null>(code.positionCount >> 1);
    this.maps = maps;
    for (let i = 0; i < blocks.length; i++) if (blocks[i].needsFrame) this.runBlock(blocks[i]);
    return maps;
  }

  /** Returns whether what is live at the block's start has changed. */
  private update(block: MachineBlock): bool {
    const flow = block.flow;
    this.runBlock(block);
    if (this.isLiveSet(this.liveIn[flow.index])) return false;
    const following = flow.successors.length > 0 ? this.liveIn[flow.successors[0].index] : null;
    this.liveIn[flow.index] = this.isLiveSet(following) ? following : this.live.clone();
    return true;
  }

  private isLiveSet(set: LiveSet | null): bool {
    if (!set) return false;
    for (let i = 0; i < set.length; i++) if (set[i] !== this.live[i]) return false;
    return true;
  }

  private runBlock(block: MachineBlock): void {
    const code = this.code;
    const instructions = this.instructions;
    this.joinSuccessors(block);
    this.runMoves(block.exitMoves);
    for (let next = block.instructions; next !== null; next = next!.next) instructions.push(next);
    for (let position = block.end - 2; instructions.length > 0; position -= 2) {
      this.runMoves(code.moves[position + 1]);
      this.runInstruction(instructions.pop(), position);
      this.runMoves(code.moves[position]);
    }
    this.runMoves(code.moves[block.start]);
  }

  private joinSuccessors(block: MachineBlock): void {
    const live = this.live;
    const successors = block.flow.successors;
    for (let i = 0; i < live.length; i++) live[i] = 0;
    for (let i = 0; i < successors.length; i++) {
      const set = this.liveIn[successors[i].index];
      for (let j = 0; set !== null && j < live.length; j++) live[j] = live[j] | set[j];
    }
    // A phi's input that is known to be an `i31` is a plain number until here.
    let input = block.phiInputs;
    for (
      let phi = input ? this.code.successor(block, 0).phis : null;
      phi !== null;
      phi = phi!.next, input = input!.next
    ) {
      if (this.code.tracedType(input!.value) === Type.None) this.take(phi.location);
    }
  }

  private runMoves(first: Move | null): void {
    const moves = this.moves;
    for (let move = first; move !== null; move = move!.next) moves.push(move);
    while (moves.length > 0) {
      const move = moves.pop();
      this.add(move.source, this.take(move.target));
    }
  }

  private runInstruction(instruction: Instruction, position: Position): void {
    let operand = instruction.operands;
    for (; operand !== null && operand.is(DEFINES); operand = operand!.next) this.take(placeOf(operand));
    if (this.maps !== null && instruction.isSafepoint) this.maps![position >> 1] = this.describe();
    for (; operand !== null; operand = operand!.next) {
      const type = this.code.tracedType(operand.value);
      if (type !== Type.None) this.add(placeOf(operand), type === Type.Reference ? REFERENCE_BIT : EXTERNAL_BIT);
    }
  }

  private add(location: Location, bits: u64): void {
    if (bits === 0 || kindOf(location) === LocationKind.Constant) return;
    const cell = cellOf(this.code, location);
    this.live[cell / CELLS_PER_WORD] = this.live[cell / CELLS_PER_WORD] | (bits << shiftOf(cell));
  }

  /** Clears a location's bits, and returns them. */
  private take(location: Location): u64 {
    const cell = cellOf(this.code, location);
    const word = this.live[cell / CELLS_PER_WORD];
    this.live[cell / CELLS_PER_WORD] = word & ~(BOTH_BITS << shiftOf(cell));
    return (word >> shiftOf(cell)) & BOTH_BITS;
  }

  /** Null if nothing is live. Arguments and results are not, since their moves lie right next to the call. */
  private describe(): StackMap | null {
    if (this.isLiveSet(this.mapped)) return this.lastMap;
    const map = allocate<StackMap>();
    map.references = Vector.create<Location>();
    map.externals = Vector.create<Location>();
    for (let i = 0; i < this.live.length; i++) {
      for (let rest = this.live[i]; rest !== 0; rest &= rest - 1) {
        const cell = i * CELLS_PER_WORD + ((ctz(rest) as i32) >> 1);
        const isRegister = cell < REGISTER_CELLS;
        const location = isRegister
          ? locationOf(LocationKind.Register, cell)
          : locationOf(LocationKind.Slot, cell - REGISTER_CELLS);
        if (ctz(rest) & 1) map.externals.push(location);
        else map.references.push(location);
      }
    }
    this.mapped.copyFrom(this.live);
    this.lastMap = map.references.length + map.externals.length > 0 ? map : null;
    return this.lastMap;
  }
}

/** @inline */
function shiftOf(cell: i32): u64 {
  return ((cell % CELLS_PER_WORD) * 2) as u64;
}
