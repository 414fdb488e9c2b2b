// Finds the exact intervals in which each value lives. Values that leave their block are solved 64 at a time, a bit
// each, over only the blocks that those 64 span: the memory is one word per block, however many values there are.
// Values times blocks can still be quadratic. Past a budget, each value that is left gets one interval with no holes.

import { MachineBlock, MachineCode } from "../machine/code";
import { Operand, Position } from "../machine/instruction";
import { allocate } from "../support/arena";
import { TreePath } from "../support/tree-path";
import { Slice, Vector } from "../support/vector";
import { Interval, Lifetime } from "./live-range";
import { Timeline } from "./timeline";

const BATCH_SIZE: i32 = 64;
// The budgets. No function of python, esbuild or yosys needs 2% of either.
const LEAST_BLOCK_VISITS: i64 = 1 << 24;
const BLOCK_VISITS_PER_POSITION: i64 = 8;
const LEAST_HOLES: i32 = 1 << 19;
const POSITIONS_PER_HOLE: i32 = 16;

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
  /** Made when the budget ends. */
  private nests: Slice<TreePath> | null;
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
    const positions = timeline.code.positionCount;
    batch.visitsLeft = LEAST_BLOCK_VISITS + BLOCK_VISITS_PER_POSITION * positions;
    batch.holesLeft = LEAST_HOLES + positions / POSITIONS_PER_HOLE;
    return batch;
  }

  add(lifetime: Lifetime): void {
    if (this.intervals.length === BATCH_SIZE) this.solve();
    if (this.isSpent) {
      this.spanWhole(lifetime);
      return;
    }
    const bit = (1 as u64) << (this.intervals.length as u64);
    let index = lifetime.block.flow.index;
    if (this.intervals.length === 0) this.low = index;
    this.intervals.push(lifetime.firstInterval);
    this.defined[index] = this.defined[index] | bit;
    for (let use = lifetime.definition.nextOfValue; use !== null; use = use!.nextOfValue) {
      index = this.timeline.blockAt(use.position).flow.index;
      this.used[index] = this.used[index] | bit;
    }
    this.high = max(this.high, index);
  }

  solve(): void {
    const intervals = this.intervals;
    if (intervals.length === 0) return;
    for (let from = this.high; from >= 0 && !this.isSpent; from = this.propagate(from)) {
      this.high = max(this.high, from);
      this.visitsLeft -= from - this.low;
    }
    let open: u64 = 0;
    for (let index = this.low; index <= this.high && !this.isSpent; index++) {
      open = this.extendIntervals(this.code.blocks[index], index, open);
      this.defined[index] = 0;
      this.used[index] = 0;
      this.liveIn[index] = 0;
      this.liveOut[index] = 0;
    }
    this.close(open, this.code.blocks[this.high].end);
    for (let i = 0; i < intervals.length && this.isSpent; i++) this.spanWhole(intervals[i].lifetime);
    intervals.length = 0;
    this.high = 0;
  }

  @inline
  private get isSpent(): bool {
    return this.visitsLeft < 0 || this.holesLeft < 0;
  }

  /** From the definition to the last use, and through the loops around that use which begin later than the value. */
  private spanWhole(lifetime: Lifetime): void {
    const interval = lifetime.firstInterval;
    const last = this.timeline.blockAt(lifetime.lastUse.position);
    if (!this.nests) this.nests = findNests(this.code);
    const nest = this.nests![last.flow.loop.header.index];
    const shared = nest.commonAncestor(this.nests![lifetime.block.flow.loop.header.index]);
    interval.next = null;
    interval.nextOfValue = null;
    if (nest === shared) {
      interval.end = endOfUses(lifetime.definition, last.end);
    } else {
      const loop = this.code.blocks[nest.ancestorAt(shared.depth + 1).key].flow.loop;
      interval.end = this.code.blocks[loop.header.index + loop.blockCount - 1].end;
    }
  }

  /** One sweep backwards. Returns the last block that a back edge has brought news to, or -1. */
  private propagate(from: i32): i32 {
    const liveIn = this.liveIn;
    const liveOut = this.liveOut;
    let again = -1;
    for (let index = from; index > this.low; index--) {
      const fresh = (this.used[index] | liveOut[index]) & ~(this.defined[index] | liveIn[index]);
      if (fresh === 0) continue;
      liveIn[index] = liveIn[index] | fresh;
      const predecessors = this.code.schedule.blocks[index].predecessors;
      for (let i = 0; i < predecessors.length; i++) {
        const predecessor = predecessors[i].index;
        if (predecessor >= index) again = max(again, predecessor);
        liveOut[predecessor] = liveOut[predecessor] | fresh;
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

/** By the index of a header: its loop's place in the tree of loops, with that index as the key. */
function findNests(code: MachineCode): Slice<TreePath> {
  const nests = Slice.create<TreePath>(code.blocks.length);
  nests[0] = TreePath.root();
  for (let i = 1; i < nests.length; i++) {
    const block = code.blocks[i].flow;
    if (block.isLoopHeader) nests[i] = nests[block.loop.parent!.header.index].addChild(i);
  }
  return nests;
}

function endOfUses(first: Operand | null, limit: Position): Position {
  let end = 0;
  for (let use = first; use !== null && use.position < limit; use = use!.nextOfValue) end = max(end, use.endPosition);
  return end;
}
