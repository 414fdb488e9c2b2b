// What the allocator decided and why, kept only while a function is being explained.

import { allocate } from "../../support/arena";
import { Vector } from "../../support/vector";
import { Position, VirtualRegister } from "../machine/instruction";
import { classOfType, isRegister, Location, NO_REGISTER, Register, RegisterSet, registerOf } from "../machine/location";
import { Group, Interval, LiveRange } from "./live-range";
import { Timeline } from "./timeline";

export const enum Verdict {
  Evicted,
  /** Each register that it may have is taken by what it cannot evict. */
  Outweighed,
  /** Calls clobber the caller-saved registers, and it gains too little to start using another. */
  NotWorthSaving,
  /** No register keeps it through the instructions that it crosses. */
  Clobbered,
  /** The search for conflicts has spent its budget. */
  Unaffordable,
  SplitAtFrame,
  SplitAtLoops,
  SplitAroundCalls,
  SplitAtConflicts,
  SplitAtUses,
}

/** A split takes a range's intervals from it, so its extent is noted here. */
export class Decision {
  readonly value: VirtualRegister;
  readonly start: Position;
  readonly end: Position;
  /** For an eviction: who took which register. */
  winner: LiveRange | null = null;
  winningValue: VirtualRegister = 0;
  register: Register = NO_REGISTER;
  /** For a split: the ranges that it made. */
  readonly parts: LiveRange[] = [];

  constructor(
    readonly verdict: Verdict,
    readonly range: LiveRange,
  ) {
    this.value = range.first!.lifetime.definition.value;
    this.start = range.start;
    this.end = range.end;
  }
}

export class DecisionLog {
  static current: DecisionLog | null = null;

  timeline: Timeline | null = null;
  readonly decisions: Decision[] = [];

  note(verdict: Verdict, range: LiveRange): Decision {
    const decision = new Decision(verdict, range);
    this.decisions.push(decision);
    return decision;
  }

  noteEviction(victim: LiveRange, winner: LiveRange, register: Register): void {
    const decision = this.note(Verdict.Evicted, victim);
    decision.winner = winner;
    decision.winningValue = winner.first!.lifetime.definition.value;
    decision.register = register;
  }

  /** `intact` has the registers that nothing clobbers while it lives, and `candidates` those of them that it tried. */
  noteBlocked(range: LiveRange, intact: RegisterSet, candidates: RegisterSet): void {
    if (intact === 0) this.note(Verdict.Clobbered, range);
    else this.note(candidates === intact ? Verdict.Outweighed : Verdict.NotWorthSaving, range);
  }

  /** For the quick allocator, which has no ranges: adds one for a value's stay in one place. */
  noteStay(value: VirtualRegister, place: Location, start: Position, end: Position): void {
    const lifetime = this.timeline!.lifetimeOf[value];
    const range = LiveRange.create(allocate<Group>(), 0);
    range.group.registerClass = classOfType(lifetime.type);
    range.group.slot = place;
    range.append(Interval.create(lifetime, start, end, lifetime.definition));
    range.last.nextOfValue = lifetime.firstInterval;
    lifetime.firstInterval = range.last;
    if (isRegister(place)) range.register = registerOf(place);
  }

  /** Ends a value's latest stay in a register. */
  noteDeparture(value: VirtualRegister, end: Position): void {
    let stay = this.timeline!.lifetimeOf[value].firstInterval;
    while (stay.range.register === NO_REGISTER) stay = stay.nextOfValue!;
    stay.end = end;
  }

  /** Completes the split that was noted last. */
  noteParts(children: Vector<LiveRange>, remainder: LiveRange): void {
    const decision = this.decisions[this.decisions.length - 1];
    for (let i = 0; i < children.length; i++) decision.parts.push(children[i]);
    if (remainder.first) decision.parts.push(remainder);
  }
}
