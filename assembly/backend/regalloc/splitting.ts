// Splits a range that found no register. Each strategy only marks regions of positions; the parts of the range inside
// them try again, and the remainder, which never needs a register, is bound for memory. Regions begin and end between
// instructions.

import { Loop } from "../../ir/flow/block";
import { enables, Optimization, Optimizations } from "../../model/optimizations";
import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { RegisterFile } from "../machine/convention";
import { NEEDS_REGISTER, Operand, Position } from "../machine/instruction";
import { RegisterSet } from "../machine/location";
import { DecisionLog, Verdict } from "./decisions";
import { Interval, LiveRange } from "./live-range";
import { Occupancy } from "./occupancy";
import { Timeline } from "./timeline";

/** Each generation goes over the uses again. From this one on, ranges are split only at conflicts. */
const STRUCTURAL_GENERATIONS: i32 = 5;
/** From this one on, they are cut into single instructions. */
export const LAST_GENERATION: i32 = 7;
/** Between two uses, a value is reloaded after at most this many calls. More would bloat cold code. */
const MOST_RELOADS_PER_GAP: i32 = 4;
/** A range whose uses outweigh its calls by this much, and that crosses only so many, leaves its register for those alone. */
const RARE_CALL_RATIO: f32 = 4;
const MOST_RARE_CALLS: i32 = 16;

/** @inline The start of the instruction that a use belongs to or follows. */
function before(use: Operand): Position {
  return use.position & ~1;
}

@unmanaged
export class Splitter {
  /** The ranges that the last split made for another try. */
  children: Vector<LiveRange>;
  /** Those of all splits so far. */
  remainders: Vector<LiveRange>;
  private timeline: Timeline;
  private file: RegisterFile;
  private optimizations: Optimizations;
  private occupancy: Occupancy;
  /** The uses of the range at hand that gain from a register. */
  private uses: Vector<Operand>;
  private calls: Vector<Position>;
  /** The start and end of each region, ascending. */
  private bounds: Vector<Position>;
  /** The first interval that the next question about free registers can concern. */
  private cursor: Interval | null;

  static create(timeline: Timeline, file: RegisterFile, occupancy: Occupancy, optimizations: Optimizations): Splitter {
    const splitter = allocate<Splitter>();
    splitter.children = Vector.create<LiveRange>();
    splitter.remainders = Vector.create<LiveRange>();
    splitter.timeline = timeline;
    splitter.file = file;
    splitter.optimizations = optimizations;
    splitter.occupancy = occupancy;
    splitter.uses = Vector.create<Operand>();
    splitter.calls = Vector.create<Position>();
    splitter.bounds = Vector.create<Position>();
    return splitter;
  }

  /** `usable` has the registers that cost nothing to start using. */
  split(range: LiveRange, usable: RegisterSet): void {
    const strategies = range.generation < LAST_GENERATION ? this.optimizations : 0;
    const structural = range.generation < STRUCTURAL_GENERATIONS ? strategies : 0;
    let verdict = Verdict.SplitAtLoops;
    this.collectUses(range);
    this.bounds.length = 0;
    const avoidsCalls = enables(structural, Optimization.CallSplitting) && range.crossesCalls;
    if (avoidsCalls) this.collectCalls(range);
    if (avoidsCalls && range.benefit * RARE_CALL_RATIO < range.useCost && this.calls.length <= MOST_RARE_CALLS) {
      this.markAroundCalls(range, true);
      verdict = Verdict.SplitAroundCalls;
    } else if (enables(structural, Optimization.LoopSplitting) && this.spansLoops(range)) {
      this.markLoops(range);
    } else if (avoidsCalls && range.benefit < range.useCost) {
      this.markAroundCalls(range, false);
      verdict = Verdict.SplitAroundCalls;
    } else {
      verdict = enables(strategies, Optimization.ConflictSplitting) ? Verdict.SplitAtConflicts : Verdict.SplitAtUses;
      this.markUntilConflicts(range, verdict === Verdict.SplitAtConflicts ? usable : 0);
    }
    const remainder = this.carve(range, verdict);
    if (remainder.first) this.remainders.push(remainder);
  }

  /** Parts the blocks that can do without a frame from the rest. False if the range has none of those. */
  splitAtFrame(range: LiveRange, framed: Slice<bool>): bool {
    const timeline = this.timeline;
    const blocks = timeline.code.blocks;
    this.bounds.length = 0;
    for (let interval = range.first; interval !== null; interval = interval!.next) {
      const last = timeline.blockAt(interval.end - 1).flow.index;
      for (let index = timeline.blockAt(interval.start).flow.index; index <= last; index++) {
        if (!framed[index]) this.extendOrMark(blocks[index].start, blocks[index].end);
      }
    }
    if (this.bounds.length === 0) return false;
    const inside = this.carve(range, Verdict.SplitAtFrame);
    this.children[0].isFrameless = true;
    this.children.push(inside);
    return true;
  }

  private collectUses(range: LiveRange): void {
    this.uses.length = 0;
    for (let interval = range.first; interval !== null; interval = interval!.next) {
      for (let use = interval.firstUse; use !== null && use.position < interval.end; use = use!.nextOfValue) {
        if (use.cost > 0) this.uses.push(use);
      }
    }
  }

  private collectCalls(range: LiveRange): void {
    const timeline = this.timeline;
    this.calls.length = 0;
    for (let interval = range.first; interval !== null; interval = interval!.next) {
      const end = timeline.endCall(interval.end);
      for (let call = timeline.firstCall(interval.start); call < end; call++) this.calls.push(timeline.calls[call]);
    }
  }

  private spansLoops(range: LiveRange): bool {
    const timeline = this.timeline;
    const last = range.end - 1;
    return timeline.entersLoop(range.start, last) || timeline.blockAt(range.start).flow.loop !== this.loopAround(range);
  }

  private loopAround(range: LiveRange): Loop {
    const timeline = this.timeline;
    const first = timeline.blockAt(range.start).flow;
    return timeline.code.schedule.commonLoop(first.loop, timeline.blockAt(range.end - 1).flow.loop);
  }

  /**
   * A region for each outermost loop that uses the range, and one for each stretch of uses between loops. So moves go
   * before and after loops, and a nest that does not use the value finds it in memory throughout.
   */
  private markLoops(range: LiveRange): void {
    const timeline = this.timeline;
    const blocks = timeline.code.blocks;
    const around = this.loopAround(range);
    const bounds = this.bounds;
    let isStretchOpen = false;
    for (let i = 0; i < this.uses.length; i++) {
      let start = before(this.uses[i]);
      let end = start + 2;
      if (bounds.length > 0 && end <= bounds.last) continue;
      let loop = timeline.blockAt(start).flow.loop;
      const isInLoop = loop !== around;
      if (isInLoop) {
        loop = timeline.code.schedule.enclosingLoop(loop, around.depth + 1);
        start = blocks[loop.header.index].start;
        end = blocks[loop.header.index + loop.blockCount - 1].end;
      }
      if (bounds.length > 0 && start > bounds.last && !timeline.entersLoop(bounds.last - 1, start - 1)) {
        const isPlain = isStretchOpen && !isInLoop;
        if (isPlain || !timeline.crossesCall(bounds.last, start)) {
          if (isStretchOpen) bounds[bounds.length - 1] = start;
          else this.mark(bounds.last, start);
          isStretchOpen = true;
        }
      }
      if (isStretchOpen && !isInLoop) this.extendOrMark(start, end);
      else this.mark(start, end);
      isStretchOpen = !isInLoop;
    }
  }

  /** For a range whose calls are colder than its uses: everything but those calls, and unless they `areRare`, the gaps that they fill. */
  private markAroundCalls(range: LiveRange, areRare: bool): void {
    const timeline = this.timeline;
    const calls = this.calls;
    const uses = this.uses;
    let start = range.start & ~1;
    for (let first = 0, end = 0, next = 0; first < calls.length; first = end) {
      while (next < uses.length && uses[next].position <= calls[first]) next++;
      const limit = next < uses.length ? uses[next].position : range.end;
      let reloads = 0;
      let reloadCost: f32 = 0;
      for (; end < calls.length && calls[end] < limit; end++) {
        if (end > first && timeline.blockAt(calls[end]) === timeline.blockAt(calls[end - 1])) continue;
        reloads++;
        reloadCost += timeline.blockAt(calls[end]).flow.frequency;
      }
      const isCrowded = !areRare && reloads > MOST_RELOADS_PER_GAP;
      const waitsForUse = !areRare && next < uses.length && (isCrowded || reloadCost >= uses[next].cost);
      for (let i = first; i < end; i++) {
        const continuesHole = waitsForUse || timeline.blockAt(calls[i]) === timeline.blockAt(start - 1);
        if (i === first || !(continuesHole || isCrowded)) this.mark(start, calls[i]);
        start = calls[i] + 2;
      }
      if (waitsForUse) start = max(start, before(uses[next]));
    }
    this.mark(start, range.end + (range.end & 1));
  }

  /**
   * Runs of uses, each as long as one register stays free. A run takes in only the uses that its first dominates, so
   * one load at its start serves all.
   */
  private markUntilConflicts(range: LiveRange, usable: RegisterSet): void {
    const timeline = this.timeline;
    const uses = this.uses;
    this.cursor = range.first;
    for (let first = 0, next = 0; first < uses.length; first = next) {
      let start = before(uses[first]);
      const block = timeline.blockAt(start).flow;
      let end = start + 2;
      // What an earlier split cut off arrives in a register, and a use right there should not go through memory.
      const arrives = first === 0 && range.generation > 0 && timeline.blockAt(range.start).flow === block;
      let free = arrives ? this.freeAmong(usable, range.start & ~1, end) : 0;
      if (free !== 0) start = range.start & ~1;
      else free = this.freeAmong(usable, start, end);
      let needsRegister: bool = false;
      for (; next < uses.length; next++) {
        const useEnd = before(uses[next]) + 2;
        if (useEnd > end) {
          if (free === 0 || !block.dominates(timeline.blockAt(useEnd - 1).flow)) break;
          free = this.freeAmong(free, end, useEnd);
          if (free === 0) break;
          end = useEnd;
        }
        needsRegister = needsRegister || uses[next].is(NEEDS_REGISTER);
      }
      if (needsRegister || end > start + 2) this.mark(start, end);
    }
  }

  /** The registers that are free wherever the range at hand lives from `start` up to `end`. */
  private freeAmong(registers: RegisterSet, start: Position, end: Position): RegisterSet {
    while (this.cursor!.end <= start) this.cursor = this.cursor!.next;
    let free = registers;
    for (let part = this.cursor; part !== null && part.start < end && free !== 0; part = part!.next) {
      const from = max(part.start, start);
      const to = min(part.end, end);
      free = this.occupancy.freeAmong(
        free & ~this.timeline.clobbers(this.file, part.range.group.isLostInCalls, from, to),
        from,
        to,
      );
    }
    return free;
  }

  private mark(start: Position, end: Position): void {
    if (start >= end) return;
    this.bounds.push(start);
    this.bounds.push(end);
  }

  private extendOrMark(start: Position, end: Position): void {
    const bounds = this.bounds;
    if (bounds.length > 0 && bounds.last >= start) bounds[bounds.length - 1] = end;
    else this.mark(start, end);
  }

  /** Deals the intervals out to a child for each region, or to one for all. Returns the rest. */
  private carve(range: LiveRange, verdict: Verdict): LiveRange {
    const isOneChild = verdict === Verdict.SplitAroundCalls || verdict === Verdict.SplitAtFrame;
    const log = DecisionLog.current;
    if (log) log.note(verdict, range);
    const bounds = this.bounds;
    const children = this.children;
    const remainder = LiveRange.create(range.group, range.generation + 1);
    range.group.isSplit = true;
    children.length = 0;
    let childBound = -1;
    for (let interval = range.first, bound = 0; interval !== null; ) {
      while (bound < bounds.length && bounds[bound] <= interval.start) bound++;
      if (bound < bounds.length && bounds[bound] < interval.end) interval.cut(bounds[bound]);
      const next = interval.next;
      if ((bound & 1) === 0) {
        remainder.append(interval);
      } else {
        if (children.length === 0 || (bound !== childBound && !isOneChild)) {
          children.push(LiveRange.create(range.group, remainder.generation));
          children.last.isFrameless = range.isFrameless;
        }
        childBound = bound;
        children.last.append(interval);
      }
      interval = next;
    }
    if (log) log.noteParts(children, remainder);
    return remainder;
  }
}
