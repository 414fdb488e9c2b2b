// Finds a position among the intervals of a group. Most searches end a few steps from the last one. But a local that
// lives around a large switch has thousands of intervals, and is searched here and there: such a group gets an array of
// them to bisect. The array lacks those that came later, so it is made again once walking past them has cost as much.

import { allocate } from "../../support/arena";
import { Vector } from "../../support/vector";
import { Position } from "../machine/instruction";
import { Group, Interval, IntervalIndex } from "./live-range";

/** A longer walk costs more than bisecting. */
const MOST_WALKED: i32 = 16;

/** @inline The last of the group's intervals that starts at `position` or before, if any. */
export function seek(group: Group, position: Position): Interval | null {
  let interval = group.cursor.start <= position ? group.cursor : group.first;
  if (interval.start > position) return null;
  for (let steps = 0; startsBy(interval.next, position); steps++) {
    interval = steps < MOST_WALKED ? interval.next! : seekFar(group, interval, position);
  }
  group.cursor = interval;
  return interval;
}

/** @inline */
function startsBy(interval: Interval | null, position: Position): bool {
  return interval !== null && interval.start <= position;
}

function seekFar(group: Group, from: Interval, position: Position): Interval {
  if (!group.index || group.index!.walked > group.count) makeIndex(group);
  const index = group.index!;
  const intervals = index.intervals;
  let interval = from;
  for (let low = 0, high = intervals.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (intervals[middle].start > position) {
      high = middle;
    } else {
      low = middle + 1;
      if (intervals[middle].start > interval.start) interval = intervals[middle];
    }
  }
  for (; startsBy(interval.next, position); index.walked++) interval = interval.next!;
  return interval;
}

function makeIndex(group: Group): void {
  if (!group.index) {
    group.index = allocate<IntervalIndex>();
    group.index!.intervals = Vector.create<Interval>(group.count);
  }
  const index = group.index!;
  index.walked = 0;
  index.intervals.length = 0;
  for (let interval: Interval | null = group.first; interval !== null; interval = interval.next) {
    index.intervals.push(interval);
  }
}
