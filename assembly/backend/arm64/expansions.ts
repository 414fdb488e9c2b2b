// The operators that take several instructions. The result may share a register with any operand.

import { Op } from "../../ir/graph/operator";
import { Type } from "../../ir/graph/type";
import { Instruction } from "../machine/instruction";
import { registerOf } from "../machine/location";
import { Assembler } from "./assembler";
import {
  ADDV_8B,
  CLZ,
  CNT_8B,
  Field,
  FMOV_FROM_GENERAL,
  FMOV_TO_GENERAL,
  MSUB,
  ORR_16B,
  RBIT,
  RORV,
  SDIV,
  SLI_31,
  SLI_63,
  SUB,
  scalar,
  sized,
  UDIV,
  USHR_31,
  USHR_63,
} from "./forms";
import { SCRATCH, VECTOR_SCRATCH, ZERO } from "./registers";

export function expand(assembler: Assembler, instruction: Instruction): void {
  const op = instruction.operator as Op;
  const type = instruction.first.type;
  const result = registerOf(instruction.first.location);
  const left = registerOf(instruction.second.location);
  const right = registerOf(instruction.lastOperand!.location);
  switch (op) {
    case Op.RemainderSigned:
    case Op.RemainderUnsigned:
      assembler.encode(sized(op === Op.RemainderSigned ? SDIV : UDIV, type), SCRATCH, left, right);
      assembler.encode(sized(MSUB, type) | (left << Field.Addend), result, SCRATCH, right);
      break;
    case Op.RotateLeft:
      assembler.encode(SUB, SCRATCH, ZERO, right);
      assembler.encode(sized(RORV, type), result, left, SCRATCH);
      break;
    case Op.TrailingZeros:
      assembler.encode(sized(RBIT, type), result, left);
      assembler.encode(sized(CLZ, type), result, result);
      break;
    case Op.PopulationCount:
      assembler.encode(
        scalar(sized(FMOV_FROM_GENERAL, type), type === Type.I64 ? Type.F64 : Type.F32),
        VECTOR_SCRATCH,
        left,
      );
      assembler.encode(CNT_8B, VECTOR_SCRATCH, VECTOR_SCRATCH);
      assembler.encode(ADDV_8B, VECTOR_SCRATCH, VECTOR_SCRATCH);
      assembler.encode(FMOV_TO_GENERAL, result, VECTOR_SCRATCH);
      break;
    default:
      assert(op === Op.FloatCopySign);
      assembler.encode(type === Type.F32 ? USHR_31 : USHR_63, VECTOR_SCRATCH, right);
      if (result !== left) assembler.encode(ORR_16B, result, left, left);
      assembler.encode(type === Type.F32 ? SLI_31 : SLI_63, result, VECTOR_SCRATCH);
  }
}
