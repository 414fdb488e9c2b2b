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

  /** `starts` and `sizes` are those of the bodies. */
  constructor(importCount: i32, starts: usize[], sizes: i32[]) {
    const firstCounters = new StaticArray<i32>(importCount + sizes.length + 1);
    const digest = new Digest();
    digest.addNumber(importCount);
    for (let i = 0; i < sizes.length; i++) {
      firstCounters[importCount + i + 1] = firstCounters[importCount + i] + sizes[i];
      digest.addNumber(sizes[i]);
      digest.add(starts[i], sizes[i]);
    }
    this.firstCounters = firstCounters;
    this.header = PROFILE_NAME + PROFILE_VERSION + digest.value.toString(16).padStart(16, "0");
  }

  get count(): i32 {
    return this.firstCounters[this.functionCount];
  }

  /** Those that are added later, as OSR entries are, have no counters. */
  get functionCount(): i32 {
    return this.firstCounters.length - 1;
  }

  /** It counts the function's entries. */
  firstOf(functionIndex: i32): i32 {
    return this.firstCounters[functionIndex];
  }
}
