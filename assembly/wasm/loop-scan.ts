// Looks ahead through a nest of loops for the locals that each assigns.

import { LoopAssignments } from "../builder/loop-assignments";
import { ByteReader } from "../support/byte-reader";
import { takeFailure } from "../support/failure";
import { Vector } from "../support/vector";
import { closesConstruct, opensConstruct, scanOpcode, skipImmediates } from "./instruction-scan";
import { Opcode } from "./opcodes";

/** The reader stands at the first instruction of the outermost loop, and is left there. */
export function scanLoopNest(reader: ByteReader, localCount: i32, assignments: LoopAssignments): void {
  const start = reader.cursor;
  const isLoop = Vector.create<bool>();
  isLoop.push(true);
  assignments.beginLoop();
  while (isLoop.length > 0) {
    const opcode = scanOpcode(reader);
    if (opcode === Opcode.LocalSet || opcode === Opcode.LocalTee) {
      const local = reader.unsigned32();
      if (local < (localCount as u32)) assignments.assign(local);
      continue;
    }
    skipImmediates(reader, opcode);
    if (opcode === Opcode.Loop) assignments.beginLoop();
    if (opensConstruct(opcode)) isLoop.push(opcode === Opcode.Loop);
    else if (closesConstruct(opcode) && isLoop.pop()) assignments.endLoop();
  }
  takeFailure();
  reader.cursor = start;
}
