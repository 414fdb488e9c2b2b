// Proves an allocation right. It runs the code on symbols, with each location holding the name of a value or nothing,
// and checks that every use finds the value that it names. It shares no analysis with the allocator.
//
// At a safepoint every object may move, so a copy of a reference that the stack map does not list is lost.

import { Type } from "../../ir/graph/type";
import { allocate } from "../../support/arena";
import { FailureKind, fail, hasFailed } from "../../support/failure";
import { Slice, Vector } from "../../support/vector";
import { MachineBlock, MachineCode, StackMap } from "../machine/code";
import { Convention } from "../machine/convention";
import {
  Clobber,
  DEFINES,
  Instruction,
  Move,
  NEEDS_REGISTER,
  Opcode,
  Operand,
  Position,
  THROUGHOUT,
  VirtualRegister,
} from "../machine/instruction";
import {
  classOfRegister,
  classOfType,
  indexOf,
  inRegister,
  isRegister,
  kindOf,
  Location,
  LocationKind,
  NO_LOCATION,
  RegisterClass,
  RegisterSet,
  registerOf,
} from "../machine/location";
import { cellCount, cellOf, placeOf, REGISTER_CELLS } from "./cells";
import { Contents, NOTHING } from "./contents";

/** `framed` says by block index where slots and callee-saved registers may be used. */
export function checkAllocation(code: MachineCode, convention: Convention, framed: Slice<bool>): void {
  const checker = allocate<Checker>();
  checker.run(code, convention, framed);
}

@unmanaged
class Checker {
  private code: MachineCode;
  private convention: Convention;
  private framed: Slice<bool>;
  /** By block index: what holds on every path to its start that has been seen. */
  private entries: Slice<Contents | null>;
  private isStale: Slice<bool>;
  /** By value. */
  private isWide: Slice<bool>;
  /** The cells are the registers, then slots, incoming and outgoing words. `~value` is an upper half. */
  private state: Contents;
  /** The cells that have ever held a reference. By cell: 0 for no such one, or else the last safepoint that listed it. */
  private referenceCells: Vector<i32>;
  private stamps: Slice<i32>;
  private stamp: i32;
  private block: MachineBlock;
  private hasFrame: bool;

  run(code: MachineCode, convention: Convention, framed: Slice<bool>): void {
    this.code = code;
    this.convention = convention;
    this.framed = framed;
    this.entries = Slice.create<Contents | null>(code.blocks.length);
    this.isStale = Slice.create<bool>(code.blocks.length);
    this.isWide = Slice.create<bool>(code.valueCount);
    this.state = Contents.create(code.slotWords + code.incomingWords + code.outgoingWords);
    this.referenceCells = Vector.create<i32>();
    this.stamps = Slice.create<i32>(cellCount(code));
    this.entries[0] = this.state.clone();
    this.isStale[0] = true;
    // Knowledge only shrinks from pass to pass, so a fault found early is a fault in the end.
    for (let isDone = false; !isDone && !hasFailed(); ) {
      isDone = true;
      for (let i = 0; i < code.blocks.length; i++) {
        if (!this.isStale[i]) continue;
        this.isStale[i] = false;
        isDone = false;
        this.runBlock(code.blocks[i]);
      }
    }
  }

  private runBlock(block: MachineBlock): void {
    const code = this.code;
    const flow = block.flow;
    this.block = block;
    this.state.copyFrom(this.entries[flow.index]!);
    this.setFrame(this.framed[flow.index] || (flow.index > 0 && this.framed[flow.predecessors[0].index]));
    this.runMoves(code.moves[block.start]);
    this.setFrame(this.framed[flow.index]);
    let position = block.start + 2;
    for (let instruction = block.instructions; instruction !== null; instruction = instruction!.next) {
      this.runMoves(code.moves[position++]);
      this.runInstruction(instruction, position);
      this.runMoves(code.moves[position++]);
    }
    if (!flow.end) this.runJump(block);
    else if (block.exitMoves) this.reject("has moves behind its last instruction");
    for (let i = 0; i < flow.successors.length; i++) this.flowTo(flow.successors[i].index);
  }

  private runJump(block: MachineBlock): void {
    const successor = this.code.successor(block, 0);
    this.setFrame(this.hasFrame || this.framed[successor.flow.index]);
    this.runMoves(block.exitMoves);
    this.setFrame(this.framed[successor.flow.index]);
    let input = block.phiInputs;
    for (let phi = successor.phis; phi !== null; phi = phi!.next, input = input!.next) {
      this.expect(phi.location, input!.value, phi.type);
    }
    for (let phi = successor.phis; phi !== null; phi = phi!.next) this.write(phi.location, phi.value, phi.type);
  }

  private flowTo(index: i32): void {
    const state = this.state;
    const entry = this.entries[index];
    if (!entry) {
      this.entries[index] = state.clone();
      this.isStale[index] = true;
      return;
    }
    if (entry.intersect(state)) this.isStale[index] = true;
  }

  private runMoves(first: Move | null): void {
    for (let move = first; move !== null; move = move!.next) {
      const isConstant = kindOf(move.source) === LocationKind.Constant;
      if (isConstant) this.forgetScratch(RegisterClass.General);
      else if (!isRegister(move.source) && !isRegister(move.target)) this.reject("moves from memory to memory");
      this.write(move.target, isConstant ? indexOf(move.source) : this.read(move.source, move.type), move.type);
    }
  }

  private runInstruction(instruction: Instruction, position: Position): void {
    this.forgetScratch(RegisterClass.General);
    this.forgetScratch(RegisterClass.Vector);
    for (let operand = instruction.operands; operand !== null; operand = operand!.next) {
      this.checkKind(operand);
      if (operand.is(DEFINES) && operand.is(THROUGHOUT)) this.write(placeOf(operand), operand.value, operand.type);
    }
    for (let operand = instruction.operands; operand !== null; operand = operand!.next) {
      if (!operand.is(DEFINES)) this.expect(placeOf(operand), operand.value, operand.type);
    }
    this.clobber(instruction.clobber as Clobber);
    if (instruction.isSafepoint && this.code.stackMaps) this.collect(this.code.stackMaps![position >> 1], instruction);
    for (let operand = instruction.operands; operand !== null; operand = operand!.next) {
      if (operand.is(DEFINES) && !operand.is(THROUGHOUT)) this.write(placeOf(operand), operand.value, operand.type);
    }
    for (let operand = instruction.operands; operand !== null; operand = operand!.next) {
      if (operand.is(THROUGHOUT)) this.expect(placeOf(operand), operand.value, operand.type);
    }
  }

  private collect(map: StackMap | null, instruction: Instruction): void {
    const state = this.state;
    const cells = this.referenceCells;
    this.stamp++;
    if (map) {
      this.keep(map.references, Type.Reference);
      this.keep(map.externals, Type.External);
    }
    // The result of an allocation is made behind the collection.
    const result = instruction.opcode === Opcode.Allocate ? cellOf(this.code, instruction.first.location) : -1;
    if (result >= 0 && instruction.first.is(THROUGHOUT)) this.stamps[result] = this.stamp;
    for (let i = 0; i < cells.length; i++) {
      const value = state.get(cells[i]);
      const isLost =
        this.stamps[cells[i]] !== this.stamp && value > NOTHING && this.code.tracedType(value) !== Type.None;
      if (isLost) state.set(cells[i], NOTHING);
    }
  }

  private keep(locations: Vector<Location>, type: Type): void {
    for (let i = 0; i < locations.length; i++) {
      const cell = cellOf(this.code, locations[i]);
      const value = this.state.get(cell);
      if (value <= NOTHING || this.code.tracedType(value) !== type)
        this.reject("lists what is no reference in a stack map");
      if (isRegister(locations[i]) && this.code.schedule.graph.spillsReferences)
        this.reject("keeps a reference in a register across a call");
      this.stamps[cell] = this.stamp;
    }
  }

  private checkKind(operand: Operand): void {
    const place = placeOf(operand);
    if (isRegister(place) ? classOfRegister(place) !== classOfType(operand.type) : operand.is(NEEDS_REGISTER)) {
      this.reject(`has value ${operand.value} in the wrong kind of place`);
    }
  }

  private clobber(clobber: Clobber): void {
    const general = this.convention.general;
    if (clobber === Clobber.Arithmetic) this.forget(RegisterClass.General, general.arithmeticClobbers);
    if (clobber !== Clobber.CallerSaved) return;
    if (!this.hasFrame) this.reject("calls without a frame");
    this.forget(RegisterClass.General, general.callerSaved);
    this.forget(RegisterClass.Vector, this.convention.vector.callerSaved);
    for (let rest = this.convention.vector.calleeSaved; rest !== 0; rest &= rest - 1) {
      const cell = indexOf(inRegister(RegisterClass.Vector, ctz(rest)));
      const value = this.state.get(cell);
      if (value < 0 || this.isWide[value]) this.state.set(cell, NOTHING);
    }
    const outgoing = REGISTER_CELLS + this.code.slotWords + this.code.incomingWords;
    for (let word = 0; word < this.code.outgoingWords; word++) this.state.set(outgoing + word, NOTHING);
  }

  /** Without a frame, the slots are gone and the callee-saved registers are the caller's. */
  private setFrame(hasFrame: bool): void {
    this.hasFrame = hasFrame;
    if (hasFrame) return;
    this.forget(RegisterClass.General, this.convention.general.calleeSaved);
    this.forget(RegisterClass.Vector, this.convention.vector.calleeSaved);
    for (let word = 0; word < this.code.slotWords; word++) this.state.set(REGISTER_CELLS + word, NOTHING);
  }

  private forgetScratch(registerClass: RegisterClass): void {
    this.forget(registerClass, 1 << this.convention.file(registerClass).scratch);
  }

  private forget(registerClass: RegisterClass, registers: RegisterSet): void {
    for (let rest = registers; rest !== 0; rest &= rest - 1) {
      this.state.set(indexOf(inRegister(registerClass, ctz(rest))), NOTHING);
    }
  }

  private read(location: Location, type: Type): VirtualRegister {
    const cell = this.cellOf(location);
    const isTorn = type === Type.V128 && !isRegister(location) && this.state.get(cell + 1) !== ~this.state.get(cell);
    return isTorn ? NOTHING : this.state.get(cell);
  }

  private expect(location: Location, value: VirtualRegister, type: Type): void {
    const found = kindOf(location) === LocationKind.Constant ? indexOf(location) : this.read(location, type);
    if (found !== value)
      this.reject(`reads ${found === NOTHING ? "nothing" : `value ${found}`} in place of value ${value}`);
  }

  private write(location: Location, value: VirtualRegister, type: Type): void {
    if (!this.mayWrite(location)) this.reject(`puts value ${value} in a place that is not the function's own`);
    this.state.set(this.cellOf(location), value);
    if (value > NOTHING && this.code.tracedType(value) !== Type.None && this.stamps[this.cellOf(location)] === 0) {
      this.stamps[this.cellOf(location)] = -1;
      this.referenceCells.push(this.cellOf(location));
    }
    if (type !== Type.V128) return;
    if (value > NOTHING) this.isWide[value] = true;
    if (!isRegister(location)) this.state.set(this.cellOf(location) + 1, ~value);
  }

  private mayWrite(location: Location): bool {
    if (!isRegister(location)) return this.hasFrame || kindOf(location) === LocationKind.Incoming;
    const file = this.convention.file(classOfRegister(location));
    const saved = classOfRegister(location) === RegisterClass.General ? this.code.savedGeneral : this.code.savedVector;
    return ((file.callerSaved | (1 << file.scratch) | (this.hasFrame ? saved : 0)) & (1 << registerOf(location))) !== 0;
  }

  private cellOf(location: Location): i32 {
    if (location !== NO_LOCATION && kindOf(location) !== LocationKind.Constant) return cellOf(this.code, location);
    this.reject("has an operand without a place");
    return 0;
  }

  private reject(fault: string): void {
    fail(FailureKind.Internal, `allocation checker: block ${this.block.flow.index} ${fault}`);
  }
}
