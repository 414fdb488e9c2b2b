// One function's machine instructions, from selection to encoding.

import { Block } from "../../ir/flow/block";
import { isTraced, Type } from "../../ir/graph/type";
import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { Schedule } from "../schedule/schedule";
import { Instruction, Move, Operand, Position, VirtualRegister } from "./instruction";
import { Location, RegisterSet } from "./location";

/** The registers and slots that hold a reference at a safepoint, and will be read behind it. */
@unmanaged
export class StackMap {
  references: Vector<Location>;
  externals: Vector<Location>;
}

@unmanaged
export class MachineBlock {
  flow: Block;
  /** A block that goes on to its one successor has no instruction for that. */
  instructions: Instruction | null;
  phis: Operand | null;
  /** One for each phi of the successor, in the same order. */
  phiInputs: Operand | null;
  start: Position;
  end: Position;
  /** Run after the last instruction. */
  exitMoves: Move | null;
  /** Whether it calls, or has anything in a spill slot or a callee-saved register. */
  needsFrame: bool;
}

@unmanaged
export class MachineCode {
  schedule: Schedule;
  /** By the index of their `flow`. */
  blocks: Slice<MachineBlock>;
  valueCount: i32;
  instructionCount: i32;
  hasCalls: bool;
  hasTailCalls: bool;
  /** See `Convention.anchored`. */
  isAnchored: bool;
  /** Set once it is known that the frame covers every block, so that nobody need ask which of them need it. */
  isAllFramed: bool;
  /** Whether any value is one that the collector must find. */
  hasReferences: bool;
  /** The words of this function's stack arguments, which it pops, and of those with its stack results. */
  poppedWords: i32;
  incomingWords: i32;
  outgoingWords: i32;

  // The allocator sets the rest.
  slotWords: i32;
  savedGeneral: RegisterSet;
  savedVector: RegisterSet;
  /** By position, in the order to run them: at an even one before the instruction, at an odd one after it. */
  moves: Slice<Move | null>;

  /** By pair of positions, for each safepoint across which a reference lives. Null if there are no references. */
  stackMaps: Slice<StackMap | null> | null;

  /** `Reference`, `External`, or `None` for a value that the collector need not find. */
  @inline
  tracedType(value: VirtualRegister): Type {
    const nodes = this.schedule.graph.nodes;
    return value < nodes.length && isTraced(nodes[value].type) ? nodes[value].type : Type.None;
  }

  get positionCount(): i32 {
    return 2 * (this.instructionCount + this.blocks.length);
  }

  @inline
  successor(block: MachineBlock, index: i32): MachineBlock {
    return this.blocks[block.flow.successors[index].index];
  }

  @inline
  predecessor(block: MachineBlock, index: i32): MachineBlock {
    return this.blocks[block.flow.predecessors[index].index];
  }

  /** The moves of one gap are simultaneous until they have been ordered. */
  addMove(block: MachineBlock, position: Position, type: Type, source: Location, target: Location): void {
    if (source === target) return;
    const move = allocate<Move>();
    move.source = source;
    move.target = target;
    move.type = type;
    if (position === block.end) {
      move.next = block.exitMoves;
      block.exitMoves = move;
    } else {
      move.next = this.moves[position];
      this.moves[position] = move;
    }
  }
}
