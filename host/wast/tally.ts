// Counts a script's verdicts, and reports each failure as it comes.

import type { Judgement } from "./component-play.js";

/** Assertions are counted, and so is any other command that fails. */
export interface Counts {
  passed: number;
  failed: number;
  skipped: number;
}

export type Report = (line: number, problem: string, error?: Error) => void;

export class Tally {
  readonly counts: Counts = { passed: 0, failed: 0, skipped: 0 };

  constructor(private readonly report: Report) {}

  add({ line, isAssertion, verdict }: Judgement): void {
    if (typeof verdict === "object") {
      this.report(line, verdict.problem);
      this.counts.failed++;
    } else if (isAssertion) {
      this.counts[verdict]++;
    }
  }

  /** For a failure that keeps so many assertions from running. */
  abandon(line: number, problem: string, unreached: number): void {
    this.report(line, `${problem}; the ${unreached} assertions after this fail with it`);
    this.counts.failed += 1 + unreached;
  }
}
