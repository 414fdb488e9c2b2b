// Turns allocated arm64 instructions into bytes.

import { isWord, Type, unsignedBits } from "../../ir/graph/type";
import { repeated } from "../../ir/graph/vector-operations";
import { Context } from "../../model/abi/context";
import { SESSION_OFFSET, SessionState } from "../../model/abi/session";
import { Trap } from "../../model/abi/trap";
import { Check } from "../../model/checks";
import { CodeModel, TrapRoute } from "../../model/code-model";
import { CodeLabel } from "../machine/code-buffer";
import { Emitter } from "../machine/emitter";
import { IN_STATE, Instruction, Operand, WideBits } from "../machine/instruction";
import { classOfRegister, isRegister, Location, Register, RegisterClass, registerOf } from "../machine/location";
import { AccessWriter } from "./accesses";
import { Assembler, fitsOffset } from "./assembler";
import { writeExclusive } from "./atomics";
import { expand } from "./expansions";
import {
  ADD,
  ADR,
  B,
  B_CONDITION,
  BLR,
  BR,
  CBNZ,
  ConditionCode,
  CSEL,
  conditional,
  Extension,
  extended,
  FMOV_FROM_GENERAL,
  Form,
  fillingWith,
  inverted,
  LDR_D_LITERAL,
  LDR_Q_LITERAL,
  LDRSW,
  LOAD,
  MOVI_ZERO,
  ORR_16B,
  RET,
  STR_D,
  STR_Q,
  STR_X,
  SUBS,
  scalar,
  UDF,
  WIDE,
} from "./forms";
import { Frame } from "./frame";
import { Arm64HeapWriter } from "./heap-writer";
import { countPieces, floatImmediate, NO_FORM } from "./immediates";
import { ADDRESS_SCRATCH, CALL_TARGET, CONTEXT, CONVENTION, LINK, SCRATCH, SP, ZERO } from "./registers";
import { Shape } from "./shapes";

/** Caller-saved, and neither an argument nor the target of a call. */
const EXIT_TEMPORARY: Register = 9;
/** A float of more 16-bit pieces than this is loaded rather than built. */
const MOST_FLOAT_PIECES: i32 = 2;

/** @inline */
function register(operand: Operand): Register {
  return registerOf(operand.location);
}

export class Arm64Emitter extends Emitter {
  private readonly frame: Frame;

  constructor(
    private readonly assembler: Assembler,
    model: CodeModel,
    private readonly accesses: AccessWriter = new AccessWriter(assembler),
  ) {
    super(assembler, CONVENTION, model, new Arm64HeapWriter(assembler, accesses));
    this.frame = new Frame(assembler);
  }

  protected planFrame(): void {
    this.frame.plan(this.code);
    this.accesses.forgetSum();
  }

  protected depth(): i32 {
    return this.frame.depth(this.hasFrame);
  }

  protected buildFrame(): void {
    this.frame.build();
    this.accesses.forgetSum();
  }

  protected dropFrame(): void {
    this.frame.drop();
  }

  /** Stack words are written and read whole, which keeps the upper half of an I32 clean. */
  protected move(type: Type, source: Location, target: Location): void {
    const isLoad = isRegister(target);
    const inRegister = isLoad ? target : source;
    const other = isLoad ? source : target;
    const number = registerOf(inRegister);
    const isVector = classOfRegister(inRegister) === RegisterClass.Vector;
    const store = !isVector ? STR_X : type === Type.V128 ? STR_Q : STR_D;
    if (!isRegister(other)) this.accessStack(store | (isLoad ? LOAD : 0), number, other);
    else if (isVector) this.assembler.encode(ORR_16B, number, registerOf(other), registerOf(other));
    else this.assembler.move(number, registerOf(other));
  }

  protected moveConstant(type: Type, constant: i64, target: Location): void {
    const bits = unsignedBits(type, constant) as i64;
    if (!isRegister(target)) {
      if (bits !== 0) this.assembler.moveImmediate(SCRATCH, bits);
      this.accessStack(STR_X, bits === 0 ? ZERO : SCRATCH, target);
    } else if (isWord(type)) {
      this.assembler.moveImmediate(registerOf(target), bits);
    } else if (type !== Type.V128) {
      this.moveFloat(type, bits, registerOf(target));
    } else if (constant === repeated(constant, 1)) {
      this.assembler.plain((bits === 0 ? MOVI_ZERO : fillingWith(bits as u8)) | registerOf(target));
    } else {
      this.loadVector(this.literals.vector(WideBits.create(bits, bits)), registerOf(target));
    }
  }

  protected loadVector(literal: CodeLabel, target: Register): void {
    this.assembler.reach(LDR_Q_LITERAL | target, literal);
    this.accesses.forgetSum();
  }

  protected loadLabel(label: CodeLabel, target: Register): void {
    this.assembler.reach(ADR | target, label);
  }

  protected loadStackPointer(target: Register): void {
    this.assembler.addImmediate(ADD | WIDE, target, SP, 0);
  }

  protected jump(target: CodeLabel): void {
    this.assembler.reach(B, target);
  }

  protected jumpOnTest(instruction: Instruction, outcome: bool, target: CodeLabel): void {
    const tested = instruction.operands;
    const form = tested && !tested.is(IN_STATE) ? instruction.form | register(tested) : instruction.form;
    this.assembler.reach(outcome ? form : inverted(form), target);
  }

  protected jumpByTable(instruction: Instruction, count: i32, entries: CodeLabel, otherwise: CodeLabel): void {
    const assembler = this.assembler;
    const index = register(instruction.first);
    assembler.compareImmediate(index, count);
    assembler.reach(B_CONDITION | ConditionCode.AboveOrEqual, otherwise);
    assembler.reach(ADR | ADDRESS_SCRATCH, entries);
    const isConfined = this.model.makes(Check.Speculation);
    if (isConfined) assembler.encode(conditional(CSEL, ConditionCode.Below), SCRATCH, index, ZERO);
    assembler.accessIndexed(LDRSW, SCRATCH, ADDRESS_SCRATCH, isConfined ? SCRATCH : index, Extension.Unsigned32, true);
    assembler.encode(ADD | WIDE, SCRATCH, ADDRESS_SCRATCH, SCRATCH);
    assembler.encode(BR, 0, SCRATCH);
    this.accesses.forgetSum();
  }

  /** An executable's signal handler reads the kind from the instruction. */
  protected trap(kind: Trap): void {
    if (this.model.traps === TrapRoute.Context) {
      // Without a frame the call would lose the way to this function's caller, which the backtrace needs.
      if (this.depth() === 0) this.assembler.move(3, LINK);
      this.assembler.moveImmediate(0, kind);
      this.loadFromContext(offsetof<Context>("trapExit"));
      this.assembler.encode(BLR, 0, SCRATCH);
    } else {
      this.assembler.plain(UDF | kind);
    }
  }

  protected jumpUnlessStackHolds(bytes: i32, target: CodeLabel): void {
    const assembler = this.assembler;
    if (bytes > 0) assembler.addImmediate(ADD | WIDE, ADDRESS_SCRATCH, SP, -bytes);
    if (this.model.session) this.loadFromState(SESSION_OFFSET + offsetof<SessionState>("stackLimit"), SCRATCH);
    else this.loadFromContext(offsetof<Context>("stackLimit"));
    assembler.encode(extended(SUBS | WIDE, Extension.None, 0), ZERO, bytes > 0 ? ADDRESS_SCRATCH : SP, SCRATCH);
    assembler.reach(B_CONDITION | ConditionCode.Less, target);
  }

  protected noteExit(returnAddress: CodeLabel): void {
    const assembler = this.assembler;
    this.loadLabel(returnAddress, EXIT_TEMPORARY);
    assembler.moveImmediate(SCRATCH, this.model.session!.stateAddress);
    assembler.access(STR_X, EXIT_TEMPORARY, SCRATCH, offsetof<Context>("exitReturnAddress") as i64, ADDRESS_SCRATCH);
    this.loadStackPointer(EXIT_TEMPORARY);
    assembler.access(STR_X, EXIT_TEMPORARY, SCRATCH, offsetof<Context>("exitStackPointer") as i64, ADDRESS_SCRATCH);
  }

  protected loadFromState(offset: usize, target: Register): void {
    this.assembler.moveImmediate(target, this.model.session!.stateAddress);
    this.assembler.access(STR_X | LOAD, target, target, offset as i64, target);
  }

  protected jumpIfInterrupted(target: CodeLabel): void {
    this.loadFromContext(offsetof<Context>("interruption"));
    this.assembler.reach(CBNZ | WIDE | SCRATCH, target);
  }

  protected returnToCaller(): void {
    this.frame.leave(0, this.code.poppedWords);
    this.assembler.plain(RET);
  }

  protected transfer(instruction: Instruction, isIndirect: bool, isTail: bool): void {
    if (isIndirect) this.assembler.encode(isTail ? BR : BLR, 0, CALL_TARGET);
    else this.assembler.call(instruction.symbol, isTail);
    this.accesses.forgetSum();
  }

  protected reclaim(bytes: i32): void {
    this.frame.reclaim(bytes);
  }

  protected popForTailCall(words: i32): void {
    this.frame.leave(this.depth(), words);
  }

  protected emitOperation(instruction: Instruction): void {
    const assembler = this.assembler;
    const shape = instruction.opcode as i32;
    switch (shape) {
      case Shape.Plain:
        assembler.compute(withOperands(instruction));
        break;
      case Shape.InPlace:
        this.emitInPlace(instruction);
        break;
      case Shape.Access:
      case Shape.StoreZero:
        this.accesses.write(
          instruction,
          shape === Shape.Access ? register(instruction.first) : ZERO,
          this.block.flow.index,
        );
        break;
      case Shape.AddImmediate:
        assembler.addImmediate(
          instruction.form,
          register(instruction.first),
          register(instruction.second),
          instruction.immediate,
        );
        break;
      case Shape.SymbolAddress:
        assembler.loadAddress(register(instruction.first), instruction.symbol);
        break;
      case Shape.FrameAddress:
        assembler.addImmediate(
          ADD | WIDE,
          register(instruction.first),
          SP,
          this.frame.reserved(instruction.displacement),
        );
        break;
      case Shape.Exclusive:
        writeExclusive(assembler, instruction);
        this.accesses.forgetSum();
        break;
      default:
        expand(assembler, instruction);
    }
  }

  private emitInPlace(instruction: Instruction): void {
    const result = instruction.first;
    const right = instruction.third.next;
    if (instruction.second.location !== result.location)
      this.move(Type.V128, instruction.second.location, result.location);
    this.assembler.encode(instruction.form, register(result), register(instruction.third), right ? register(right) : 0);
  }

  private loadFromContext(offset: usize): void {
    this.assembler.access(STR_X | LOAD, SCRATCH, CONTEXT, offset as i64, SCRATCH);
  }

  private accessStack(form: Form, value: Register, location: Location): void {
    const offset = this.frame.offsetOf(location, this.hasFrame);
    if (!fitsOffset(form, offset)) this.accesses.forgetSum();
    this.assembler.access(form, value, SP, offset, ADDRESS_SCRATCH);
  }

  private moveFloat(type: Type, bits: i64, target: Register): void {
    const assembler = this.assembler;
    const form = bits === 0 ? MOVI_ZERO : floatImmediate(type, bits);
    if (form !== NO_FORM) {
      assembler.plain(form | target);
    } else if (countPieces(bits) <= MOST_FLOAT_PIECES) {
      assembler.moveImmediate(SCRATCH, bits);
      assembler.encode(scalar(FMOV_FROM_GENERAL | WIDE, Type.F64), target, SCRATCH);
    } else {
      assembler.reach(LDR_D_LITERAL | target, this.literals.word(bits));
      this.accesses.forgetSum();
    }
  }
}

/** @inline */
function withOperands(instruction: Instruction): Form {
  let word = instruction.form;
  let fields = instruction.operandFields;
  for (let operand = instruction.operands; operand !== null; operand = operand!.next) {
    word |= register(operand) << ctz(fields);
    fields &= fields - 1;
  }
  return word;
}
