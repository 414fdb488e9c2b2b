// Looks ahead through a nest of loops for the locals that each assigns.

import { LoopAssignments } from "../../../ir/builder/loop-assignments";
import { takeFailure } from "../../../support/failure";
import { Vector } from "../../../support/vector";
import { closesConstruct, NESTING_OPCODES, opensConstruct, scanOpcode, skipImmediates } from "../scan/instruction-scan";
import { Opcode } from "../scan/opcodes";
import { Skimmer } from "../scan/skimmer";
import { Body } from "./body";

const NESTING_AND_ASSIGNMENTS = new Skimmer(NESTING_OPCODES.concat([Opcode.LocalSet, Opcode.LocalTee]));

/**
 * The reader stands at the first instruction of the outermost loop, and is left there. Returns false if the phis would
 * be past the budget.
 */
export function scanLoopNest(body: Body, assignments: LoopAssignments): bool {
  const reader = body.reader;
  const budget = body.environment.phiBudget;
  const frameLocals = body.frameLocals;
  const start = reader.cursor;
  const isLoop = Vector.create<bool>();
  isLoop.push(true);
  assignments.beginLoop();
  while (isLoop.length > 0 && assignments.listedCount <= budget.left) {
    NESTING_AND_ASSIGNMENTS.skim(reader);
    const opcode = scanOpcode(reader);
    if (opcode === Opcode.LocalSet || opcode === Opcode.LocalTee) {
      const local = reader.unsigned32();
      if (local < (body.localTypes.length as u32) && !(frameLocals !== null && frameLocals.has(local)))
        assignments.assign(local);
      continue;
    }
    skipImmediates(reader, opcode);
    if (opcode === Opcode.Loop) assignments.beginLoop();
    if (opensConstruct(opcode)) isLoop.push(opcode === Opcode.Loop);
    else if (closesConstruct(opcode) && isLoop.pop()) assignments.endLoop();
  }
  takeFailure();
  reader.cursor = start;
  return isLoop.length === 0 || budget.spend(assignments.listedCount);
}
