// Which positions each register of one class is taken at. A bit per position answers whether a range fits; for the
// rarer question of who is in the way, each word of bits has a list of the intervals that have touched it.

import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { Position } from "../machine/instruction";
import { NO_REGISTER, Register, RegisterSet } from "../machine/location";
import { Interval, LiveRange } from "./live-range";

const WORD_SHIFT: i32 = 6;
const ALL: u64 = u64.MAX_VALUE;
// Long ranges that displace each other take quadratic time, so the visits to words and tenants have a budget. No
// function of python, esbuild or yosys needs 3% of it.
const LEAST_STEPS: i64 = 1 << 25;
const STEPS_PER_POSITION: i64 = 64;
/** A new tenant costs memory too. */
const STEPS_PER_TENANT: i64 = 16;

/** Never removed: it counts only while the interval's range has that register. */
@unmanaged
class Tenant {
  interval: Interval;
  next: Tenant | null;
}

/** @inline The bits of a word that lie from `start` up to `end`. */
function bitsIn(word: i32, start: Position, end: Position): u64 {
  const fromStart = word === start >> WORD_SHIFT ? ALL << (start as u64) : ALL;
  return word === (end - 1) >> WORD_SHIFT ? fromStart & (ALL >> (-end as u64)) : fromStart;
}

@unmanaged
export class Occupancy {
  private registerCount: i32;
  // By word, then by register.
  private bits: Slice<u64>;
  private tenants: Slice<Tenant | null>;
  private stamp: i32;
  private stepsLeft: i64;

  static create(registers: RegisterSet, positionCount: i32): Occupancy {
    const occupancy = allocate<Occupancy>();
    occupancy.registerCount = 32 - clz(registers);
    const size = ((positionCount >> WORD_SHIFT) + 1) * occupancy.registerCount;
    occupancy.bits = Slice.create<u64>(size);
    occupancy.tenants = Slice.create<Tenant | null>(size);
    occupancy.stepsLeft = LEAST_STEPS + STEPS_PER_POSITION * positionCount;
    return occupancy;
  }

  get isSpent(): bool {
    return this.stepsLeft < 0;
  }

  fits(range: LiveRange, register: Register): bool {
    for (let interval = range.first; interval !== null; interval = interval!.next) {
      if (!this.isFree(register, interval.start, interval.end)) return false;
    }
    return true;
  }

  freeAmong(registers: RegisterSet, start: Position, end: Position): RegisterSet {
    let free = registers;
    for (let rest = registers; rest !== 0; rest &= rest - 1) {
      if (!this.isFree(ctz(rest), start, end)) free ^= rest & -rest;
    }
    return free;
  }

  assign(range: LiveRange, register: Register): void {
    range.register = register;
    for (let interval = range.first; interval !== null; interval = interval!.next) {
      for (let word = interval.start >> WORD_SHIFT; word << WORD_SHIFT < interval.end; word++) {
        const at = word * this.registerCount + register;
        const tenant = allocate<Tenant>();
        this.stepsLeft -= STEPS_PER_TENANT;
        tenant.interval = interval;
        tenant.next = this.tenants[at];
        this.tenants[at] = tenant;
        this.bits[at] = this.bits[at] | bitsIn(word, interval.start, interval.end);
      }
    }
  }

  release(range: LiveRange): void {
    for (let interval = range.first; interval !== null; interval = interval!.next) {
      for (let word = interval.start >> WORD_SHIFT; word << WORD_SHIFT < interval.end; word++) {
        const at = word * this.registerCount + range.register;
        this.bits[at] = this.bits[at] & ~bitsIn(word, interval.start, interval.end);
      }
    }
    range.register = NO_REGISTER;
  }

  /**
   * Lists the ranges that keep `range` out of a register, and returns the price of evicting them: the sum of their
   * benefits, or else their greatest weight. Gives up at `limit`.
   */
  conflicts(range: LiveRange, register: Register, byBenefit: bool, limit: f32, found: Vector<LiveRange>): f32 {
    const stamp = ++this.stamp;
    let price: f32 = 0;
    found.length = 0;
    for (let interval = range.first; interval !== null; interval = interval!.next) {
      const start = interval.start;
      const end = interval.end;
      for (let word = start >> WORD_SHIFT; word << WORD_SHIFT < end; word++) {
        const at = word * this.registerCount + register;
        if ((this.bits[at] & bitsIn(word, start, end)) === 0) continue;
        for (let tenant = this.tenants[at]; tenant !== null; tenant = tenant!.next) {
          this.stepsLeft--;
          const other = tenant.interval;
          const owner = other.range;
          if (other.end <= start || other.start >= end || owner.register !== register || owner.stamp === stamp)
            continue;
          owner.stamp = stamp;
          price = byBenefit ? price + owner.benefit : price > owner.weight ? price : owner.weight;
          if (price >= limit) return limit;
          found.push(owner);
        }
      }
    }
    return price;
  }

  @inline
  private isFree(register: Register, start: Position, end: Position): bool {
    let word = start >> WORD_SHIFT;
    while (
      word << WORD_SHIFT < end &&
      (this.bits[word * this.registerCount + register] & bitsIn(word, start, end)) === 0
    ) {
      word++;
    }
    this.stepsLeft -= word - (start >> WORD_SHIFT);
    return word << WORD_SHIFT >= end;
  }
}
