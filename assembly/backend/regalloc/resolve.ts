// Writes the allocation into the operands, and adds the moves that it implies: where a value changes its place within
// a block or along an edge, into phis, and to and from the places that instructions fix. The moves of one gap are
// simultaneous until parallel-move.ts orders them.

import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { MachineBlock, MachineCode } from "../machine/code";
import { Convention } from "../machine/convention";
import { DEFINES, Instruction, MOVED, Move, Position } from "../machine/instruction";
import { inRegister, isRegister, Location, NO_LOCATION, NO_REGISTER } from "../machine/location";
import { Interval, Lifetime } from "./live-range";
import { Timeline } from "./timeline";

/** @inline */
function placeOf(interval: Interval): Location {
  const range = interval.range;
  return range.register === NO_REGISTER ? range.group.slot : inRegister(range.group.registerClass, range.register);
}

/** A store that is needed unless the value is stored where it is defined. */
@unmanaged
class Store {
  block: MachineBlock;
  position: Position;
  source: Location;
}

@unmanaged
export class Resolver {
  private timeline: Timeline;
  private code: MachineCode;
  private convention: Convention;
  /** By block index: how many more intervals that need the frame begin here than have ended before. */
  private frameDemand: Slice<i32>;
  // For the value at hand.
  private pieces: Vector<Interval>;
  private stores: Vector<Store>;
  private storeCost: f32;

  static create(timeline: Timeline, convention: Convention): Resolver {
    const resolver = allocate<Resolver>();
    resolver.timeline = timeline;
    resolver.code = timeline.code;
    resolver.convention = convention;
    resolver.frameDemand = Slice.create<i32>(timeline.code.blocks.length + 1);
    resolver.pieces = Vector.create<Interval>();
    resolver.stores = Vector.create<Store>();
    return resolver;
  }

  run(): void {
    const timeline = this.timeline;
    const code = this.code;
    code.moves = Slice.create<Move | null>(code.positionCount);
    for (let i = 0; i < timeline.lifetimes.length; i++) {
      const lifetime = timeline.lifetimes[i];
      if (!code.isAllFramed) this.demandFrame(lifetime);
      if (!this.placeOperands(lifetime)) this.connectPieces(lifetime);
    }
    for (let i = 0; i < timeline.constrained.length; i++) this.moveFixedOperands(timeline.constrained[i]);
    for (let i = 0, demand = 0; i < code.blocks.length; i++) {
      const block = code.blocks[i];
      demand += this.frameDemand[i];
      if (demand > 0) block.needsFrame = true;
      if (block.phiInputs) this.movePhiInputs(block);
    }
  }

  /** Returns whether the value has one place for all its life. */
  @inline
  private placeOperands(lifetime: Lifetime): bool {
    const home = placeOf(lifetime.firstInterval);
    let stays = true;
    for (let piece: Interval | null = lifetime.firstInterval; piece !== null; piece = piece.nextOfValue) {
      const place = placeOf(piece);
      stays = stays && place === home;
      for (let use = piece.firstUse; use !== null && use.position < piece.end; use = use!.nextOfValue) {
        use.location = place;
      }
    }
    return stays;
  }

  /** Wherever the value is in a slot or a callee-saved register. */
  private demandFrame(lifetime: Lifetime): void {
    const timeline = this.timeline;
    const callerSaved = this.convention.file(lifetime.group.registerClass).callerSaved;
    for (let piece: Interval | null = lifetime.firstInterval; piece !== null; piece = piece.nextOfValue) {
      const register = piece.range.register;
      if (register !== NO_REGISTER && (callerSaved & (1 << register)) !== 0) continue;
      this.frameDemand[timeline.blockAt(piece.start).flow.index] += 1;
      this.frameDemand[timeline.blockAt(piece.end - 1).flow.index + 1] -= 1;
    }
  }

  /** Every move has a register on one side, so it is enough to look around the pieces that are in one. */
  private connectPieces(lifetime: Lifetime): void {
    const pieces = this.pieces;
    pieces.length = 0;
    this.stores.length = 0;
    this.storeCost = 0;
    for (let piece: Interval | null = lifetime.firstInterval; piece !== null; piece = piece.nextOfValue) {
      pieces.push(piece);
    }
    for (let i = 0; i < pieces.length; i++) {
      const piece = pieces[i];
      const block = this.timeline.blockAt(piece.start);
      if (i > 0 && piece.start !== block.start) {
        this.connect(lifetime, block, piece.start, placeOf(pieces[i - 1]), placeOf(piece));
      }
      if (lifetime.isGlobal && piece.range.register !== NO_REGISTER) this.connectEdges(lifetime, piece);
    }
    this.placeStores(lifetime);
  }

  /** The edges into a piece, and those that lead from it into memory. */
  private connectEdges(lifetime: Lifetime, piece: Interval): void {
    const code = this.code;
    const place = placeOf(piece);
    const last = this.timeline.blockAt(piece.end - 1).flow.index;
    for (let index = this.timeline.blockAt(piece.start).flow.index; index <= last; index++) {
      const block = code.blocks[index];
      const predecessorCount =
        block.start >= piece.start && block !== lifetime.block ? block.flow.predecessors.length : 0;
      for (let i = 0; i < predecessorCount; i++) {
        const source = code.predecessor(block, i);
        if (source.end > piece.start && source.end <= piece.end) continue;
        this.connectEdge(lifetime, source, block, this.placeAt(source.end - 1), place);
      }
      for (let i = 0; block.end <= piece.end && i < block.flow.successors.length; i++) {
        const target = code.successor(block, i);
        if (target === lifetime.block || (target.start >= piece.start && target.start < piece.end)) continue;
        const there = this.placeAt(target.start);
        if (there !== NO_LOCATION && !isRegister(there)) this.connectEdge(lifetime, block, target, place, there);
      }
    }
  }

  @inline
  private connectEdge(
    lifetime: Lifetime,
    source: MachineBlock,
    target: MachineBlock,
    from: Location,
    to: Location,
  ): void {
    const isFork = source.flow.end !== null;
    this.connect(lifetime, isFork ? target : source, isFork ? target.start : source.end, from, to);
  }

  private connect(lifetime: Lifetime, block: MachineBlock, position: Position, from: Location, to: Location): void {
    // An interval with no holes takes in blocks that are reached without passing the definition.
    if (from === to || from === NO_LOCATION) return;
    if (isRegister(to)) {
      this.code.addMove(block, position, lifetime.type, from, to);
      return;
    }
    const store = allocate<Store>();
    store.block = block;
    store.position = position;
    store.source = from;
    this.stores.push(store);
    this.storeCost += block.flow.frequency;
  }

  /** A value never changes, so one store at its definition serves for all, if that is no hotter. */
  private placeStores(lifetime: Lifetime): void {
    const definition = lifetime.definition;
    const slot = lifetime.group.slot;
    if (!isRegister(definition.location)) {
      lifetime.isStoredAtDefinition = true;
    } else if (this.stores.length > 0 && lifetime.block.flow.frequency <= this.storeCost) {
      lifetime.isStoredAtDefinition = true;
      lifetime.block.needsFrame = true;
      this.code.addMove(lifetime.block, (definition.position & ~1) + 2, lifetime.type, definition.location, slot);
    } else {
      for (let i = 0; i < this.stores.length; i++) {
        const store = this.stores[i];
        this.code.addMove(store.block, store.position, lifetime.type, store.source, slot);
      }
    }
  }

  /** `NO_LOCATION` where the value at hand is dead. */
  private placeAt(position: Position): Location {
    const pieces = this.pieces;
    let low = 0;
    for (let high = pieces.length - 1; low < high; ) {
      const middle = (low + high) >> 1;
      if (pieces[middle].end <= position) low = middle + 1;
      else high = middle;
    }
    return pieces[low].start <= position && position < pieces[low].end ? placeOf(pieces[low]) : NO_LOCATION;
  }

  private moveFixedOperands(instruction: Instruction): void {
    for (let operand = instruction.operands; operand !== null; operand = operand!.next) {
      if (!operand.is(MOVED)) continue;
      const block = this.timeline.blockAt(operand.position);
      if (operand.is(DEFINES))
        this.code.addMove(block, operand.position, operand.type, operand.fixed, operand.location);
      else this.code.addMove(block, operand.position + 1, operand.type, operand.location, operand.fixed);
    }
  }

  private movePhiInputs(block: MachineBlock): void {
    const lifetimeOf = this.timeline.lifetimeOf;
    let input = block.phiInputs;
    for (let phi = this.code.successor(block, 0).phis; phi !== null; phi = phi!.next, input = input!.next) {
      const source = input!.location;
      const lifetime = lifetimeOf[input!.value];
      const isInSlot = isRegister(source) && lifetime.isStoredAtDefinition && lifetime.group.slot === phi.location;
      if (!isInSlot) this.code.addMove(block, block.end, phi.type, source, phi.location);
    }
  }
}
