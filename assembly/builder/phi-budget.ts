// Bounds the inputs of a function's phis, which can grow with the square of its size. A front end whose budget runs out
// starts again with fewer locals in the environment, and the others in the frame.

import { allocate } from "../support/arena";
import { FailureKind, fail } from "../support/failure";

// Each input costs some 100 bytes by the time it has a register. No function of python, esbuild or yosys needs a fifth
// of its budget.
const LEAST_INPUTS: i32 = 1 << 18;
const INPUTS_PER_BYTE: i32 = 2;
const MOST_INPUTS: i32 = 1 << 21;
/** With no local in the environment, only what jumps carry on the stack is left. */
const LAST_RESORT_INPUTS: i32 = 1 << 23;

/** How many locals each attempt keeps in the environment. */
export const KEPT_LOCALS: StaticArray<i32> = [i32.MAX_VALUE, 32, 0];

@unmanaged
export class PhiBudget {
  left: i32;
  private total: i32;

  static unlimited(): PhiBudget {
    return PhiBudget.of(i32.MAX_VALUE);
  }

  /** For a front end that keeps no locals in the frame. */
  static lastResort(): PhiBudget {
    return PhiBudget.of(LAST_RESORT_INPUTS);
  }

  /** `attempt` is an index of `KEPT_LOCALS`. */
  static forSource(bytes: i32, attempt: i32): PhiBudget {
    const isLast = attempt === KEPT_LOCALS.length - 1;
    return PhiBudget.of(isLast ? LAST_RESORT_INPUTS : min(LEAST_INPUTS + INPUTS_PER_BYTE * bytes, MOST_INPUTS));
  }

  private static of(inputs: i32): PhiBudget {
    const budget = allocate<PhiBudget>();
    budget.left = inputs;
    budget.total = inputs;
    return budget;
  }

  get isSpent(): bool {
    return this.left < 0;
  }

  /** If this gives false, the graph is of no use, and a failure says why. */
  @inline
  spend(inputs: i32): bool {
    if (inputs > this.left) return this.giveOut();
    this.left -= inputs;
    return true;
  }

  private giveOut(): bool {
    if (!this.isSpent) fail(FailureKind.Limit, `too many values flow into merges: the limit is ${this.total}`);
    this.left = -1;
    return false;
  }
}
