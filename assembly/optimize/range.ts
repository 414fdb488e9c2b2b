// The values that an integer may have, as an interval in the signed order and one in the unsigned order.

import { Condition, holds } from "../ir/graph/condition";
import { normalize, Type, unsignedBits } from "../ir/graph/type";

export const enum Verdict {
  Open,
  Holds,
  Fails,
}

/** Bounds are in the form of constants, whose sign extension keeps both orders. */
@unmanaged
export class Range {
  private least: i64;
  private greatest: i64;
  private leastUnsigned: u64;
  private greatestUnsigned: u64;

  reset(type: Type, possibleBits: u64): void {
    const largest = (unsignedBits(type, -1) >> 1) as i64;
    this.least = possibleBits <= (largest as u64) ? 0 : ~largest;
    this.greatest = (possibleBits as i64) & largest;
    this.leastUnsigned = 0;
    this.greatestUnsigned = normalize(type, possibleBits as i64) as u64;
  }

  /** A bound that would overflow wraps to one that says nothing. */
  assume(condition: Condition, bits: i64): void {
    const isEqual = condition === Condition.Equal;
    if (isEqual || condition === Condition.Less || condition === Condition.LessOrEqual) {
      this.greatest = min(this.greatest, bits - i64(condition === Condition.Less));
    }
    if (isEqual || condition === Condition.Greater || condition === Condition.GreaterOrEqual) {
      this.least = max(this.least, bits + i64(condition === Condition.Greater));
    }
    if (isEqual || condition === Condition.Below || condition === Condition.BelowOrEqual) {
      this.greatestUnsigned = min(this.greatestUnsigned, (bits as u64) - u64(condition === Condition.Below));
    }
    if (isEqual || condition === Condition.Above || condition === Condition.AboveOrEqual) {
      this.leastUnsigned = max(this.leastUnsigned, (bits as u64) + u64(condition === Condition.Above));
    }
  }

  /** The value is one of `count` from `first` on, none of which is negative. */
  assumeWithin(first: i64, count: i64): void {
    this.assume(Condition.AboveOrEqual, first);
    this.assume(Condition.Below, first + count);
  }

  /** Whether that holds, or with `isWithin` false, its opposite. */
  decideWithin(first: i64, count: i64, isWithin: bool): Verdict {
    const lower = this.decide(Condition.AboveOrEqual, first);
    const upper = this.decide(Condition.Below, first + count);
    if (lower === Verdict.Fails || upper === Verdict.Fails) return isWithin ? Verdict.Fails : Verdict.Holds;
    if (lower === Verdict.Open || upper === Verdict.Open) return Verdict.Open;
    return isWithin ? Verdict.Holds : Verdict.Fails;
  }

  decide(condition: Condition, bits: i64): Verdict {
    if (condition <= Condition.NotEqual) {
      const isOutside =
        bits < this.least ||
        bits > this.greatest ||
        (bits as u64) < this.leastUnsigned ||
        (bits as u64) > this.greatestUnsigned;
      if (!isOutside && this.least !== this.greatest) return Verdict.Open;
      return isOutside === (condition === Condition.NotEqual) ? Verdict.Holds : Verdict.Fails;
    }
    const isSigned = condition < Condition.Below;
    const atLeast = holds(condition, isSigned ? this.least : (this.leastUnsigned as i64), bits);
    const atGreatest = holds(condition, isSigned ? this.greatest : (this.greatestUnsigned as i64), bits);
    return atLeast !== atGreatest ? Verdict.Open : atLeast ? Verdict.Holds : Verdict.Fails;
  }
}
