// Finds the exact intervals in which each value lives. Values that leave their block are solved 64 at a time, a bit
// each, over only the blocks that those 64 span: the memory is one word per block, however many values there are.
//
// Values times blocks can still be quadratic, so there is a budget, to which each batch adds in proportion to its
// operands. In a batch that overdraws it, each value gets one interval with no holes. Such values overlap, and so cannot
// share a place with their phis. That is why only the costly batches are treated so, and not all that follow.

import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { MachineBlock, MachineCode } from "../machine/code";
import { Operand, Position } from "../machine/instruction";
import { Interval, Lifetime } from "./live-range";
import { Timeline } from "./timeline";

const BATCH_SIZE: i32 = 64;
/** Sweeps skip each run of 2 to this power of blocks in which none of the batch's values lives. */
const RUN_SHIFT: i32 = 5;
// The budgets. No function of python, esbuild or yosys needs 2% of the first two.
const LEAST_BLOCK_VISITS: i64 = 1 << 24;
const LEAST_HOLES: i32 = 1 << 19;
const BLOCK_VISITS_PER_OPERAND: i64 = 16;
const HOLES_PER_OPERAND: i32 = 1;
/** A batch may skip through the whole function so many times, at a visit for each run. */
const FREE_SWEEPS: i64 = 4;

export function findIntervals(timeline: Timeline): void {
  const lifetimes = timeline.lifetimes;
  let batch: Batch | null = null;
  for (let i = 0; i < lifetimes.length; i++) {
    const lifetime = lifetimes[i];
    const definition = lifetime.definition;
    lifetime.firstInterval = Interval.create(lifetime, definition.position, lifetime.localEnd, definition);
    if (!lifetime.isGlobal) continue;
    if (!batch) batch = Batch.create(timeline);
    batch.add(lifetime);
  }
  if (batch) batch.solve();
}

@unmanaged
class Batch {
  private timeline: Timeline;
  private code: MachineCode;
  /** By bit: the latest interval of each value. */
  private intervals: Vector<Interval>;
  /** The indices of the first and last block in which any of the values lives. */
  private low: i32;
  private high: i32;
  private visitsLeft: i64;
  private holesLeft: i32;
  /** By run of blocks: whether any of them has a bit in the tables below. */
  private isTouched: Slice<bool>;
  // By block index.
  private defined: Slice<u64>;
  private used: Slice<u64>;
  private liveIn: Slice<u64>;
  private liveOut: Slice<u64>;

  static create(timeline: Timeline): Batch {
    const batch = allocate<Batch>();
    const blockCount = timeline.code.blocks.length;
    batch.timeline = timeline;
    batch.code = timeline.code;
    batch.intervals = Vector.create<Interval>(BATCH_SIZE);
    batch.defined = Slice.create<u64>(blockCount);
    batch.used = Slice.create<u64>(blockCount);
    batch.liveIn = Slice.create<u64>(blockCount);
    batch.liveOut = Slice.create<u64>(blockCount);
    batch.isTouched = Slice.create<bool>((blockCount >> RUN_SHIFT) + 1);
    batch.visitsLeft = LEAST_BLOCK_VISITS;
    batch.holesLeft = LEAST_HOLES;
    return batch;
  }

  add(lifetime: Lifetime): void {
    if (this.intervals.length === BATCH_SIZE) this.solve();
    const bit = (1 as u64) << (this.intervals.length as u64);
    let index = lifetime.block.flow.index;
    if (this.intervals.length === 0) this.low = index;
    this.intervals.push(lifetime.firstInterval);
    this.defined[index] = this.defined[index] | bit;
    this.isTouched[index >> RUN_SHIFT] = true;
    let operands = 1;
    for (let use = lifetime.definition.nextOfValue; use !== null; use = use!.nextOfValue, operands++) {
      index = this.timeline.blockAt(use.position).flow.index;
      this.used[index] = this.used[index] | bit;
      this.isTouched[index >> RUN_SHIFT] = true;
    }
    this.visitsLeft += BLOCK_VISITS_PER_OPERAND * operands;
    this.holesLeft += HOLES_PER_OPERAND * operands;
    this.high = max(this.high, index);
  }

  solve(): void {
    const intervals = this.intervals;
    if (intervals.length === 0) return;
    this.visitsLeft += FREE_SWEEPS * this.isTouched.length;
    for (let from = this.high; from >= 0 && !this.isSpent; ) {
      from = this.propagate(from);
      this.high = max(this.high, from);
    }
    let open: u64 = 0;
    for (let run = this.low >> RUN_SHIFT; run <= this.high >> RUN_SHIFT; run++) {
      if (this.isTouched[run]) open = this.finishRun(run, open);
    }
    if (this.isSpent) {
      for (let i = 0; i < intervals.length; i++) this.spanWhole(intervals[i].lifetime);
      this.visitsLeft = max(this.visitsLeft, 0);
      this.holesLeft = max(this.holesLeft, 0);
    }
    intervals.length = 0;
    this.high = 0;
  }

  /** Turns a run's bits into intervals, and clears them. Returns the values whose intervals may go on behind it. */
  private finishRun(run: i32, openBefore: u64): u64 {
    const last = min(((run + 1) << RUN_SHIFT) - 1, this.high);
    let open = openBefore;
    for (let index = max(run << RUN_SHIFT, this.low); index <= last; index++) {
      if (!this.isSpent) open = this.extendIntervals(this.code.blocks[index], index, open);
      this.defined[index] = 0;
      this.used[index] = 0;
      this.liveIn[index] = 0;
      this.liveOut[index] = 0;
    }
    this.isTouched[run] = false;
    if (last < this.high && this.isTouched[run + 1]) return open;
    this.close(open, this.code.blocks[last].end);
    return 0;
  }

  @inline
  private get isSpent(): bool {
    return this.visitsLeft < 0 || this.holesLeft < 0;
  }

  /** From the definition to the last use, and through the loops around that use which begin later than the value. */
  private spanWhole(lifetime: Lifetime): void {
    const interval = lifetime.firstInterval;
    const last = this.timeline.blockAt(lifetime.lastUse.position);
    const schedule = this.code.schedule;
    const shared = schedule.commonLoop(last.flow.loop, lifetime.block.flow.loop);
    interval.next = null;
    interval.nextOfValue = null;
    if (last.flow.loop === shared) {
      interval.end = endOfUses(lifetime.definition, last.end);
    } else {
      const loop = schedule.enclosingLoop(last.flow.loop, shared.depth + 1);
      interval.end = this.code.blocks[loop.header.index + loop.blockCount - 1].end;
    }
  }

  /** One sweep backwards. Returns the last block that a back edge has brought news to, or -1. */
  private propagate(from: i32): i32 {
    let again = -1;
    for (let run = from >> RUN_SHIFT; run >= this.low >> RUN_SHIFT && this.visitsLeft-- >= 0; run--) {
      if (!this.isTouched[run]) continue;
      const last = min(((run + 1) << RUN_SHIFT) - 1, from);
      again = max(again, this.propagateThrough(max(run << RUN_SHIFT, this.low + 1), last));
    }
    return again;
  }

  @inline
  private propagateThrough(first: i32, last: i32): i32 {
    const liveIn = this.liveIn;
    const liveOut = this.liveOut;
    let again = -1;
    this.visitsLeft -= last - first;
    for (let index = last; index >= first; index--) {
      const fresh = (this.used[index] | liveOut[index]) & ~(this.defined[index] | liveIn[index]);
      if (fresh === 0) continue;
      liveIn[index] = liveIn[index] | fresh;
      const predecessors = this.code.schedule.blocks[index].predecessors;
      for (let i = 0; i < predecessors.length; i++) {
        const predecessor = predecessors[i].index;
        if (predecessor >= index) again = max(again, predecessor);
        liveOut[predecessor] = liveOut[predecessor] | fresh;
        this.isTouched[predecessor >> RUN_SHIFT] = true;
      }
    }
    return again;
  }

  /** `open` has the values that live at the end of the block before. Returns those for this block. */
  @inline
  private extendIntervals(block: MachineBlock, index: i32, open: u64): u64 {
    const intervals = this.intervals;
    const liveIn = this.liveIn[index];
    const liveOut = this.liveOut[index];
    this.close(open & ~liveIn, block.start);
    for (let rest = liveIn & ~open; rest !== 0; rest &= rest - 1) {
      const previous = intervals[ctz(rest) as i32];
      const interval = Interval.create(previous.lifetime, block.start, block.start, previous.firstUse);
      this.holesLeft--;
      previous.next = interval;
      previous.nextOfValue = interval;
      intervals[ctz(rest) as i32] = interval;
    }
    for (let rest = liveIn & ~liveOut; rest !== 0; rest &= rest - 1) {
      const interval = intervals[ctz(rest) as i32];
      interval.end = endOfUses(interval.firstUse, block.end);
    }
    return liveOut;
  }

  @inline
  private close(values: u64, position: Position): void {
    for (let rest = values; rest !== 0; rest &= rest - 1) this.intervals[ctz(rest) as i32].end = position;
  }
}

function endOfUses(first: Operand | null, limit: Position): Position {
  let end = 0;
  for (let use = first; use !== null && use.position < limit; use = use!.nextOfValue) end = max(end, use.endPosition);
  return end;
}
