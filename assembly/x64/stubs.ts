// The routines that the runtime cannot write itself: see `Stub`, and runtime/intrinsics.ts for what each must do.

import { Stub, SymbolId } from "../abi/symbol";
import { CodeLabel } from "../machine/code-buffer";
import { Fragment } from "../machine/fragment";
import { FrameState } from "../machine/frame-rows";
import { Register, WORD_BYTES } from "../machine/location";
import { Assembler } from "./assembler";
import { CALL_INDIRECT, ConditionCode, LEA, MOV, MOV_STORE, NOT, TEST_IMMEDIATE, WIDE, XOR } from "./forms";
import { at, atLabel } from "./place";
import { CONVENTION, R8, R9, R10, RAX, RBX, RCX, RDI, RDX, RSI, RSP, SCRATCH } from "./registers";

const CPUID: u32 = 0xa20f;
const XGETBV: u32 = 0xd0_010f;
const SYSCALL: u32 = 0x050f;
const REP_MOVSB: u32 = 0xa4f3;
const REP_STOSB: u32 = 0xaaf3;
/** Of a frame that holds all callee-saved registers. */
const SAVED_DEPTH: i32 = 7;
const SYS_WRITE: i64 = 1;
const SYS_EXIT_GROUP: i64 = 231;

// What x86-64-v3 has.
/** SSE3, SSSE3, FMA, CX16, SSE4.1, SSE4.2, MOVBE, POPCNT, OSXSAVE, AVX and F16C. */
const LEAF_1_ECX: i32 = 0x38d8_3201;
/** BMI1, AVX2 and BMI2. */
const LEAF_7_EBX: i32 = 0x128;
const EXTENDED_LEAF_1: i64 = 0x8000_0001;
/** LZCNT. */
const EXTENDED_LEAF_1_ECX: i32 = 0x20;
/** The kernel saves the SSE and AVX registers. */
const ENABLED_STATE: i32 = 6;
const OLD_PROCESSOR = "error: this program needs an x86-64-v3 processor (AVX2, BMI2)\n";

export function assembleStub(assembler: Assembler, stub: Stub, runtimeStart: SymbolId): Fragment {
  assembler.begin(1);
  switch (stub) {
    case Stub.Start:
      start(assembler, runtimeStart);
      return assembler.finish(0);
    case Stub.Syscall:
      shift(assembler, [RAX, RDI, RSI, RDX, RCX]);
      shift(assembler, [SCRATCH, R10, R8, R9, SCRATCH]);
      assembler.plain(SYSCALL);
      break;
    case Stub.CallOnStack:
      callOnStack(assembler);
      break;
    case Stub.Unwind:
      assembler.encode(MOV | WIDE, RSP, at(RDI, 0));
      assembler.setDepth(SAVED_DEPTH);
      shift(assembler, [RAX, RSI]);
      restoreRegisters(assembler);
      break;
    case Stub.ExposeRegisters:
      exposeRegisters(assembler);
      break;
    case Stub.SynchronizeCode:
      // Instruction fetches see all earlier stores.
      break;
    case Stub.CopyForward:
      shift(assembler, [RCX, RDX]);
      assembler.plain(REP_MOVSB);
      break;
    default:
      shift(assembler, [RCX, RDX]);
      shift(assembler, [RAX, RSI]);
      assembler.plain(REP_STOSB);
  }
  assembler.return(0);
  // The rows of a stub that saves nothing never get deep enough for these.
  return assembler.finish(0, CONVENTION.packSaved(CONVENTION.general.calleeSaved, 0));
}

/** Moves each register's value to the one before it. */
function shift(assembler: Assembler, registers: StaticArray<Register>): void {
  for (let i = 1; i < registers.length; i++) assembler.encode(MOV | WIDE, registers[i - 1], registers[i]);
}

function start(assembler: Assembler, runtimeStart: SymbolId): void {
  const tooOld = assembler.newLabel();
  const message = assembler.newLabel();
  assembler.describeFrame(1, FrameState.Outermost);
  identify(assembler, 1);
  demand(assembler, RCX, LEAF_1_ECX, tooOld);
  assembler.encode(XOR, RCX, RCX);
  assembler.plain(XGETBV);
  demand(assembler, RAX, ENABLED_STATE, tooOld);
  identify(assembler, 7);
  demand(assembler, RBX, LEAF_7_EBX, tooOld);
  identify(assembler, EXTENDED_LEAF_1);
  demand(assembler, RCX, EXTENDED_LEAF_1_ECX, tooOld);
  shift(assembler, [RDI, RSP]);
  assembler.call(runtimeStart);

  assembler.bind(tooOld);
  assembler.moveImmediate(RDI, 2);
  assembler.encode(LEA | WIDE, RSI, atLabel(message));
  assembler.moveImmediate(RDX, OLD_PROCESSOR.length);
  systemCall(assembler, SYS_WRITE);
  assembler.moveImmediate(RDI, 1);
  systemCall(assembler, SYS_EXIT_GROUP);
  assembler.bind(message);
  for (let i = 0; i < OLD_PROCESSOR.length; i++) assembler.plain(OLD_PROCESSOR.charCodeAt(i));
}

function identify(assembler: Assembler, leaf: i64): void {
  assembler.moveImmediate(RAX, leaf);
  assembler.encode(XOR, RCX, RCX);
  assembler.plain(CPUID);
}

function demand(assembler: Assembler, register: Register, bits: i32, otherwise: CodeLabel): void {
  assembler.apply(NOT, register);
  assembler.apply(TEST_IMMEDIATE, register, bits);
  assembler.jump(ConditionCode.NotEqual, otherwise);
}

function systemCall(assembler: Assembler, number: i64): void {
  assembler.moveImmediate(RAX, number);
  assembler.plain(SYSCALL);
}

function callOnStack(assembler: Assembler): void {
  saveRegisters(assembler);
  assembler.encode(MOV_STORE | WIDE, RSP, at(R8, 0));
  shift(assembler, [RBX, RSP]);
  assembler.describeFrame(SAVED_DEPTH, FrameState.OnOtherStack);
  shift(assembler, [RSP, RCX]);
  shift(assembler, [RAX, RDI, RSI, RDX]);
  assembler.apply(CALL_INDIRECT, RAX);
  shift(assembler, [RSP, RBX]);
  assembler.describeFrame(SAVED_DEPTH, FrameState.Regular);
  assembler.encode(XOR, RAX, RAX);
  restoreRegisters(assembler);
}

function exposeRegisters(assembler: Assembler): void {
  const depth = saveRegisters(assembler) + 1;
  // Aligns the stack.
  assembler.push(RAX);
  assembler.setDepth(depth);
  shift(assembler, [RAX, RDX]);
  assembler.encode(LEA | WIDE, RDX, at(RSP, depth * WORD_BYTES));
  assembler.apply(CALL_INDIRECT, RAX);
  assembler.pop(SCRATCH);
  assembler.setDepth(SAVED_DEPTH);
  restoreRegisters(assembler);
  assembler.pop(SCRATCH);
  assembler.describeFrame(0, FrameState.Leaving);
  shift(assembler, [RSP, RAX]);
  assembler.push(SCRATCH);
  assembler.describeFrame(1, FrameState.Regular);
}

/** Returns the depth. */
function saveRegisters(assembler: Assembler): i32 {
  let depth = 1;
  for (let rest = CONVENTION.general.calleeSaved; rest !== 0; rest &= rest - 1) {
    assembler.push(ctz(rest));
    assembler.setDepth(++depth);
  }
  return depth;
}

function restoreRegisters(assembler: Assembler): void {
  let depth = SAVED_DEPTH;
  for (let rest = CONVENTION.general.calleeSaved; rest !== 0; rest ^= 1 << (31 - clz(rest))) {
    assembler.pop(31 - clz(rest));
    assembler.setDepth(--depth);
  }
}
