// Numbers the counters of a module: see abi/profile.ts.

import { Digest } from "../../support/digest";

export const PROFILE_NAME: string = "gyre-profile ";
export const PROFILE_VERSION: string = "1 ";
/** The counters must be within the reach of the code, as the instance is. */
export const MOST_COUNTERS: i32 = 1 << 27;

export class CounterMap {
  /** What each record of this module starts with. It covers the code alone, so names, DWARF and data may differ. */
  readonly header: string;
  /** By function index, with one more for the end. */
  private readonly firstCounters: StaticArray<i32>;

  /** `starts` and `sizes` are those of the bodies. The functions in `uncounted` may differ from build to build. */
  constructor(importCount: i32, starts: usize[], sizes: i32[], uncounted: Set<i32>) {
    const firstCounters = new StaticArray<i32>(importCount + sizes.length + 1);
    const digest = new Digest();
    digest.addNumber(importCount);
    for (let i = 0; i < sizes.length; i++) {
      const size = uncounted.has(importCount + i) ? 0 : sizes[i];
      firstCounters[importCount + i + 1] = firstCounters[importCount + i] + size;
      digest.addNumber(size);
      digest.add(starts[i], size);
    }
    this.firstCounters = firstCounters;
    this.header = PROFILE_NAME + PROFILE_VERSION + digest.value.toString(16).padStart(16, "0");
  }

  get count(): i32 {
    return this.firstCounters[this.firstCounters.length - 1];
  }

  /** A function that is added later, as an OSR entry is, has none. */
  hasCounters(functionIndex: i32): bool {
    return (
      functionIndex < this.firstCounters.length - 1 && this.firstOf(functionIndex + 1) > this.firstOf(functionIndex)
    );
  }

  /** It counts the function's entries. */
  firstOf(functionIndex: i32): i32 {
    return this.firstCounters[functionIndex];
  }
}
