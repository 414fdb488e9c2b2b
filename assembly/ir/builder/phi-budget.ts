// Bounds the inputs of a function's phis, which can grow with the square of its size. A front end whose budget runs out
// starts again with fewer locals in the environment, and the others in the frame.

import { allocate } from "../../support/arena";
import { FailureKind, fail } from "../../support/failure";
import { Graph } from "../graph/graph";
import { Op } from "../graph/operator";

// Each input costs some 100 bytes by the time it has a register. No function of python, esbuild or yosys needs a fifth
// of its budget.
const LEAST_INPUTS: i32 = 1 << 18;
const INPUTS_PER_BYTE: i32 = 2;
const MOST_INPUTS: i32 = 1 << 21;
/** With no local in the environment, only what jumps carry on the stack is left. */
const LAST_RESORT_INPUTS: i32 = 1 << 23;
/** Where each input becomes a move, so many make about as much code as keeping the locals in the frame. */
const LEAST_MOVES: i32 = 1 << 12;
const BYTES_PER_MOVE: i32 = 2;

/** How many locals each attempt keeps in the environment. */
export const KEPT_LOCALS: StaticArray<i32> = [i32.MAX_VALUE, 32, 0];

@unmanaged
export class PhiBudget {
  left: i32;
  private total: i32;
  private mostMoves: i32;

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
    const budget = PhiBudget.of(isLast ? LAST_RESORT_INPUTS : min(LEAST_INPUTS + INPUTS_PER_BYTE * bytes, MOST_INPUTS));
    budget.mostMoves = LEAST_MOVES + bytes / BYTES_PER_MOVE;
    return budget;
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

  /** Whether `affordsMoves` could be false. Many of the phis that were paid for turn out to be dead. */
  get mayLackMoves(): bool {
    return this.total - this.left > this.mostMoves;
  }

  /** Whether a graph without dead code is small enough for an allocator that makes a move of each phi's input. */
  affordsMoves(graph: Graph): bool {
    let inputs = 0;
    for (let id = 0; id < graph.nodes.length; id++) {
      if (graph.nodes[id].op === Op.Phi) inputs += graph.nodes[id].inputCount;
    }
    return inputs <= this.mostMoves;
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
