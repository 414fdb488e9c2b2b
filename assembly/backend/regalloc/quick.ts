// The quick allocator: one sweep through the code, in linear time and memory. A value that leaves its block is stored
// where it is defined, and a phi lives in a slot, so no edge needs moves but those into phis. Registers hold the rest,
// and copies of those, until a call or a merge.

import { allocate } from "../../support/arena";
import { FailureKind, fail } from "../../support/failure";
import { Slice } from "../../support/vector";
import { MachineBlock, MachineCode } from "../machine/code";
import { Convention } from "../machine/convention";
import {
  Clobber,
  DEFINES,
  Instruction,
  MOVED,
  Move,
  NEEDS_REGISTER,
  Operand,
  Position,
  THROUGHOUT,
  Tie,
} from "../machine/instruction";
import {
  classOfType,
  indexOf,
  isRegister,
  kindOf,
  Location,
  LocationKind,
  locationOf,
  NO_LOCATION,
  REGISTERS_PER_CLASS,
  RegisterClass,
  RegisterSet,
} from "../machine/location";
import { DecisionLog } from "./decisions";
import { findSpans, Span } from "./spans";
import { SpillSlots } from "./spill-slots";
import { Timeline } from "./timeline";

/** A bit for each register of both classes, by the index of its location. */
type Registers = u64;

/** @inline */
function bothClasses(general: RegisterSet, vector: RegisterSet): Registers {
  return (general as u64) | ((vector as u64) << (REGISTERS_PER_CLASS as u64));
}

/** @inline */
function bitOf(register: Location): Registers {
  return (1 as u64) << (indexOf(register) as u64);
}

/** @inline */
function firstOf(registers: Registers): Location {
  return locationOf(LocationKind.Register, ctz(registers) as i32);
}

/** @inline */
function classOf(span: Span): Registers {
  return classOfType(span.type) === RegisterClass.General ? bothClasses(~0, 0) : bothClasses(0, ~0);
}

@unmanaged
export class QuickAllocator {
  private code: MachineCode;
  private spans: Slice<Span>;
  private slots: SpillSlots;
  private callerSaved: Registers;
  /** Taken only for an instruction with more operands than there are others. */
  private calleeSaved: Registers;
  private arithmeticClobbers: Registers;
  private everUsed: Registers;
  private holders: Slice<Span>;
  private occupied: Registers;
  /** Their values have no slot yet. */
  private unsaved: Registers;
  /** Evictions go round, from behind this one. */
  private lastVictim: Registers;

  // For the instruction at hand.
  private block: MachineBlock;
  private instruction: Instruction;
  private position: Position;
  private pinned: Registers;
  /** A result may take over the register of an input that dies here, unless that is read late. */
  private late: Registers;
  private dying: Registers;

  static create(code: MachineCode, convention: Convention): QuickAllocator {
    const allocator = allocate<QuickAllocator>();
    const general = convention.general;
    const vector = convention.vector;
    allocator.code = code;
    if (DecisionLog.current) DecisionLog.current!.timeline = Timeline.create(code);
    allocator.spans = findSpans(code);
    allocator.slots = SpillSlots.create(code);
    allocator.callerSaved = bothClasses(general.callerSaved, vector.callerSaved);
    allocator.calleeSaved = bothClasses(general.calleeSaved, vector.calleeSaved);
    allocator.arithmeticClobbers = bothClasses(general.arithmeticClobbers, 0);
    allocator.holders = Slice.create<Span>(2 * REGISTERS_PER_CLASS);
    return allocator;
  }

  run(): void {
    const code = this.code;
    const blocks = code.blocks;
    code.moves = Slice.create<Move | null>(code.positionCount);
    for (let i = 0; i < blocks.length; i++) {
      const block = blocks[i];
      this.enter(block);
      for (let instruction = block.instructions; instruction !== null; instruction = instruction!.next) {
        this.position += 2;
        this.place(instruction);
      }
      if (block.phiInputs) this.leave(block);
    }
    this.releaseAll(this.occupied, code.positionCount);
    const saved = this.everUsed & this.calleeSaved;
    code.savedGeneral = saved as RegisterSet;
    code.savedVector = (saved >> (REGISTERS_PER_CLASS as u64)) as RegisterSet;
    for (let i = 0; i < blocks.length && (saved !== 0 || code.slotWords > 0); i++) blocks[i].needsFrame = true;
  }

  private enter(block: MachineBlock): void {
    const predecessors = block.flow.predecessors;
    const followsOn = predecessors.length === 1 && predecessors[0].index === block.flow.index - 1;
    if (!followsOn) this.releaseAll(this.occupied, block.start);
    this.block = block;
    this.position = block.start;
    if (block.phis) this.placePhis(block);
  }

  /** A phi takes over the slot of an input that ends here, which saves that input's move. */
  private placePhis(block: MachineBlock): void {
    const forwardCount = block.flow.isLoopHeader ? 1 : block.flow.predecessors.length;
    for (let phi = block.phis; phi !== null; phi = phi!.next) {
      const span = this.spans[phi.value];
      span.close(this.code);
      span.end = max(span.end, block.start + 1);
    }
    for (let i = 0; i < forwardCount; i++) {
      let input = this.code.predecessor(block, i).phiInputs;
      for (let phi = block.phis; phi !== null; phi = phi!.next, input = input!.next) {
        const span = this.spans[phi.value];
        if (span.slot !== NO_LOCATION || isConstant(input!)) continue;
        const slot = this.spans[input!.value].slot;
        if (slot !== NO_LOCATION && this.slots.tryTaking(slot, block.start, span.end))
          this.store(span, slot, block.start);
      }
    }
    for (let phi = block.phis; phi !== null; phi = phi!.next) {
      const span = this.spans[phi.value];
      if (span.slot === NO_LOCATION) this.takeSlot(span, block.start);
      phi.location = span.slot;
    }
    for (let i = 0; i < forwardCount; i++) this.movePhiInputs(this.code.predecessor(block, i));
  }

  private leave(block: MachineBlock): void {
    for (let input = block.phiInputs; input !== null; input = input!.next) {
      if (!isConstant(input)) input.location = this.spans[input.value].place;
    }
    if (block.flow.successors[0].index <= block.flow.index) this.movePhiInputs(block);
  }

  /** Whatever else has a phi's slot at the end of a predecessor is dead on that edge. */
  private movePhiInputs(block: MachineBlock): void {
    let input = block.phiInputs;
    for (let phi = this.code.successor(block, 0).phis; phi !== null; phi = phi!.next, input = input!.next) {
      if (!isConstant(input!) && this.spans[input!.value].slot === phi.location) continue;
      this.code.addMove(block, block.end, phi.type, input!.location, phi.location);
    }
  }

  @inline
  private place(instruction: Instruction): void {
    const clobber = instruction.clobber as Clobber;
    const clobbered = clobber === Clobber.Arithmetic ? this.arithmeticClobbers : 0;
    this.instruction = instruction;
    this.pinned = clobbered;
    this.late = 0;
    this.dying = 0;
    let firstUse = instruction.operands;
    while (firstUse !== null && firstUse.is(DEFINES)) firstUse = firstUse.next;
    for (let use = firstUse; use !== null; use = use!.next) {
      if (!isConstant(use)) this.placeUse(use, clobbered);
      if (use.is(MOVED)) this.code.addMove(this.block, this.position, use.type, use.location, use.fixed);
    }
    if (clobber !== Clobber.None) this.evictAll(clobber === Clobber.CallerSaved ? this.occupied : clobbered);
    for (let result = instruction.operands; result !== firstUse; result = result!.next) {
      if (!result!.is(MOVED)) this.placeResult(result!);
    }
    this.releaseAll(this.dying & this.occupied, this.position + 1);
    for (let result = instruction.operands; result !== firstUse; result = result!.next) this.define(result!);
  }

  @inline
  private placeUse(use: Operand, clobbered: Registers): void {
    const span = this.spans[use.value];
    const isInTheWay = clobbered !== 0 && span.register !== NO_LOCATION && (bitOf(span.register) & clobbered) !== 0;
    if (isInTheWay && !use.is(MOVED)) this.evict(span.register);
    if (span.register === NO_LOCATION && use.is(NEEDS_REGISTER)) this.reload(span);
    use.location = span.place;
    if (span.register === NO_LOCATION) return;
    const bit = bitOf(span.register);
    if (use.is(NEEDS_REGISTER)) this.pinned |= bit;
    if (use.is(THROUGHOUT)) this.late |= bit;
    if (span.end <= this.position + 1) this.dying |= bit;
  }

  /** The slot may be one that this very gap fills. */
  private reload(span: Span): void {
    let source = span.slot;
    for (let move = this.code.moves[this.position]; move !== null; move = move!.next) {
      if (move.target === span.slot) source = move.source;
    }
    this.hold(span, this.vacate(classOf(span)), this.position);
    this.code.addMove(this.block, this.position, span.type, source, span.register);
  }

  @inline
  private placeResult(result: Operand): void {
    const registers = classOf(this.spans[result.value]);
    let freed = result.is(THROUGHOUT) ? 0 : registers & this.dying & ~this.late;
    const tied = this.instruction.tie !== Tie.None ? this.instruction.second.location : NO_LOCATION;
    if (isRegister(tied)) freed = prefer(freed, bitOf(tied));
    result.location = freed !== 0 ? firstOf(freed) : this.vacate(registers);
    this.pinned |= bitOf(result.location);
    this.late |= bitOf(result.location);
  }

  @inline
  private define(result: Operand): void {
    const span = this.spans[result.value];
    const after = this.position + 1;
    const source = result.is(MOVED) ? result.fixed : result.location;
    const isKept = isRegister(source);
    span.close(this.code);
    span.end = max(span.end, after + 1);
    if (span.isGlobal || !isKept) {
      this.takeSlot(span, after);
      this.code.addMove(this.block, after, span.type, source, span.slot);
    }
    result.location = isKept ? source : span.slot;
    if (!isKept) return;
    this.hold(span, source, after - i32(result.is(THROUGHOUT)));
    if (span.end === after + 1 && after + 1 !== this.block.end) this.release(source, span.end);
  }

  /** One of these registers, empty. */
  @inline
  private vacate(registers: Registers): Location {
    const allowed = registers & ~this.pinned;
    const free = allowed & this.callerSaved & ~this.occupied;
    return free !== 0 ? firstOf(free) : this.evictOneOf(allowed);
  }

  private evictOneOf(allowed: Registers): Location {
    let victims = prefer(allowed & (this.callerSaved | this.calleeSaved), this.callerSaved);
    if (victims === 0) {
      fail(FailureKind.Internal, `the instruction at position ${this.position} needs more registers than there are`);
      return firstOf(this.callerSaved);
    }
    victims = prefer(prefer(victims, ~this.unsaved), -(this.lastVictim << 1));
    this.lastVictim = victims & -victims;
    if ((this.lastVictim & this.occupied) !== 0) this.evict(firstOf(victims));
    return firstOf(victims);
  }

  /** The operands that have been placed there, and did not insist, go to the slot too. */
  private evict(register: Location): void {
    const span = this.holders[indexOf(register)];
    this.dying &= ~bitOf(register);
    this.evictAll(bitOf(register));
    for (let use = this.instruction.operands; use !== null; use = use!.next) {
      if (use.location === register && !use.is(MOVED)) use.location = span.slot;
    }
  }

  private evictAll(registers: Registers): void {
    for (let rest = registers & this.unsaved & ~this.dying; rest !== 0; rest &= rest - 1) {
      const span = this.holders[ctz(rest) as i32];
      this.takeSlot(span, this.position);
      this.code.addMove(this.block, this.position, span.type, span.register, span.slot);
    }
    this.releaseAll(registers & this.occupied, this.position);
  }

  private takeSlot(span: Span, start: Position): void {
    this.store(span, this.slots.take(span.type, start, max(span.end, start + 1)), start);
  }

  @inline
  private store(span: Span, slot: Location, start: Position): void {
    span.slot = slot;
    if (DecisionLog.current) DecisionLog.current!.noteStay(span.value, slot, start, span.end);
  }

  @inline
  private hold(span: Span, register: Location, start: Position): void {
    const bit = bitOf(register);
    span.register = register;
    this.holders[indexOf(register)] = span;
    this.occupied |= bit;
    this.everUsed |= bit;
    if (span.slot === NO_LOCATION) this.unsaved |= bit;
    if (DecisionLog.current) DecisionLog.current!.noteStay(span.value, register, start, start);
  }

  @inline
  private releaseAll(registers: Registers, end: Position): void {
    for (let rest = registers; rest !== 0; rest &= rest - 1) this.release(firstOf(rest), end);
  }

  @inline
  private release(register: Location, end: Position): void {
    const span = this.holders[indexOf(register)];
    span.register = NO_LOCATION;
    this.occupied &= ~bitOf(register);
    this.unsaved &= ~bitOf(register);
    if (DecisionLog.current) DecisionLog.current!.noteDeparture(span.value, end);
  }
}

/** @inline */
function isConstant(operand: Operand): bool {
  return kindOf(operand.location) === LocationKind.Constant;
}

/** @inline Narrows a set, unless nothing would be left. */
function prefer(registers: Registers, preferred: Registers): Registers {
  return (registers & preferred) !== 0 ? registers & preferred : registers;
}
