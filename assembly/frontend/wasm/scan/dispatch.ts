// Threads the jumps of a dispatch loop: a loop that begins with nested blocks and a `br_table` on a local, each block's
// end being a case. Compilers for languages with goto jump by setting that local and continuing the loop. Where the
// local is a constant, the jump goes straight to its case. A case that is jumped back to becomes a loop of its own,
// which the table can enter in the middle, so the graph may be irreducible.

import { jumpWhen, LoopBuilder } from "../../../ir/builder/control";
import { Environment } from "../../../ir/builder/environment";
import { compareWithConstant } from "../../../ir/builder/fold";
import { Label } from "../../../ir/builder/label";
import { Condition } from "../../../ir/graph/condition";
import { Node } from "../../../ir/graph/node";
import { Likelihood } from "../../../ir/graph/operator";
import { allocate } from "../../../support/arena";
import { ByteReader } from "../../../support/byte-reader";
import { hasFailed, takeFailure } from "../../../support/failure";
import { TreePath } from "../../../support/tree-path";
import { Slice } from "../../../support/vector";
import { closesConstruct, NESTING_OPCODES, opensConstruct, scanOpcode, skipImmediates } from "./instruction-scan";
import { Opcode } from "./opcodes";
import { Skimmer } from "./skimmer";

export const EMPTY_BLOCK_CODE: u32 = 0x40;
/** Each case that becomes a loop gets a phi for every local that the dispatch loop assigns. */
const MOST_PHIS: i64 = 1 << 18;
const NESTING_AND_JUMPS = new Skimmer(
  NESTING_OPCODES.concat([Opcode.I32Const, Opcode.LocalSet, Opcode.Branch, Opcode.BranchIf]),
);

/** Cases are numbered by the depth that the table gives for them. */
@unmanaged
export class Dispatch {
  /** The loop's place on the control stack. */
  level: i32;
  private environment: Environment;
  private local: u32;
  private assigned: Slice<i32>;
  /** The table's depths, the default last. */
  private depths: Slice<u32>;
  private caseCount: i32;
  private isJumpedBackTo: Slice<bool>;
  /** Some jump needs the table, besides the one into the loop. */
  private hasComputedJumps: bool;
  /** The cases before this one have begun. */
  private nextCase: i32;
  private loops: Slice<LoopBuilder | null>;
  /** Where the table is, which dominates all cases. Null until the decoder gets there. */
  private scope: TreePath | null;

  /** The reader stands at the loop's first instruction, and is left there. Null if it is no dispatch loop. */
  static recognize(reader: ByteReader, environment: Environment, level: i32, assigned: Slice<i32>): Dispatch | null {
    if (reader.peek() !== Opcode.Block) return null;
    const start = reader.cursor;
    const dispatch = allocate<Dispatch>();
    dispatch.level = level;
    dispatch.environment = environment;
    dispatch.assigned = assigned;
    const isDispatch = dispatch.readTable(reader) && dispatch.findJumps(reader) && !hasFailed();
    takeFailure();
    reader.cursor = start;
    return isDispatch ? dispatch : null;
  }

  /** Called at each `br_table`. When all jumps are threaded, the table serves only to enter, mostly at the start. */
  expectFirstCase(index: Node, first: Label): void {
    if (this.scope) return;
    const environment = this.environment;
    this.scope = environment.scope;
    if (this.hasComputedJumps) return;
    jumpWhen(environment, compareWithConstant(environment, Condition.Equal, index, 0), first, Likelihood.Likely);
  }

  /** Called behind the end of each block. */
  endBlock(level: i32): void {
    if (level !== this.levelOf(this.nextCase) || this.nextCase === this.caseCount) return;
    const environment = this.environment;
    const beginning = this.nextCase++;
    if (!this.isJumpedBackTo[beginning] || !environment.isReachable) return;
    environment.enter(environment.control, this.scope!);
    this.loops[beginning] = LoopBuilder.begin(environment, this.assigned, 0, 0);
  }

  /** Called at the loop's end, where the environment is unreachable. */
  end(): void {
    for (let i = this.caseCount - 1; i >= 0; i--) if (this.loops[i]) this.loops[i]!.end(this.environment);
  }

  /** The case that continuing the loop now would lead to, or -1. */
  knownCase(): i32 {
    if (!this.environment.isReachable) return -1;
    const value = this.environment.locals.get(this.local);
    return value.isConstant ? this.caseFor(value.index) : -1;
  }

  /** The place on the control stack of the construct that a case lies behind, or -1 if that has ended. */
  levelOf(target: i32): i32 {
    return target < this.nextCase ? -1 : this.level + this.caseCount - target;
  }

  /** For a case that has begun. Null if no jump to it was foreseen. */
  labelBackTo(target: i32): Label | null {
    const loop = this.loops[target];
    return loop ? loop.next : null;
  }

  private caseFor(value: u32): i32 {
    return this.depths[min<u32>(value, this.depths.length - 1)];
  }

  private readTable(reader: ByteReader): bool {
    while (reader.peek() === Opcode.Block) {
      reader.byte();
      if (reader.byte() !== EMPTY_BLOCK_CODE) return false;
      this.caseCount++;
    }
    if (reader.byte() !== Opcode.LocalGet) return false;
    this.local = reader.unsigned32();
    if (reader.byte() !== Opcode.BranchTable) return false;
    const count = reader.unsigned32();
    if (count === 0 || count >= (reader.remaining as u32)) return false;
    this.depths = Slice.create<u32>(count + 1);
    for (let i = 0; i < this.depths.length; i++) {
      this.depths[i] = reader.unsigned32();
      if (this.depths[i] > ((this.caseCount + this.level) as u32)) return false;
    }
    return true;
  }

  /** Returns whether threading pays. */
  private findJumps(reader: ByteReader): bool {
    const targets = Slice.create<bool>(this.caseCount);
    let hasKnownJumps = false;
    let loopCount: i64 = 0;
    let constant: u32 = 0;
    // How much of `i32.const`, `local.set` has just gone by.
    let matched = 0;
    for (let depth = this.caseCount, begun = 0; depth >= 0; ) {
      if (NESTING_AND_JUMPS.skim(reader)) matched = 0;
      const opcode = scanOpcode(reader);
      if (opcode === Opcode.I32Const) {
        constant = reader.signed(32) as u32;
        matched = 1;
        continue;
      }
      if (opcode === Opcode.LocalSet) {
        matched = reader.unsigned32() === this.local && matched === 1 ? 2 : 0;
        continue;
      }
      if (opcode !== Opcode.Branch && opcode !== Opcode.BranchIf) {
        skipImmediates(reader, opcode);
        if (opensConstruct(opcode)) depth++;
        else if (closesConstruct(opcode) && depth-- === this.caseCount - begun) begun++;
      } else if (reader.unsigned32() === (depth as u32)) {
        const target = matched === 2 ? this.caseFor(constant) : -1;
        if (target < 0) this.hasComputedJumps = true;
        else hasKnownJumps = true;
        if (target >= 0 && target < begun && !targets[target]) {
          targets[target] = true;
          loopCount++;
        }
      }
      matched = 0;
    }
    this.isJumpedBackTo = targets;
    this.loops = Slice.create<LoopBuilder | null>(this.caseCount);
    return hasKnownJumps && loopCount * this.assigned.length <= MOST_PHIS;
  }
}
