// What the allocator works on. A value lives in intervals of positions. Values that want one register and never live
// at once form a group, which starts as one live range; splitting deals its intervals out to smaller ones.

import { Type } from "../../ir/graph/type";
import { allocate } from "../../support/arena";
import { Vector } from "../../support/vector";
import { MachineBlock } from "../machine/code";
import { Operand, Position } from "../machine/instruction";
import { Location, NO_REGISTER, Register, RegisterClass, RegisterSet } from "../machine/location";

/** The life of one virtual register. */
@unmanaged
export class Lifetime {
  /** Heads the list of the value's operands, by position. */
  definition: Operand;
  lastUse: Operand;
  /** The block of the definition. All other blocks in which it lives come later. */
  block: MachineBlock;
  /** Where the last use in that block ends. */
  localEnd: Position;
  isGlobal: bool;
  /** Its slot holds it for all its life. */
  isStoredAtDefinition: bool;
  /** Heads the list through `Interval.nextOfValue`. */
  firstInterval: Interval;
  /** Possibly one that has since joined another: see `Group.root`. */
  group: Group;

  @inline
  get type(): Type {
    return this.definition.type;
  }
}

/** The positions from `start` up to `end` in the life of one value. */
@unmanaged
export class Interval {
  start: Position;
  end: Position;
  lifetime: Lifetime;
  /** The value's first operand at `start` or later, which may lie past `end`. */
  firstUse: Operand | null;
  range: LiveRange;
  /** In the group, and later in the range. */
  next: Interval | null;
  nextOfValue: Interval | null;

  @inline
  static create(lifetime: Lifetime, start: Position, end: Position, use: Operand | null): Interval {
    const interval = allocate<Interval>();
    interval.start = start;
    interval.end = end;
    interval.lifetime = lifetime;
    let first: Operand | null = use;
    while (first !== null && first.position < start) first = first.nextOfValue;
    interval.firstUse = first;
    return interval;
  }

  /** Ends this interval at `position`, and puts the rest right behind it. */
  cut(position: Position): void {
    const rest = Interval.create(this.lifetime, position, this.end, this.firstUse);
    rest.next = this.next;
    rest.nextOfValue = this.nextOfValue;
    this.end = position;
    this.next = rest;
    this.nextOfValue = rest;
  }
}

/** See interval-index.ts. */
@unmanaged
export class IntervalIndex {
  /** In order. */
  intervals: Vector<Interval>;
  /** The steps that searches have taken past the intervals that it lacks. */
  walked: i32;
}

@unmanaged
export class Group {
  /** The group that this one has joined. */
  parent: Group | null;
  /** Until allocation starts: its intervals, how many they are, and the one where the last search ended. */
  first: Interval;
  count: i32;
  cursor: Interval;
  index: IntervalIndex | null;
  end: Position;
  registerClass: RegisterClass;
  /** No register keeps its values across a call: they are vectors, or references that must be spilled. */
  isLostInCalls: bool;
  /** The register that one of its ranges got last. */
  register: Register;
  /** A group that it is copied to or from. */
  partner: Group | null;
  slot: Location;
  /** It lies in one block and crosses no call. */
  isTemporary: bool;
  isSplit: bool;
  isSpilled: bool;

  @inline
  get root(): Group {
    let group: Group = this;
    while (group.parent) {
      const parent = group.parent!;
      if (parent.parent) group.parent = parent.parent;
      group = parent;
    }
    return group;
  }
}

/** Intervals of one group that get one location. */
@unmanaged
export class LiveRange {
  group: Group;
  first: Interval | null;
  last: Interval;
  /** In a queue. */
  next: LiveRange | null;
  register: Register;
  /** How many splits it took to make it. */
  generation: i32;
  /** The search that last counted it as a conflict. */
  stamp: i32;
  /** Lies where the function would rather have no frame. */
  isFrameless: bool;

  // Measured once the intervals are complete.
  needsRegister: bool;
  length: i32;
  /** The costs of its operands, and the frequencies of the calls that it crosses. */
  useCost: f32;
  callCost: f32;
  /** What a register for all of it saves. Infinite, like the weight, if it cannot do without. */
  benefit: f32;
  /** Its cost per position. */
  weight: f32;
  /** Clobbered while it lives. */
  forbidden: RegisterSet;
  /** Where an instruction wants it. */
  hint: Register;

  @inline
  static create(group: Group, generation: i32): LiveRange {
    const range = allocate<LiveRange>();
    range.group = group;
    range.generation = generation;
    range.register = NO_REGISTER;
    range.hint = NO_REGISTER;
    return range;
  }

  @inline
  get start(): Position {
    return this.first!.start;
  }

  @inline
  get end(): Position {
    return this.last.end;
  }

  @inline
  get crossesCalls(): bool {
    return this.callCost > 0;
  }

  append(interval: Interval): void {
    if (this.first) this.last.next = interval;
    else this.first = interval;
    this.last = interval;
    interval.next = null;
    interval.range = this;
  }
}
