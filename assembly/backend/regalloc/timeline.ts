// Gives blocks and operands their positions, lists each value's operands, and answers what happens between two
// positions. An interval crosses an instruction if it holds both of its positions.

import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { MachineBlock, MachineCode } from "../machine/code";
import { RegisterFile } from "../machine/convention";
import {
  Clobber,
  DEFINES,
  IN_STATE,
  Instruction,
  MOVED,
  Operand,
  Position,
  THROUGHOUT,
  Tie,
} from "../machine/instruction";
import { NO_LOCATION, RegisterSet } from "../machine/location";
import { Lifetime } from "./live-range";

/** From memory, a moved operand takes a load or store where it would take a move or nothing. */
const MOVED_COST: f32 = 0.5;

@unmanaged
export class Timeline {
  code: MachineCode;
  /** By virtual register. */
  lifetimeOf: Slice<Lifetime>;
  /** In the order of their definitions. */
  lifetimes: Vector<Lifetime>;
  /** The instructions with a `Tie`, and those with moved operands. */
  tied: Vector<Instruction>;
  constrained: Vector<Instruction>;
  /** These two spare most functions a sweep over their lifetimes. */
  usesVectorRegisters: bool;
  hasSpills: bool;
  /** The first position of each call. */
  calls: Vector<Position>;
  /** The total frequency of the first so many calls. */
  private callSums: Vector<f64>;
  // By pair of positions.
  private blocks: Slice<MachineBlock>;
  private callsBefore: Slice<i32>;
  private arithmeticBefore: Slice<i32>;
  /** By block index: how many loops have begun with it or before it. */
  private loopsBegun: Slice<i32>;

  static create(code: MachineCode): Timeline {
    const timeline = allocate<Timeline>();
    const pairs = code.positionCount >> 1;
    timeline.code = code;
    timeline.lifetimeOf = Slice.create<Lifetime>(code.valueCount);
    timeline.lifetimes = Vector.create<Lifetime>(code.instructionCount);
    timeline.tied = Vector.create<Instruction>();
    timeline.constrained = Vector.create<Instruction>();
    timeline.calls = Vector.create<Position>();
    timeline.callSums = Vector.create<f64>();
    timeline.callSums.push(0);
    timeline.blocks = Slice.create<MachineBlock>(pairs);
    timeline.callsBefore = Slice.create<i32>(pairs + 1);
    timeline.arithmeticBefore = Slice.create<i32>(pairs + 1);
    timeline.loopsBegun = Slice.create<i32>(code.blocks.length);
    for (let i = 0, position = 0, loops = 0; i < code.blocks.length; i++) {
      loops += i32(code.blocks[i].flow.isLoopHeader);
      timeline.loopsBegun[i] = loops;
      position = timeline.addBlock(code.blocks[i], position);
    }
    return timeline;
  }

  @inline
  blockAt(position: Position): MachineBlock {
    return this.blocks[position >> 1];
  }

  /** The calls that an interval crosses are those from `firstCall(start)` up to `endCall(end)`. */
  @inline
  firstCall(start: Position): i32 {
    return this.callsBefore[(start + 1) >> 1];
  }

  @inline
  endCall(end: Position): i32 {
    return this.callsBefore[end >> 1];
  }

  @inline
  crossesCall(start: Position, end: Position): bool {
    return this.endCall(end) > this.firstCall(start);
  }

  /** The total frequency of the crossed calls. */
  callCost(start: Position, end: Position): f32 {
    if (!this.crossesCall(start, end)) return 0;
    const sum = this.callSums[this.endCall(end)] - this.callSums[this.firstCall(start)];
    return max(sum as f32, f32.MIN_NORMAL_VALUE);
  }

  @inline
  clobbers(file: RegisterFile, isLostInCalls: bool, start: Position, end: Position): RegisterSet {
    if (this.crossesCall(start, end)) return isLostInCalls ? file.callerSaved | file.calleeSaved : file.callerSaved;
    return this.arithmeticBefore[end >> 1] > this.arithmeticBefore[(start + 1) >> 1] ? file.arithmeticClobbers : 0;
  }

  /** Whether a loop begins in a block after that of `first`, up to that of `last`. */
  entersLoop(first: Position, last: Position): bool {
    return this.loopsBegun[this.blockAt(last).flow.index] > this.loopsBegun[this.blockAt(first).flow.index];
  }

  private addBlock(block: MachineBlock, start: Position): Position {
    const frequency = block.flow.frequency;
    let position = start;
    block.start = start;
    this.addPair(block, position, Clobber.None);
    for (let phi = block.phis; phi !== null; phi = phi!.next) this.addDefinition(phi, block, position, 0);
    for (let instruction = block.instructions; instruction !== null; instruction = instruction!.next) {
      position += 2;
      this.addPair(block, position, instruction.clobber as Clobber);
      this.addOperands(instruction, block, position);
    }
    block.end = position + 2;
    for (let input = block.phiInputs; input !== null; input = input!.next) {
      this.addUse(input, block, position + 1, frequency * MOVED_COST);
    }
    return block.end;
  }

  @inline
  private addPair(block: MachineBlock, position: Position, clobber: Clobber): void {
    const pair = position >> 1;
    if (clobber === Clobber.CallerSaved) {
      this.calls.push(position);
      this.callSums.push(this.callSums.last + block.flow.frequency);
    }
    this.blocks[pair] = block;
    this.callsBefore[pair + 1] = this.calls.length;
    this.arithmeticBefore[pair + 1] = this.arithmeticBefore[pair] + i32(clobber === Clobber.Arithmetic);
  }

  @inline
  private addOperands(instruction: Instruction, block: MachineBlock, position: Position): void {
    const frequency = block.flow.frequency;
    let hasMoved: bool = false;
    for (let operand = instruction.operands; operand !== null; operand = operand!.next) {
      const isMoved = operand.is(MOVED);
      const cost = isMoved ? frequency * MOVED_COST : operand.is(IN_STATE) ? 0 : frequency;
      hasMoved = hasMoved || isMoved;
      // A moved use is read by a move in front of the instruction, and so is over before that begins.
      if (!operand.is(DEFINES)) this.addUse(operand, block, position - i32(isMoved), cost);
      else this.addDefinition(operand, block, position + 1 - i32(operand.is(THROUGHOUT)), cost);
    }
    if (hasMoved) this.constrained.push(instruction);
    if (instruction.tie !== Tie.None) this.tied.push(instruction);
  }

  private addDefinition(operand: Operand, block: MachineBlock, position: Position, cost: f32): void {
    const lifetime = allocate<Lifetime>();
    operand.position = position;
    operand.cost = cost;
    lifetime.definition = operand;
    lifetime.lastUse = operand;
    lifetime.block = block;
    lifetime.localEnd = operand.endPosition;
    this.lifetimeOf[operand.value] = lifetime;
    this.lifetimes.push(lifetime);
  }

  @inline
  private addUse(operand: Operand, block: MachineBlock, position: Position, cost: f32): void {
    operand.position = position;
    if (operand.location !== NO_LOCATION) return;
    const lifetime = this.lifetimeOf[operand.value];
    operand.cost = cost;
    lifetime.lastUse.nextOfValue = operand;
    lifetime.lastUse = operand;
    if (lifetime.block === block) lifetime.localEnd = max(lifetime.localEnd, operand.endPosition);
    else lifetime.isGlobal = true;
  }
}
