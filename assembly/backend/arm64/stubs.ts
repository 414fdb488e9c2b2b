// The routines that the runtime cannot write itself: see `Stub`, and runtime/intrinsics.ts for what each must do.

import { Stub, SymbolId } from "../../model/abi/symbol";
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
  inverted,
  LOAD,
  RET,
  STP_Q,
  STR_D,
  STR_X,
  STRB,
  SUB,
  SUBS,
  WIDE,
  Writeback,
} from "./forms";
import { collect } from "./heap-writer";
import { callHost, enter, leave } from "./host-stubs";
import { withArithmeticImmediate } from "./immediates";
import { ADDRESS_SCRATCH, CALL_TARGET, CONTEXT, CONVENTION, INSTANCE, LINK, SCRATCH, SP, ZERO } from "./registers";
import {
  buildEntryFrame,
  ENTRY_WORDS,
  fullFrame,
  keepStack,
  moveStack,
  OUTER_STACK,
  returnToKeptStack,
  shift,
} from "./stub-parts";
import { writeSystemStub } from "./system-stubs";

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
    case Stub.Resume:
      resume(assembler);
      break;
    case Stub.SynchronizeCode:
      maintainCache(assembler, CLEAN_DATA_LINE);
      maintainCache(assembler, INVALIDATE_INSTRUCTION_LINE);
      assembler.plain(ISB);
      break;
    case Stub.Collect:
    case Stub.CollectHere:
      collect(assembler, stub === Stub.Collect ? ADDRESS_SCRATCH : 0, callee);
      assembler.plain(RET);
      return assembler.finish(0);
    case Stub.Enter:
      enter(assembler);
      break;
    case Stub.Leave:
      leave(assembler);
      break;
    case Stub.CallHost:
      callHost(assembler);
      assembler.plain(RET);
      return assembler.finish(0, CONVENTION.packSaved(CONVENTION.general.calleeSaved, 0));
    case Stub.TrapExit:
      assembler.move(1, LINK);
      moveStack(assembler, 2, SP);
      assembler.call(callee, true);
      return assembler.finish(0);
    case Stub.CurrentContext:
      assembler.move(0, CONTEXT);
      break;
    case Stub.SetInstance:
      assembler.move(INSTANCE, 0);
      break;
    case Stub.IsProcessorSupported:
      assembler.moveImmediate(0, 1);
      break;
    case Stub.ReturnAddress:
      assembler.move(0, LINK);
      break;
    case Stub.CopyForward:
    case Stub.Fill:
      writeBlock(assembler, stub === Stub.CopyForward);
      break;
    default:
      writeSystemStub(assembler, stub, callee);
      if (stub === Stub.Start) return assembler.finish(0);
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

function callOnStack(assembler: Assembler): void {
  const frame = buildEntryFrame(assembler);
  keepStack(assembler, frame);
  assembler.access(STR_X, OUTER_STACK, 4, 0, SCRATCH);
  assembler.addImmediate(ADD | WIDE, SP, 3, 0);
  shift(assembler, [CALL_TARGET, 0, 1, 2]);
  assembler.encode(BLR, 0, CALL_TARGET);
  returnToKeptStack(assembler, frame);
  assembler.moveImmediate(0, 0);
  frame.drop();
}

function exposeRegisters(assembler: Assembler): void {
  const frame = fullFrame(assembler);
  frame.build();
  assembler.move(CALL_TARGET, 2);
  assembler.addImmediate(ADD | WIDE, 2, SP, frame.depth(true) * WORD_BYTES);
  assembler.encode(BLR, 0, CALL_TARGET);
  frame.drop();
}

/** Its own saves keep its callers right for a debugger until the stack pointer moves. From then on it seems to return. */
function resume(assembler: Assembler): void {
  fullFrame(assembler).build();
  let offset = -2 * WORD_BYTES;
  for (let rest = CONVENTION.general.calleeSaved; rest !== 0; rest &= rest - 1, offset -= WORD_BYTES) {
    assembler.access(STR_X | LOAD, ctz(rest), 0, offset, SCRATCH);
  }
  for (let rest = CONVENTION.vector.calleeSaved; rest !== 0; rest &= rest - 1, offset -= WORD_BYTES) {
    assembler.access(STR_D | LOAD, ctz(rest), 0, offset, SCRATCH);
  }
  assembler.move(LINK, 2);
  moveStack(assembler, SP, 1);
  assembler.describeFrame(0, FrameState.Leaving);
  assembler.encode(BR, 0, 3);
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
