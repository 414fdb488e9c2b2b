// The sum of a profile's records. The counts need not agree with each other, so they may only ever guide a choice
// between two ways that are both right.

import { FailureKind, fail, hasFailed } from "../../support/failure";
import { MOST_TARGET_CALLS, MOST_TARGET_INDEX, TARGET_MARK, TARGET_SHIFT } from "../abi/profile";
import { CounterMap } from "./counter-map";
import { Heat } from "./heat";
import { RecordReader } from "./records";

/** The highest counts that make up this share of all are hot. More costs code and compile time. */
const HOT_SHARE: f64 = 0.995;
/** What runs less often cannot matter, however short the runs were. */
const LEAST_HOT_COUNT: f64 = 64;
/** These two bound the work that a profile can ask for: one counter in so many may be hot, and in a small module more. */
const COUNTERS_PER_HOT_ONE: i32 = 256;
const HOT_COUNTERS_OF_SMALL_MODULE: i32 = 1000;

export class Profile {
  /** What runs at least so often is hot. */
  hotCount: f64 = LEAST_HOT_COUNT;
  /** A bit for each counter that some record has. */
  private readonly present: StaticArray<u64>;
  /** By word of those: the bits that are set in front of it. */
  private readonly ranks: StaticArray<i32>;
  /** Those of the counters that are present, in their order. */
  private values: StaticArray<u64> = new StaticArray<u64>(0);

  /** Null on failure. */
  static read(file: ArrayBuffer, map: CounterMap): Profile | null {
    const profile = new Profile(map);
    profile.findPresent(new RecordReader(file, map));
    if (hasFailed()) return null;
    profile.sum(new RecordReader(file, map));
    profile.findHotCount();
    return profile;
  }

  private constructor(readonly map: CounterMap) {
    this.present = new StaticArray<u64>((map.count >> 6) + 1);
    this.ranks = new StaticArray<i32>((map.count >> 6) + 1);
  }

  countAt(counter: i32): f64 {
    const value = this.valueAt(counter);
    return (value & TARGET_MARK ? value & MOST_TARGET_CALLS : value) as f64;
  }

  /** For a counter of an indirect call's target: the index into the table. */
  targetAt(counter: i32): i32 {
    return ((this.valueAt(counter) >> TARGET_SHIFT) & MOST_TARGET_INDEX) as i32;
  }

  heatOf(functionIndex: i32): Heat {
    if (!this.map.hasCounters(functionIndex)) return Heat.Unknown;
    const first = this.rankOf(this.map.firstOf(functionIndex));
    const end = this.rankOf(this.map.firstOf(functionIndex + 1));
    for (let i = first; i < end; i++) {
      if (this.values[i] < TARGET_MARK && (this.values[i] as f64) >= this.hotCount) return Heat.Hot;
    }
    return first < end ? Heat.Warm : Heat.Unused;
  }

  private valueAt(counter: i32): u64 {
    const isPresent = counter < this.map.count && (this.present[counter >> 6] & bitOf(counter)) !== 0;
    return isPresent ? this.values[this.rankOf(counter)] : 0;
  }

  private rankOf(counter: i32): i32 {
    return this.ranks[counter >> 6] + (popcnt(this.present[counter >> 6] & (bitOf(counter) - 1)) as i32);
  }

  private findPresent(records: RecordReader): void {
    const present = this.present;
    let hasRun = false;
    while (records.nextRecord()) {
      hasRun = true;
      while (records.nextCount()) present[records.counter >> 6] |= bitOf(records.counter);
    }
    if (!hasRun)
      fail(FailureKind.Usage, "the profile holds no finished run; run the executable that writes it to its end");
    for (let i = 1; i < present.length; i++) this.ranks[i] = this.ranks[i - 1] + (popcnt(present[i - 1]) as i32);
  }

  private sum(records: RecordReader): void {
    const values = new StaticArray<u64>(this.rankOf(this.map.count));
    while (records.nextRecord()) {
      while (records.nextCount()) {
        const rank = this.rankOf(records.counter);
        values[rank] = combine(values[rank], records.count);
      }
    }
    this.values = values;
  }

  /** It is a power of two, so that no sorting is needed. */
  private findHotCount(): void {
    // By the highest bit of a count.
    const sums = new StaticArray<f64>(64);
    const counters = new StaticArray<i32>(64);
    let total: f64 = 0;
    for (let i = 0; i < this.values.length; i++) {
      const value = this.values[i];
      if (value === 0 || value >= TARGET_MARK) continue;
      const bit = 63 - (clz(value) as i32);
      sums[bit] += value as f64;
      counters[bit] += 1;
      total += value as f64;
    }
    let room = HOT_COUNTERS_OF_SMALL_MODULE + this.map.count / COUNTERS_PER_HOT_ONE;
    let bit = 64;
    for (let covered: f64 = 0; bit > 0 && covered < total * HOT_SHARE && counters[bit - 1] <= room; bit--) {
      covered += sums[bit - 1];
      room -= counters[bit - 1];
    }
    this.hotCount = max(2 * (bitOf(max(bit - 1, 0)) as f64), LEAST_HOT_COUNT);
  }
}

/** @inline */
function bitOf(counter: i32): u64 {
  return (1 as u64) << ((counter & 63) as u64);
}

/** Of two different targets, the commoner stays, with its lead. */
function combine(first: u64, second: u64): u64 {
  if ((first | second) < TARGET_MARK) return min(first + second, TARGET_MARK - 1);
  const firstCalls = first & MOST_TARGET_CALLS;
  const secondCalls = second & MOST_TARGET_CALLS;
  if (first >> TARGET_SHIFT === second >> TARGET_SHIFT) return first + min(secondCalls, MOST_TARGET_CALLS - firstCalls);
  return firstCalls > secondCalls ? first - secondCalls : second - firstCalls;
}
