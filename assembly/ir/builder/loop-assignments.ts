// Which locals each loop of a nest assigns. A front end reports the loops and assignments of the whole nest in source
// order before it builds the outermost loop. The work is linear in the source plus the answers.

import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";

@unmanaged
export class LoopAssignments {
  /** Per loop, in the order in which they begin. */
  private answers: Vector<Slice<i32> | null>;
  private taken: i32;
  /** The sum of the lengths of the answers that are yet to be taken. */
  listedCount: i32;
  /** The assignments of the open loops, outermost first; those of their closed inner loops appear once each. */
  private pending: Vector<i32>;
  /** Per open loop: its number, then where its part of `pending` starts. */
  private open: Vector<i32>;
  /** Per local: one more than the number of the last loop that listed it. */
  private listedBy: Slice<i32>;

  static create(localCount: i32): LoopAssignments {
    const analysis = allocate<LoopAssignments>();
    analysis.answers = Vector.create<Slice<i32> | null>();
    analysis.pending = Vector.create<i32>();
    analysis.open = Vector.create<i32>();
    analysis.listedBy = Slice.create<i32>(localCount);
    return analysis;
  }

  /** Whether the next loop lies in a nest that has been reported. */
  get hasNext(): bool {
    return this.taken < this.answers.length;
  }

  /** The locals that the next loop assigns. */
  takeNext(): Slice<i32> {
    const assigned = this.answers[this.taken++]!;
    this.listedCount -= assigned.length;
    return assigned;
  }

  beginLoop(): void {
    this.open.push(this.answers.length);
    this.open.push(this.pending.length);
    this.answers.push(null);
  }

  @inline
  assign(local: i32): void {
    this.pending.push(local);
  }

  endLoop(): void {
    const pending = this.pending;
    const start = this.open.pop();
    const number = this.open.pop();
    let end = start;
    for (let i = start; i < pending.length; i++) {
      const local = pending[i];
      if (this.listedBy[local] === number + 1) continue;
      this.listedBy[local] = number + 1;
      pending[end++] = local;
    }
    const assigned = Slice.create<i32>(end - start);
    for (let i = start; i < end; i++) assigned[i - start] = pending[i];
    this.answers[number] = assigned;
    this.listedCount += assigned.length;
    pending.length = this.open.length > 0 ? end : 0;
  }
}
