// The routines that the runtime cannot write itself: see `Stub`, and runtime/intrinsics.ts for what each must do.

import { Context } from "../abi/context";
import { CLOSED_INSTANCE_ADDRESS, CLOSED_MEMORY_ADDRESS } from "../abi/instance";
import { Stub, SymbolId } from "../abi/symbol";
import { Fragment } from "../machine/fragment";
import { FrameState } from "../machine/frame-rows";
import { Register, WORD_BYTES } from "../machine/location";
import { Assembler } from "./assembler";
import {
  ADD,
  B_CONDITION,
  BLR,
  BR,
  CBNZ,
  ConditionCode,
  DUP_16B,
  Extension,
  Form,
  inverted,
  LOAD,
  RET,
  STP_Q,
  STP_X,
  STR_X,
  STRB,
  SUB,
  SUBS,
  SVC,
  UDF,
  WIDE,
  Writeback,
} from "./forms";
import { Frame } from "./frame";
import { withArithmeticImmediate } from "./immediates";
import { CALL_TARGET, CONTEXT, CONVENTION, INSTANCE, LINK, MEMORY_BASE, SCRATCH, SP, ZERO } from "./registers";

const SYSTEM_CALL_NUMBER: Register = 8;
const SYS_SIGNAL_RETURN: i64 = 139;
const SYS_CLONE: i64 = 220;
/** Below its saved registers, an entry frame keeps the outer `CONTEXT` and, in `Enter`, the outer `resume`. */
const ENTRY_WORDS: i32 = 2;
/** Callee-saved: keeps the stack pointer while another stack is in use. */
const OUTER_STACK: Register = 19;
// The arguments of `copyForward` and `fill`. The second is the latter's value.
const BLOCK_TARGET: Register = 0;
const BLOCK_SOURCE: Register = 1;
const BLOCK_COUNT: Register = 2;
const BLOCK_END: Register = 3;
/** What a pair of vector registers holds. */
const STEP_BYTES: i32 = 32;
// `dc cvau` and `ic ivau`, without their register; `dsb ish`; `isb`.
const CLEAN_DATA_LINE: u32 = 0xd50b_7b20;
const INVALIDATE_INSTRUCTION_LINE: u32 = 0xd50b_7520;
const DSB: u32 = 0xd503_3b9f;
const ISB: u32 = 0xd503_3fdf;
/** No processor has shorter cache lines. */
const LEAST_LINE_BYTES: i32 = 16;

export function assembleStub(assembler: Assembler, stub: Stub, callee: SymbolId): Fragment {
  assembler.begin(0);
  switch (stub) {
    case Stub.Start:
      start(assembler, callee);
      return assembler.finish(0);
    case Stub.Syscall:
      shift(assembler, [SYSTEM_CALL_NUMBER, 0, 1, 2, 3, 4, 5, 6]);
      assembler.plain(SVC);
      break;
    case Stub.CallOnStack:
      callOnStack(assembler);
      break;
    case Stub.Unwind:
      assembler.access(STR_X | LOAD, SCRATCH, 0, 0, SCRATCH);
      assembler.addImmediate(ADD | WIDE, SP, SCRATCH, 0);
      assembler.setDepth(fullFrame(assembler, ENTRY_WORDS).depth(true));
      assembler.move(0, 1);
      assembler.access(STR_X | LOAD, CONTEXT, SP, WORD_BYTES, SCRATCH);
      fullFrame(assembler, ENTRY_WORDS).drop();
      break;
    case Stub.ExposeRegisters:
      exposeRegisters(assembler);
      break;
    case Stub.SynchronizeCode:
      maintainCache(assembler, CLEAN_DATA_LINE);
      maintainCache(assembler, INVALIDATE_INSTRUCTION_LINE);
      assembler.plain(ISB);
      break;
    case Stub.Enter:
      enter(assembler);
      break;
    case Stub.Leave:
      accessContext(assembler, LOAD, SCRATCH, offsetof<Context>("resume"));
      assembler.addImmediate(ADD | WIDE, SP, SCRATCH, 0);
      assembler.setDepth(fullFrame(assembler, ENTRY_WORDS).depth(true));
      returnToHost(assembler);
      break;
    case Stub.TrapExit:
      assembler.move(1, LINK);
      assembler.call(callee, true);
      return assembler.finish(0);
    case Stub.CurrentContext:
      assembler.move(0, CONTEXT);
      break;
    case Stub.IsProcessorSupported:
      assembler.moveImmediate(0, 1);
      break;
    case Stub.SpawnThread:
      spawnThread(assembler);
      break;
    case Stub.ReturnAddress:
      assembler.move(0, LINK);
      break;
    case Stub.SignalReturn:
      systemCall(assembler, SYS_SIGNAL_RETURN);
      break;
    default:
      writeBlock(assembler, stub === Stub.CopyForward);
  }
  assembler.plain(RET);
  // The rows of a stub that saves nothing never get deep enough for these. An entry frame has the context last.
  const calleeSaved = CONVENTION.packSaved(CONVENTION.general.calleeSaved, CONVENTION.vector.calleeSaved);
  return assembler.finish(0, (calleeSaved << 1) | 1);
}

/** Jumps on to a symbol at any distance. */
export function assembleVeneer(assembler: Assembler, symbol: SymbolId): Fragment {
  assembler.begin(0);
  assembler.loadAddress(SCRATCH, symbol);
  assembler.encode(BR, 0, SCRATCH);
  return assembler.finish(0);
}

/** Moves each register's value to the one before it. */
function shift(assembler: Assembler, registers: StaticArray<Register>): void {
  for (let i = 1; i < registers.length; i++) assembler.move(registers[i - 1], registers[i]);
}

/** Every arm64 processor has ARMv8.0-A, so there is nothing to check. */
function start(assembler: Assembler, callee: SymbolId): void {
  assembler.describeFrame(0, FrameState.Outermost);
  assembler.moveImmediate(INSTANCE, CLOSED_INSTANCE_ADDRESS);
  assembler.moveImmediate(MEMORY_BASE, CLOSED_MEMORY_ADDRESS);
  assembler.addImmediate(ADD | WIDE, 0, SP, 0);
  assembler.call(callee);
  assembler.plain(UDF);
}

function fullFrame(assembler: Assembler, words: i32 = 0): Frame {
  const frame = new Frame(assembler);
  frame.planSaves(CONVENTION.general.calleeSaved, CONVENTION.vector.calleeSaved, words);
  return frame;
}

/** Saves all that C expects to be kept and Gyre's code may change, and below that `SCRATCH`. */
function buildEntryFrame(assembler: Assembler): Frame {
  const frame = fullFrame(assembler, ENTRY_WORDS);
  frame.build();
  assembler.describeFrame(frame.depth(true), FrameState.Opening);
  assembler.accessPair(STP_X, SCRATCH, CONTEXT, SP, 0);
  assembler.describeFrame(frame.depth(true), FrameState.Regular);
  return frame;
}

function callOnStack(assembler: Assembler): void {
  const frame = buildEntryFrame(assembler);
  assembler.addImmediate(ADD | WIDE, OUTER_STACK, SP, 0);
  assembler.describeFrame(frame.depth(true), FrameState.OnOtherStack);
  assembler.access(STR_X, OUTER_STACK, 4, 0, SCRATCH);
  assembler.addImmediate(ADD | WIDE, SP, 3, 0);
  shift(assembler, [CALL_TARGET, 0, 1, 2]);
  assembler.encode(BLR, 0, CALL_TARGET);
  assembler.addImmediate(ADD | WIDE, SP, OUTER_STACK, 0);
  assembler.describeFrame(frame.depth(true), FrameState.Regular);
  assembler.moveImmediate(0, 0);
  frame.drop();
}

/** `direction` is 0 or `LOAD`. */
function accessContext(assembler: Assembler, direction: Form, register: Register, offset: usize): void {
  assembler.access(STR_X | direction, register, CONTEXT, offset as i64, SCRATCH);
}

/** The outermost entry sets the stack's limit. */
function enter(assembler: Assembler): void {
  const isNested = assembler.newLabel();
  assembler.access(STR_X | LOAD, SCRATCH, 4, offsetof<Context>("resume") as i64, SCRATCH);
  buildEntryFrame(assembler);
  assembler.move(CONTEXT, 4);
  assembler.addImmediate(ADD | WIDE, 4, SP, 0);
  accessContext(assembler, 0, 4, offsetof<Context>("resume"));
  assembler.reach(CBNZ | WIDE | SCRATCH, isNested);
  accessContext(assembler, 0, 4, offsetof<Context>("stackTop"));
  accessContext(assembler, LOAD, SCRATCH, offsetof<Context>("stackBytes"));
  assembler.encode(SUB | WIDE, 4, 4, SCRATCH);
  accessContext(assembler, 0, 4, offsetof<Context>("stackLimit"));
  assembler.bind(isNested);
  assembler.encode(BLR, 0, 5);
  assembler.moveImmediate(0, 0);
  returnToHost(assembler);
}

function returnToHost(assembler: Assembler): void {
  assembler.accessPair(STP_X | LOAD, 2, 1, SP, 0);
  accessContext(assembler, 0, 2, offsetof<Context>("resume"));
  assembler.move(CONTEXT, 1);
  fullFrame(assembler, ENTRY_WORDS).drop();
}

function systemCall(assembler: Assembler, number: i64): void {
  assembler.moveImmediate(SYSTEM_CALL_NUMBER, number);
  assembler.plain(SVC);
}

/** The new thread inherits the registers. */
function spawnThread(assembler: Assembler): void {
  const isParent = assembler.newLabel();
  assembler.move(4, 2);
  systemCall(assembler, SYS_CLONE);
  assembler.reach(CBNZ | WIDE, isParent);
  assembler.describeFrame(0, FrameState.Outermost);
  assembler.move(0, 2);
  assembler.encode(BLR, 0, 3);
  assembler.describeFrame(0, FrameState.Regular);
  assembler.bind(isParent);
}

function exposeRegisters(assembler: Assembler): void {
  const frame = fullFrame(assembler);
  frame.build();
  assembler.move(CALL_TARGET, 2);
  assembler.addImmediate(ADD | WIDE, 2, SP, frame.depth(true) * WORD_BYTES);
  assembler.encode(BLR, 0, CALL_TARGET);
  frame.drop();
  assembler.addImmediate(ADD | WIDE, SP, 0, 0);
}

/** Applies the operation to every line from x0 to x1, and waits for it. The last step covers a line that x0 would skip. */
function maintainCache(assembler: Assembler, operation: u32): void {
  const again = assembler.newLabel();
  const done = assembler.newLabel();
  assembler.encode(SUBS | WIDE, ZERO, 0, 1);
  assembler.reach(B_CONDITION | ConditionCode.Equal, done);
  assembler.move(SCRATCH, 0);
  assembler.bind(again);
  assembler.plain(operation | SCRATCH);
  assembler.addImmediate(ADD | WIDE, SCRATCH, SCRATCH, LEAST_LINE_BYTES);
  assembler.encode(SUBS | WIDE, ZERO, SCRATCH, 1);
  assembler.reach(B_CONDITION | ConditionCode.Below, again);
  assembler.addImmediate(ADD | WIDE, SCRATCH, 1, -1);
  assembler.plain(operation | SCRATCH);
  assembler.bind(done);
  assembler.plain(DSB);
}

/** Copies or fills in whole steps. The last step overlaps the one before, so its bytes are read first. */
function writeBlock(assembler: Assembler, copies: bool): void {
  const again = assembler.newLabel();
  const isShort = assembler.newLabel();
  assembler.encode(ADD | WIDE, BLOCK_END, BLOCK_TARGET, BLOCK_COUNT);
  assembler.encode(withArithmeticImmediate(SUBS | WIDE, STEP_BYTES), SCRATCH, BLOCK_COUNT);
  assembler.reach(B_CONDITION | ConditionCode.Below, isShort);
  if (copies) {
    assembler.encode(ADD | WIDE, SCRATCH, BLOCK_SOURCE, SCRATCH);
    assembler.accessPair(STP_Q | LOAD, 2, 3, SCRATCH, 0);
  } else {
    assembler.encode(DUP_16B, 0, BLOCK_SOURCE);
  }
  assembler.addImmediate(ADD | WIDE, BLOCK_END, BLOCK_END, -STEP_BYTES);
  assembler.bind(again);
  if (copies) assembler.accessPair(STP_Q | LOAD, 0, 1, BLOCK_SOURCE, STEP_BYTES, Writeback.After);
  assembler.accessPair(STP_Q, 0, copies ? 1 : 0, BLOCK_TARGET, STEP_BYTES, Writeback.After);
  assembler.encode(SUBS | WIDE, ZERO, BLOCK_TARGET, BLOCK_END);
  assembler.reach(B_CONDITION | ConditionCode.Below, again);
  assembler.accessPair(STP_Q, copies ? 2 : 0, copies ? 3 : 0, BLOCK_END, 0);
  assembler.plain(RET);
  assembler.bind(isShort);
  writeSingleBytes(assembler, copies);
}

/** Counts up to zero, as an index from the ends. */
function writeSingleBytes(assembler: Assembler, copies: bool): void {
  const again = assembler.newLabel();
  const done = assembler.newLabel();
  assembler.reach(inverted(CBNZ | WIDE | BLOCK_COUNT), done);
  if (copies) assembler.encode(ADD | WIDE, BLOCK_SOURCE, BLOCK_SOURCE, BLOCK_COUNT);
  assembler.encode(SUB | WIDE, BLOCK_COUNT, ZERO, BLOCK_COUNT);
  assembler.bind(again);
  if (copies) assembler.accessIndexed(STRB | LOAD, SCRATCH, BLOCK_SOURCE, BLOCK_COUNT, Extension.None, false);
  assembler.accessIndexed(STRB, copies ? SCRATCH : BLOCK_SOURCE, BLOCK_END, BLOCK_COUNT, Extension.None, false);
  assembler.addImmediate(ADD | WIDE, BLOCK_COUNT, BLOCK_COUNT, 1);
  assembler.reach(CBNZ | WIDE | BLOCK_COUNT, again);
  assembler.bind(done);
}
