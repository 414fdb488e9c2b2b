// Looks ahead through a function for the locals that gain most from registers.

import { exemptHeaviest } from "../../../ir/builder/frame-locals";
import { Type } from "../../../ir/graph/type";
import { takeFailure } from "../../../support/failure";
import { Slice, Vector } from "../../../support/vector";
import { closesConstruct, opensConstruct, scanOpcode, skipImmediates } from "../scan/instruction-scan";
import { Opcode } from "../scan/opcodes";
import { Body } from "./body";

const LOOP_FACTOR: f32 = 8;
const HIGHEST_WEIGHT: f32 = 1e6;

/** The types for `FrameLocals`, given how many locals are to stay out. The reader stands at the first instruction. */
export function chooseFrameLocals(body: Body, kept: i32): Slice<Type> {
  const types = Slice.create<Type>(body.localTypes.length);
  for (let i = 0; i < types.length; i++) types[i] = body.machineTypeOfLocal(i);
  exemptHeaviest(types, weighLocals(body), kept);
  return types;
}

function weighLocals(body: Body): Slice<f32> {
  const reader = body.reader;
  const start = reader.cursor;
  const weights = Slice.create<f32>(body.localTypes.length);
  // That of a use in each open construct.
  const open = Vector.create<f32>();
  for (open.push(1); open.length > 0; ) {
    const opcode = scanOpcode(reader);
    if (opcode >= Opcode.LocalGet && opcode <= Opcode.LocalTee) {
      const local = reader.unsigned32();
      if (local < (weights.length as u32)) weights[local] += open.last;
      continue;
    }
    skipImmediates(reader, opcode);
    if (opensConstruct(opcode)) open.push(min(open.last * (opcode === Opcode.Loop ? LOOP_FACTOR : 1), HIGHEST_WEIGHT));
    else if (closesConstruct(opcode)) open.pop();
  }
  takeFailure();
  reader.cursor = start;
  return weights;
}
