// Turns allocated x64 instructions into bytes. Here two-address instructions get the copy that they still need.

import { isWord, Type, unsignedBits } from "../../ir/graph/type";
import { Context } from "../../model/abi/context";
import { SESSION_OFFSET, SessionState } from "../../model/abi/session";
import { Trap } from "../../model/abi/trap";
import { Check } from "../../model/checks";
import { CodeModel, TrapRoute } from "../../model/code-model";
import { System } from "../../model/platform";
import { CodeLabel } from "../machine/code-buffer";
import { Convention } from "../machine/convention";
import { Emitter } from "../machine/emitter";
import { FrameState } from "../machine/frame-rows";
import { CallKind, DEFINES, Instruction, Operand } from "../machine/instruction";
import { LiteralPool } from "../machine/literal-pool";
import {
  classOfRegister,
  isRegister,
  Location,
  Register,
  RegisterClass,
  registerOf,
  WORD_BYTES,
} from "../machine/location";
import { Assembler } from "./assembler";
import { writeAtomic } from "./atomics";
import { Expander } from "./expansions";
import {
  ADD,
  CALL_INDIRECT,
  CMOV,
  CMP,
  ConditionCode,
  Form,
  IDIV,
  JMP_INDIRECT,
  LEA,
  MOV,
  MOV_IMMEDIATE,
  MOV_STORE,
  MOVSXD,
  MOVZX_8,
  SET,
  scalar,
  setsZeroFlag,
  sized,
  TEST,
  VMOVAPS,
  VMOVD_STORE,
  VMOVS,
  VMOVS_STORE,
  VMOVUPS,
  VMOVUPS_STORE,
  VXORPS,
  WIDE,
  withImmediate,
  XOR,
} from "./forms";
import { Frame } from "./frame";
import { X64HeapWriter } from "./heap-writer";
import {
  AT_LABEL,
  absolute,
  at,
  atLabel,
  fits32,
  HAS_BASE,
  IN_INSTANCE,
  indexed,
  isMemory,
  Place,
  sumOf,
} from "./place";
import { CONTEXT, INSTANCE, R10, RAX, RDI, RDX, RSP, SCRATCH, VECTOR_SCRATCH } from "./registers";
import { Shape } from "./shapes";
import { VMOVDDUP, VPCMPEQD } from "./vector-forms";

const INT3: u32 = 0xcc;
const UD2: u32 = 0x0b0f;
/** System V: a variadic callee learns from al how many vector registers may hold its arguments, at most. */
const VECTOR_ARGUMENT_BOUND: i64 = 8;
const MFENCE: u32 = 0xf0_ae0f;
const CDQ: u32 = 0x99;
const CQO: u32 = 0x9948;

/** @inline */
function register(operand: Operand): Register {
  return registerOf(operand.location);
}

export class X64Emitter extends Emitter {
  private readonly frame: Frame;
  private readonly expander: Expander;
  /** Between a comparison and its user, zero cannot be made with `xor`. */
  private areFlagsLive: bool = false;
  /** The last instruction that has set the zero flag by its result, and the size of the code behind it. */
  private flagSetter: Instruction | null = null;
  private flagSetterEnd: i32 = 0;

  constructor(
    private readonly assembler: Assembler,
    convention: Convention,
    model: CodeModel,
    literals: LiteralPool = new LiteralPool(),
  ) {
    super(assembler, convention, model, new X64HeapWriter(assembler), literals);
    this.frame = new Frame(assembler);
    this.expander = new Expander(assembler, literals);
  }

  protected planFrame(): void {
    this.frame.plan(this.code, this.convention.rulesFor(this.code.schedule.graph.signature).keepsMore);
  }

  protected beginCode(): void {
    this.flagSetter = null;
    this.assembler.setBody(this.frame.depth(true), this.frame.state);
    this.assembler.marksJumps = this.isForWindows && !this.hasOneFrame;
  }

  private get isForWindows(): bool {
    return this.model.platform.system === System.Windows;
  }

  protected depth(): i32 {
    return this.frame.depth(this.hasFrame);
  }

  protected buildFrame(): void {
    this.frame.build();
  }

  protected dropFrame(): void {
    this.frame.drop();
  }

  /** Stack words are written and read whole, which keeps the upper half of an I32 clean. */
  protected move(type: Type, source: Location, target: Location): void {
    const isLoad = isRegister(target);
    const inRegister = isLoad ? target : source;
    const other = this.placeOf(isLoad ? source : target);
    let form = isLoad ? MOV : MOV_STORE;
    if (classOfRegister(inRegister) === RegisterClass.Vector) {
      if (!isMemory(other)) form = VMOVAPS;
      else if (type === Type.V128) form = isLoad ? VMOVUPS : VMOVUPS_STORE;
      else form = scalar(isLoad ? VMOVS : VMOVS_STORE, Type.F64);
    } else if (!isLoad || (type !== Type.I32 && type !== Type.Reference)) {
      form |= WIDE;
    }
    this.assembler.encode(form, registerOf(inRegister), other);
  }

  protected moveConstant(type: Type, constant: i64, target: Location): void {
    const assembler = this.assembler;
    const bits = unsignedBits(type, constant) as i64;
    const place = this.placeOf(target);
    const number = place as Register;
    if (isMemory(place) && fits32(bits)) {
      assembler.apply(MOV_IMMEDIATE | WIDE, place, bits as i32);
    } else if (isMemory(place)) {
      assembler.moveImmediate(SCRATCH, bits);
      assembler.encode(MOV_STORE | WIDE, SCRATCH, place);
    } else if (!isWord(type)) {
      if (bits === 0) assembler.encode(VXORPS, number, place, number);
      else if (type === Type.V128 && bits === -1) assembler.encode(VPCMPEQD, number, place, number);
      else
        assembler.encode(
          type === Type.V128 ? VMOVDDUP : scalar(VMOVS, type),
          number,
          atLabel(this.literals.word(bits)),
        );
    } else if (bits === 0 && !this.areFlagsLive) {
      assembler.encode(XOR, number, place);
    } else {
      assembler.moveImmediate(number, bits);
    }
  }

  protected loadVector(literal: CodeLabel, target: Register): void {
    this.assembler.encode(VMOVUPS, target, atLabel(literal));
  }

  protected loadLabel(label: CodeLabel, target: Register): void {
    this.assembler.encode(LEA | WIDE, target, atLabel(label));
  }

  protected loadStackPointer(target: Register): void {
    this.assembler.encode(MOV | WIDE, target, RSP);
  }

  protected jump(target: CodeLabel): void {
    this.assembler.jump(ConditionCode.Always, target);
  }

  protected jumpOnTest(instruction: Instruction, outcome: bool, target: CodeLabel): void {
    this.assembler.jump(this.takeCondition(instruction) ^ i32(!outcome), target);
  }

  protected jumpByTable(instruction: Instruction, count: i32, entries: CodeLabel, otherwise: CodeLabel): void {
    const assembler = this.assembler;
    const address = register(instruction.first);
    const index = register(instruction.second);
    const isConfined = this.model.makes(Check.Speculation);
    if (isConfined) assembler.encode(XOR, SCRATCH, SCRATCH);
    assembler.apply(withImmediate(CMP), index, count);
    assembler.jump(ConditionCode.AboveOrEqual, otherwise);
    if (isConfined) assembler.encode(CMOV | ConditionCode.Below, SCRATCH, index);
    const table = isConfined ? address : SCRATCH;
    assembler.encode(LEA | WIDE, table, atLabel(entries));
    assembler.encode(MOVSXD, isConfined ? SCRATCH : address, indexed(at(table, 0), isConfined ? SCRATCH : index, 2));
    assembler.encode(ADD | WIDE, address, SCRATCH);
    assembler.apply(JMP_INDIRECT, address);
  }

  /** An executable's signal handler reads the kind behind the instruction. */
  protected trap(kind: Trap): void {
    if (this.model.traps === TrapRoute.Context) {
      this.assembler.moveImmediate(RDI, kind);
      this.assembler.apply(CALL_INDIRECT, at(CONTEXT, offsetof<Context>("trapExit") as i32));
      // Windows looks a caller's frame up by the return address, so that must not be the next stub's.
      if (this.isForWindows) this.assembler.plain(INT3);
    } else {
      this.assembler.plain(UD2 | (kind << 16));
    }
  }

  protected jumpUnlessStackHolds(bytes: i32, target: CodeLabel): void {
    const assembler = this.assembler;
    const limit = this.model.session
      ? this.reachState(SESSION_OFFSET + offsetof<SessionState>("stackLimit"))
      : at(CONTEXT, offsetof<Context>("stackLimit") as i32);
    if (bytes > 0) assembler.encode(MOV | WIDE, SCRATCH, limit);
    if (bytes > 0) assembler.apply(withImmediate(ADD | WIDE), SCRATCH, bytes);
    assembler.encode(CMP | WIDE, RSP, bytes > 0 ? SCRATCH : limit);
    assembler.jump(ConditionCode.Less, target);
  }

  protected noteExit(returnAddress: CodeLabel): void {
    this.assembler.encode(MOV_STORE | WIDE, RSP, this.reachState(offsetof<Context>("exitStackPointer")));
    this.loadLabel(returnAddress, R10);
    this.assembler.encode(MOV_STORE | WIDE, R10, at(SCRATCH, offsetof<Context>("exitReturnAddress") as i32));
  }

  protected loadFromState(offset: usize, target: Register): void {
    this.assembler.encode(MOV | WIDE, target, this.reachState(offset));
  }

  /** Through the scratch register. */
  private reachState(offset: usize): Place {
    this.assembler.moveImmediate(SCRATCH, this.model.session!.stateAddress);
    return at(SCRATCH, offset as i32);
  }

  /** The word is 0 or all ones. A comparison with a register fuses with its jump, unlike one with an immediate. */
  protected jumpIfInterrupted(target: CodeLabel): void {
    this.assembler.encode(CMP | WIDE, RSP, at(CONTEXT, offsetof<Context>("interruption") as i32));
    this.assembler.jump(ConditionCode.Below, target);
  }

  protected returnToCaller(): void {
    this.assembler.return(this.code.poppedWords * WORD_BYTES);
  }

  protected transfer(instruction: Instruction, isIndirect: bool, isTail: bool): void {
    if (!isIndirect) {
      this.assembler.call(instruction.symbol, isTail);
    } else if (instruction.immediate !== CallKind.Variadic) {
      this.assembler.apply(isTail ? JMP_INDIRECT : CALL_INDIRECT, RAX);
    } else if (this.isForWindows) {
      this.copyFloatArguments(instruction);
      this.assembler.apply(CALL_INDIRECT, RAX);
    } else {
      this.assembler.encode(MOV | WIDE, SCRATCH, RAX);
      this.assembler.moveImmediate(RAX, VECTOR_ARGUMENT_BOUND);
      this.assembler.apply(CALL_INDIRECT, SCRATCH);
    }
  }

  /** By Microsoft's convention, a variadic callee finds a float in the general register of its position too. */
  private copyFloatArguments(call: Instruction): void {
    const registers = this.convention.foreign.generalArguments;
    for (let operand = call.operands; operand !== null; operand = operand!.next) {
      const place = operand.fixed;
      if (!operand.is(DEFINES) && isRegister(place) && classOfRegister(place) === RegisterClass.Vector)
        this.assembler.encode(VMOVD_STORE | WIDE, registerOf(place), registers[registerOf(place)]);
    }
  }

  /** Windows finds a return address only on the stack. So a copy lies on top while the arguments move over the original. */
  protected replaceArguments(words: i32, first: i32): void {
    if (!this.isForWindows) {
      super.replaceArguments(words, first);
      return;
    }
    const assembler = this.assembler;
    const depth = this.depth();
    assembler.encode(MOV | WIDE, SCRATCH, at(RSP, (depth - 1) * WORD_BYTES));
    assembler.describeFrame(depth, FrameState.Regular);
    this.reloadSaved();
    assembler.push(SCRATCH);
    assembler.describeFrame(1, FrameState.Regular);
    this.moveWordsUp(1, first + 1, words);
    assembler.encode(MOV_STORE | WIDE, SCRATCH, at(RSP, first * WORD_BYTES));
    assembler.apply(withImmediate(ADD | WIDE), RSP, first * WORD_BYTES);
  }

  protected reclaim(bytes: i32): void {
    this.frame.reclaim(bytes);
  }

  protected popForTailCall(words: i32): void {
    this.assembler.apply(withImmediate(ADD | WIDE), RSP, words * WORD_BYTES);
    this.assembler.describeFrame(this.depth() - words, FrameState.Leaving);
    this.assembler.push(SCRATCH);
    this.assembler.describeFrame(this.depth() - words + 1, FrameState.Leaving);
  }

  protected emitOperation(instruction: Instruction): void {
    const assembler = this.assembler;
    const form = instruction.form;
    const immediate = instruction.immediate as i32;
    const shape = instruction.opcode as i32;
    switch (shape) {
      case Shape.Unary:
        assembler.encode(form, register(instruction.first), this.rm(instruction), 0, immediate);
        break;
      case Shape.Binary:
      case Shape.Commutative:
      case Shape.Add:
        this.emitBinary(instruction);
        break;
      case Shape.InPlace:
      case Shape.AddImmediate:
        this.emitInPlace(instruction);
        break;
      case Shape.SwapBytes:
        this.copy(form, register(instruction.first), this.placeOf(instruction.second.location));
        assembler.swapBytes(register(instruction.first), (form & WIDE) !== 0);
        break;
      case Shape.Ternary:
      case Shape.FloatUnary:
        assembler.encode(
          form,
          register(instruction.first),
          this.rm(instruction),
          register(instruction.second),
          immediate,
        );
        break;
      case Shape.Extract:
        assembler.encode(form, register(instruction.second), register(instruction.first), 0, immediate);
        break;
      case Shape.ResultInExtra:
        assembler.encode(form, 0, register(instruction.second), register(instruction.first), immediate);
        break;
      case Shape.Accumulate:
        if (instruction.second.location !== instruction.first.location) {
          this.move(Type.V128, instruction.second.location, instruction.first.location);
        }
        assembler.encode(form, register(instruction.first), this.rm(instruction), register(instruction.third));
        break;
      case Shape.Apply:
      case Shape.Compare:
        assembler.encode(form, register(instruction.first), this.rm(instruction), 0, immediate);
        this.areFlagsLive = shape === Shape.Compare;
        break;
      case Shape.ApplyImmediate:
      case Shape.MultiplyWide:
        assembler.apply(form, this.rm(instruction), immediate);
        break;
      case Shape.CompareImmediate:
        if (this.hasZeroFlagFor(instruction)) this.areFlagsLive = true;
        else this.emitCompareImmediate(form, this.rm(instruction), immediate);
        break;
      case Shape.CompareFloatsEqual:
        assembler.encode(form, VECTOR_SCRATCH, this.rm(instruction), register(instruction.first));
        assembler.encode(VMOVD_STORE, VECTOR_SCRATCH, SCRATCH);
        this.emitCompareImmediate(withImmediate(CMP), SCRATCH, 0);
        break;
      case Shape.SetCondition:
        assembler.apply(SET | this.takeCondition(instruction), register(instruction.first));
        assembler.encode(MOVZX_8, register(instruction.first), register(instruction.first));
        break;
      case Shape.Select:
        this.emitSelect(instruction);
        break;
      case Shape.SymbolAddress:
        assembler.loadAddress(register(instruction.first), instruction.symbol);
        break;
      case Shape.FrameAddress:
        assembler.encode(LEA | WIDE, register(instruction.first), this.frame.reserved(instruction.displacement));
        break;
      case Shape.Divide:
        if ((form & ~WIDE) === IDIV) assembler.plain(form & WIDE ? CQO : CDQ);
        else assembler.encode(XOR, RDX, RDX);
        assembler.apply(form, this.rm(instruction));
        break;
      case Shape.Atomic:
        writeAtomic(assembler, instruction, this.rm(instruction));
        break;
      case Shape.Fence:
        assembler.plain(MFENCE);
        break;
      default:
        this.expander.expand(instruction);
    }
  }

  private emitBinary(instruction: Instruction): void {
    const form = instruction.form;
    const result = register(instruction.first);
    const left = this.placeOf(instruction.second.location);
    const right = this.rm(instruction);
    if (left === result) {
      this.assembler.encode(form, result, right);
    } else if (instruction.opcode === Shape.Add && right !== result && !isMemory(left | right)) {
      this.assembler.encode(LEA | (form & WIDE), result, sumOf(at(left as Register, 0), right as Register));
      return;
    } else {
      // Taking the right operand first frees the registers of its address.
      const swaps = instruction.opcode !== Shape.Binary && (right === result || isMemory(right));
      this.copy(form, result, swaps ? right : left);
      this.assembler.encode(form, result, swaps ? left : right);
    }
    this.noteFlags(instruction);
  }

  private emitInPlace(instruction: Instruction): void {
    const form = instruction.form;
    const result = register(instruction.first);
    const input = this.placeOf(instruction.second.location);
    if (instruction.opcode === Shape.AddImmediate && input !== result && !isMemory(input)) {
      this.assembler.encode(LEA | (form & WIDE), result, at(input as Register, instruction.immediate as i32));
    } else {
      this.copy(form, result, input);
      this.assembler.apply(form, result, instruction.immediate as i32);
      this.noteFlags(instruction);
    }
  }

  @inline
  private noteFlags(instruction: Instruction): void {
    this.flagSetter = instruction;
    this.flagSetterEnd = this.assembler.fixedSize;
  }

  /** Whether the test asks only if a value is 0, and the instruction right before it has just found that out. */
  private hasZeroFlagFor(test: Instruction): bool {
    const setter = this.flagSetter;
    if (!setter || setter.next !== test || this.flagSetterEnd !== this.assembler.fixedSize) return false;
    if (test.condition !== (ConditionCode.Equal as u8) || test.addressing !== 0) return false;
    return (
      setsZeroFlag(setter.form) && setter.first.value === test.first.value && ((setter.form ^ test.form) & WIDE) === 0
    );
  }

  private emitCompareImmediate(form: Form, place: Place, immediate: i32): void {
    const isTest = immediate === 0 && (form & ~WIDE) === withImmediate(CMP) && !isMemory(place);
    if (isTest) this.assembler.encode(TEST | (form & WIDE), place as Register, place);
    else this.assembler.apply(form, place, immediate);
    this.areFlagsLive = true;
  }

  private emitSelect(instruction: Instruction): void {
    const assembler = this.assembler;
    const result = instruction.first;
    const inverts = instruction.second.location === result.location;
    const condition = this.takeCondition(instruction) ^ i32(inverts);
    const first = (inverts ? instruction.second : instruction.third).location;
    const second = (inverts ? instruction.third : instruction.second).location;
    if (first !== result.location) this.move(result.type, first, result.location);
    if (isWord(result.type)) {
      assembler.encode(sized(CMOV | condition, result.type), register(result), this.placeOf(second));
    } else {
      const done = assembler.jumpAhead(condition ^ 1);
      this.move(result.type, second, result.location);
      assembler.bind(done);
    }
  }

  /** A move of the form's width, unless the value is there. */
  @inline
  private copy(form: Form, target: Register, source: Place): void {
    if (source !== target) this.assembler.encode(MOV | (form & WIDE), target, source);
  }

  @inline
  private takeCondition(instruction: Instruction): ConditionCode {
    this.areFlagsLive = false;
    return instruction.condition as ConditionCode;
  }

  @inline
  private placeOf(location: Location): Place {
    return isRegister(location) ? (registerOf(location) as Place) : this.frame.placeOf(location, this.hasFrame);
  }

  private rm(instruction: Instruction): Place {
    const addressing = instruction.addressing as u32;
    if (addressing === 0) return this.placeOf(instruction.lastOperand!.location);
    if ((addressing & (AT_LABEL | IN_INSTANCE)) === AT_LABEL) {
      const wideBits = instruction.wideBits;
      return atLabel(wideBits ? this.literals.vector(wideBits) : this.literals.word(instruction.immediate));
    }
    if (addressing & IN_INSTANCE && this.model.hasInstanceRegister) return at(INSTANCE, instruction.displacement);
    const base = instruction.base;
    const index = instruction.index;
    const place = absolute(instruction.displacement) | addressing | (base ? HAS_BASE | register(base) : 0);
    return index ? sumOf(place, register(index)) : place;
  }
}
