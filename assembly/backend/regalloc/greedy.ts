// The greedy allocator, for one class of registers. Ranges come longest first. Each tries its hints, then any free
// register, then evicts ranges that weigh less. The blocked and the evicted wait until all others are placed, so that
// they are split with the conflicts known. It ends because an evicted range never evicts, each split starts a new
// generation, and the last generation's ranges are so short that nothing evicts them.

import { Optimizations } from "../../model/optimizations";
import { allocate } from "../../support/arena";
import { FailureKind, fail } from "../../support/failure";
import { Slice, Vector } from "../../support/vector";
import { RegisterFile } from "../machine/convention";
import { MOVED, NEEDS_REGISTER } from "../machine/instruction";
import { isRegister, NO_REGISTER, Register, RegisterSet, registerOf } from "../machine/location";
import { DecisionLog, Verdict } from "./decisions";
import { Group, LiveRange } from "./live-range";
import { Occupancy } from "./occupancy";
import { RangeQueue } from "./queue";
import { LAST_GENERATION, Splitter } from "./splitting";
import { Timeline } from "./timeline";

/** A callee-saved register's first range must save this much per call of the function: a push and a pop. */
const SAVE_COST: f32 = 2;
/** A value in a caller-saved register is stored before each call and loaded after it. */
const CROSSING_COST: f32 = 2;
/** Added to lengths in weights, so that among short ranges frequency counts and not chance. */
const LENGTH_BIAS: i32 = 32;
/** A range with a hint goes before those up to this many times as long, which might take its register for nothing. */
const HINT_PRIORITY: u32 = 16;
/** Turns a benefit into a priority that still tells cold ranges apart. */
const BENEFIT_SCALE: f32 = 64;
/** Once the occupancy's budget is spent, no longer range gets a register. */
const AFFORDABLE_LENGTH: i32 = 256;

@unmanaged
export class GreedyAllocator {
  /** The callee-saved registers in use. */
  saved: RegisterSet;
  private timeline: Timeline;
  private file: RegisterFile;
  private occupancy: Occupancy;
  private splitter: Splitter;
  private waiting: RangeQueue;
  private blocked: RangeQueue;
  private victims: Vector<LiveRange>;

  static create(timeline: Timeline, file: RegisterFile, optimizations: Optimizations): GreedyAllocator {
    const allocator = allocate<GreedyAllocator>();
    allocator.timeline = timeline;
    allocator.file = file;
    allocator.occupancy = Occupancy.create(file.callerSaved | file.calleeSaved, timeline.code.positionCount);
    allocator.splitter = Splitter.create(timeline, file, allocator.occupancy, optimizations);
    allocator.waiting = RangeQueue.create();
    allocator.blocked = RangeQueue.create();
    allocator.victims = Vector.create<LiveRange>();
    return allocator;
  }

  /** `framed`, by block index, is where the calls need a frame. Null if that is everywhere. */
  add(group: Group, framed: Slice<bool> | null): void {
    const range = LiveRange.create(group, 0);
    range.first = group.first;
    this.measure(range);
    if (framed !== null && range.crossesCalls && this.splitter.splitAtFrame(range, framed)) this.takeChildren();
    else this.enqueue(range);
  }

  run(): void {
    while (!this.waiting.isEmpty || !this.blocked.isEmpty) {
      if (!this.waiting.isEmpty) {
        const range = this.waiting.pop();
        if (this.isUnaffordable(range)) this.shatter(range);
        else if (!this.tryFree(range) && !this.tryEvicting(range)) this.giveUp(range);
      } else {
        const range = this.blocked.pop();
        if (this.isUnaffordable(range)) this.shatter(range);
        else if (!this.tryFree(range)) this.split(range);
      }
    }
    this.offerSecondChance();
  }

  @inline
  private enqueue(range: LiveRange): void {
    const isHinted = range.hint !== NO_REGISTER && !range.crossesCalls;
    this.waiting.push(range, (range.length as u32) * (isHinted ? HINT_PRIORITY : 1));
  }

  private giveUp(range: LiveRange): void {
    const log = DecisionLog.current;
    const file = this.file;
    if (log) log.noteBlocked(range, (file.callerSaved | file.calleeSaved) & ~range.forbidden, this.candidates(range));
    this.block(range);
  }

  private block(range: LiveRange): void {
    if (range.weight < Infinity) this.blocked.push(range, min(range.benefit * BENEFIT_SCALE, 1e9 as f32) as u32);
    else fail(FailureKind.Internal, `the instruction at position ${range.start} needs more registers than there are`);
  }

  private split(range: LiveRange): void {
    this.splitter.split(range, this.file.callerSaved | this.saved);
    this.takeChildren();
  }

  @inline
  private isUnaffordable(range: LiveRange): bool {
    return this.occupancy.isSpent && range.length > AFFORDABLE_LENGTH;
  }

  /** Leaves a range in memory but for single instructions. */
  private shatter(range: LiveRange): void {
    if (DecisionLog.current) DecisionLog.current!.note(Verdict.Unaffordable, range);
    range.generation = LAST_GENERATION;
    this.split(range);
  }

  private takeChildren(): void {
    const children = this.splitter.children;
    for (let i = 0; i < children.length; i++) {
      this.measure(children[i]);
      this.enqueue(children[i]);
    }
  }

  private measure(range: LiveRange): void {
    const timeline = this.timeline;
    let useCost: f32 = 0;
    let hintCost: f32 = 0;
    let needsRegister = 0;
    for (let interval = range.first; interval !== null; interval = interval!.next) {
      const start = interval.start;
      const end = interval.end;
      interval.range = range;
      range.last = interval;
      range.length += end - start;
      range.forbidden |= timeline.clobbers(this.file, range.group.isLostInCalls, start, end);
      if (timeline.crossesCall(start, end)) range.callCost += timeline.callCost(start, end);
      for (let use = interval.firstUse; use !== null && use.position < end; use = use!.nextOfValue) {
        useCost += use.cost;
        needsRegister |= i32(use.is(NEEDS_REGISTER));
        if (use.is(MOVED) && isRegister(use.fixed) && use.cost >= hintCost) {
          range.hint = registerOf(use.fixed);
          hintCost = use.cost;
        }
      }
    }
    range.needsRegister = needsRegister !== 0;
    const isMinimal = range.needsRegister && range.end - (range.start & ~1) <= 2;
    range.useCost = useCost;
    range.weight = isMinimal ? Infinity : useCost / ((range.length + LENGTH_BIAS) as f32);
    range.benefit = isMinimal ? Infinity : range.crossesCalls ? min(useCost, range.callCost * CROSSING_COST) : useCost;
  }

  @inline
  private candidates(range: LiveRange): RegisterSet {
    const isWorthSaving = !range.crossesCalls || range.benefit >= SAVE_COST;
    return (this.file.callerSaved | (isWorthSaving ? this.file.calleeSaved : this.saved)) & ~range.forbidden;
  }

  private tryFree(range: LiveRange): bool {
    const candidates = this.candidates(range);
    const callerSaved = candidates & this.file.callerSaved;
    const hintable = range.isFrameless ? callerSaved : candidates;
    const partner = range.group.partner;
    const sibling = hintable & setOfOne(range.group.register);
    const wanted = hintable & setOfOne(range.hint);
    const copied = partner ? hintable & setOfOne(partner.root.register) : 0;
    const rest = candidates & ~(sibling | wanted | copied);
    return (
      this.tryEach(range, sibling) ||
      this.tryEach(range, wanted) ||
      this.tryEach(range, copied) ||
      this.tryEach(range, rest & callerSaved) ||
      this.tryEach(range, rest & this.saved) ||
      this.tryEach(range, rest & ~callerSaved & ~this.saved)
    );
  }

  @inline
  private tryEach(range: LiveRange, registers: RegisterSet): bool {
    let rest = registers;
    while (rest !== 0 && !this.occupancy.fits(range, ctz(rest))) rest &= rest - 1;
    if (rest !== 0) this.assign(range, ctz(rest));
    return rest !== 0;
  }

  /**
   * Callee-saved registers are few and are wanted for long, so they go to the ranges that gain most in all. Others go
   * to the densest, since what a short range displaces can come back right behind it.
   */
  private tryEvicting(range: LiveRange): bool {
    const victims = this.victims;
    const byBenefit = range.crossesCalls;
    let lowest = byBenefit ? range.benefit : range.weight;
    let best = NO_REGISTER;
    for (let rest = this.candidates(range); rest !== 0; rest &= rest - 1) {
      const price = this.occupancy.conflicts(range, ctz(rest), byBenefit, lowest, victims);
      if (price >= lowest) continue;
      lowest = price;
      best = ctz(rest);
    }
    if (best === NO_REGISTER) return false;
    this.occupancy.conflicts(range, best, byBenefit, Infinity, victims);
    for (let i = 0; i < victims.length; i++) {
      if (DecisionLog.current) DecisionLog.current!.noteEviction(victims[i], range, best);
      this.occupancy.release(victims[i]);
      this.block(victims[i]);
    }
    this.assign(range, best);
    return true;
  }

  private assign(range: LiveRange, register: Register): void {
    this.occupancy.assign(range, register);
    range.group.register = register;
    this.saved |= (1 << register) & this.file.calleeSaved;
  }

  /** What splitting left over may find a register after all. That helps only while none of its group is in memory. */
  private offerSecondChance(): void {
    const remainders = this.splitter.remainders;
    for (let i = remainders.length - 1; i >= 0; i--) {
      const range = remainders[i];
      const group = range.group;
      if (group.isSpilled) continue;
      let usable = this.occupancy.isSpent ? 0 : this.file.callerSaved | this.saved;
      for (let interval = range.first; interval !== null && usable !== 0; interval = interval!.next) {
        usable &= ~this.timeline.clobbers(this.file, group.isLostInCalls, interval.start, interval.end);
      }
      group.isSpilled = !this.tryEach(range, usable & setOfOne(group.register)) && !this.tryEach(range, usable);
      if (group.isSpilled) this.timeline.hasSpills = true;
    }
  }
}

/** @inline */
function setOfOne(register: Register): RegisterSet {
  return register === NO_REGISTER ? 0 : 1 << register;
}
