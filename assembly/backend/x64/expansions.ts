// The operators that take several instructions. Their operands are in registers, and the result may share one with any
// of them.

import { Op } from "../../ir/graph/operator";
import { Type } from "../../ir/graph/type";
import { Instruction } from "../machine/instruction";
import { LiteralPool } from "../machine/literal-pool";
import { Register, registerOf } from "../machine/location";
import { Assembler } from "./assembler";
import {
  CMOV,
  CMP,
  ConditionCode,
  floatComparison,
  MOV,
  NEG,
  NOT,
  OR,
  SAR,
  SHLX,
  SHR,
  SHRX,
  scalar,
  sized,
  TEST,
  VADDS,
  VANDPS,
  VCVTSI2S,
  VCVTTS2SI,
  VMAXS,
  VMINS,
  VORPS,
  VSUBS,
  VXORPS,
  WIDE,
  withImmediate,
  XOR,
} from "./forms";
import { signBit } from "./operands";
import { atLabel, Place } from "./place";
import { SCRATCH, VECTOR_SCRATCH } from "./registers";

const F32_TWO_TO_THE_63: i64 = 0x5f00_0000;
const F64_TWO_TO_THE_63: i64 = 0x43e0_0000_0000_0000;

export class Expander {
  private result: Register = 0;
  private resultType: Type = Type.None;
  private left: Register = 0;
  private leftType: Type = Type.None;
  private right: Register = 0;

  constructor(
    private readonly assembler: Assembler,
    private readonly literals: LiteralPool,
  ) {}

  expand(instruction: Instruction): void {
    const op = instruction.operator as Op;
    this.result = registerOf(instruction.first.location);
    this.resultType = instruction.first.type;
    this.left = registerOf(instruction.second.location);
    this.leftType = instruction.second.type;
    this.right = registerOf(instruction.lastOperand!.location);
    if (op === Op.RotateLeft || op === Op.RotateRight) this.rotate(op === Op.RotateLeft);
    else if (op === Op.FloatMinimum || op === Op.FloatMaximum) this.extreme(op === Op.FloatMinimum);
    else if (op === Op.FloatCopySign) this.copySign();
    else if (op === Op.SignedToFloat) this.toFloat(this.leftType, this.left);
    else if (op === Op.UnsignedToFloat) this.unsignedToFloat();
    else if (op === Op.SaturateToSigned) this.saturateToSigned();
    else this.toUnsigned(op === Op.SaturateToUnsigned);
  }

  /** Two shifts, because `rol` and `ror` would want the count in cl. */
  private rotate(isLeft: bool): void {
    const assembler = this.assembler;
    const type = this.resultType;
    assembler.encode(MOV, SCRATCH, this.right);
    assembler.apply(NEG, SCRATCH);
    assembler.encode(sized(isLeft ? SHRX : SHLX, type), SCRATCH, this.left, SCRATCH);
    assembler.encode(sized(isLeft ? SHLX : SHRX, type), this.result, this.left, this.right);
    assembler.encode(sized(OR, type), this.result, SCRATCH);
  }

  /** `vmin` and `vmax` give their second operand for zeros of both signs and for NaN, so those go another way. */
  private extreme(isMinimum: bool): void {
    const assembler = this.assembler;
    const type = this.resultType;
    assembler.encode(floatComparison(type), this.left, this.right);
    const differ = assembler.jumpAhead(ConditionCode.NotEqual);
    const unordered = assembler.jumpAhead(ConditionCode.Parity);
    assembler.encode(isMinimum ? VORPS : VANDPS, this.result, this.right, this.left);
    const done = assembler.jumpAhead(ConditionCode.Always);
    assembler.bind(unordered);
    assembler.encode(scalar(VADDS, type), this.result, this.right, this.left);
    assembler.jump(ConditionCode.Always, done);
    assembler.bind(differ);
    assembler.encode(scalar(isMinimum ? VMINS : VMAXS, type), this.result, this.right, this.left);
    assembler.bind(done);
  }

  private copySign(): void {
    const assembler = this.assembler;
    assembler.encode(VXORPS, VECTOR_SCRATCH, this.right, this.left);
    assembler.encode(VANDPS, VECTOR_SCRATCH, this.literal(signBit(this.resultType)), VECTOR_SCRATCH);
    assembler.encode(VXORPS, this.result, VECTOR_SCRATCH, this.left);
  }

  /** Clearing the result first ends the wait for its old value. */
  private toFloat(type: Type, source: Register): void {
    this.assembler.encode(VXORPS, this.result, this.result, this.result);
    this.assembler.encode(sized(scalar(VCVTSI2S, this.resultType), type), this.result, source, this.result);
  }

  /** A value with its top bit set is halved, keeping the lost bit for the rounding, and doubled as a float. */
  private unsignedToFloat(): void {
    const assembler = this.assembler;
    this.toFloat(Type.I64, this.left);
    if (this.leftType === Type.I32) return;
    assembler.encode(TEST | WIDE, this.left, this.left);
    const done = assembler.jumpAhead(ConditionCode.NoSign);
    assembler.encode(MOV | WIDE, SCRATCH, this.left);
    assembler.apply(SHR | WIDE, SCRATCH, 1);
    const isEven = assembler.jumpAhead(ConditionCode.AboveOrEqual);
    assembler.apply(withImmediate(OR | WIDE), SCRATCH, 1);
    assembler.bind(isEven);
    this.toFloat(Type.I64, SCRATCH);
    assembler.encode(scalar(VADDS, this.resultType), this.result, this.result, this.result);
    assembler.bind(done);
  }

  /** What does not fit converts to the least integer, the only one that overflows when 1 is taken from it. */
  private saturateToSigned(): void {
    const assembler = this.assembler;
    const type = this.resultType;
    assembler.encode(sized(scalar(VCVTTS2SI, this.leftType), type), this.result, this.left);
    assembler.apply(withImmediate(sized(CMP, type)), this.result, 1);
    const done = assembler.jumpAhead(ConditionCode.NoOverflow);
    assembler.encode(floatComparison(this.leftType), this.left, this.literal(0));
    const ordered = assembler.jumpAhead(ConditionCode.NoParity);
    assembler.encode(XOR, this.result, this.result);
    assembler.bind(ordered);
    assembler.jump(ConditionCode.BelowOrEqual, done);
    assembler.apply(sized(NOT, type), this.result);
    assembler.bind(done);
  }

  private toUnsigned(saturates: bool): void {
    const assembler = this.assembler;
    const type = this.leftType;
    const convert = scalar(VCVTTS2SI, type) | WIDE;
    const source = saturates ? VECTOR_SCRATCH : this.left;
    // `vmax` gives its second operand for NaN.
    if (saturates) assembler.encode(scalar(VMAXS, type), source, this.literal(0), this.left);
    assembler.encode(convert, this.result, source);
    if (this.resultType === Type.I32) {
      assembler.moveImmediate(SCRATCH, u32.MAX_VALUE);
      assembler.encode(CMP | WIDE, this.result, SCRATCH);
      assembler.encode(CMOV | ConditionCode.Above, this.result, SCRATCH);
      return;
    }
    assembler.encode(TEST | WIDE, this.result, this.result);
    const done = assembler.jumpAhead(ConditionCode.NoSign);
    const topBit = this.literal(type === Type.F32 ? F32_TWO_TO_THE_63 : F64_TWO_TO_THE_63);
    assembler.encode(scalar(VSUBS, type), VECTOR_SCRATCH, topBit, source);
    assembler.encode(convert, SCRATCH, VECTOR_SCRATCH);
    assembler.encode(OR | WIDE, this.result, SCRATCH);
    // All ones if the rest did not fit either.
    assembler.apply(SAR | WIDE, SCRATCH, 63);
    assembler.encode(OR | WIDE, this.result, SCRATCH);
    assembler.bind(done);
  }

  private literal(bits: i64): Place {
    return atLabel(this.literals.word(bits));
  }
}
