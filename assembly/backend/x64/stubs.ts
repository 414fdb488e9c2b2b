// The routines that the runtime cannot write itself: see `Stub`, and runtime/intrinsics.ts for what each must do.

import { Stub, SymbolId, SymbolKind, symbolFor } from "../../model/abi/symbol";
import { CodeModel } from "../../model/code-model";
import { System } from "../../model/platform";
import { Convention } from "../machine/convention";
import { Fragment } from "../machine/fragment";
import { FrameState } from "../machine/frame-rows";
import { WORD_BYTES } from "../machine/location";
import { Assembler } from "./assembler";
import { CALL_INDIRECT, JMP_INDIRECT, LEA, MOV, MOV_STORE, WIDE, XOR } from "./forms";
import { collect } from "./heap-writer";
import { callHost, enter, leave } from "./host-stubs";
import { at } from "./place";
import {
  ANCHOR,
  CONTEXT,
  CONVENTION,
  INSTANCE,
  memoryRegisterOf,
  R8,
  RAX,
  RCX,
  RDI,
  RDX,
  RSI,
  RSP,
  SCRATCH,
} from "./registers";
import { restoreRegisters, SAVED_DEPTH, saveRegisters, shift } from "./stub-parts";
import { writeSystemStub } from "./system-stubs";
import { writeWindowsStub } from "./windows-stubs";

const REP_MOVSB: u32 = 0xa4f3;
const REP_STOSB: u32 = 0xaaf3;

export function assembleStub(
  assembler: Assembler,
  convention: Convention,
  model: CodeModel,
  stub: Stub,
  callee: SymbolId,
): Fragment {
  const isForWindows = model.platform.system === System.Windows;
  assembler.begin(1);
  assembler.marksJumps = false;
  switch (stub) {
    case Stub.CallOnStack:
      callOnStack(assembler, model);
      break;
    case Stub.Unwind:
      assembler.encode(MOV | WIDE, RSP, at(RDI, 0));
      assembler.setDepth(SAVED_DEPTH);
      shift(assembler, [RAX, RSI]);
      restoreRegisters(assembler, CONVENTION);
      break;
    case Stub.ExposeRegisters:
      exposeRegisters(assembler, convention);
      assembler.return(0);
      return assembler.finish(0, convention.packSaved(convention.general.calleeSaved, 0));
    case Stub.Resume:
      resume(assembler, convention, isForWindows);
      return assembler.finish(0, convention.packSaved(convention.general.calleeSaved, 0));
    case Stub.Collect:
    case Stub.CollectHere:
      collect(assembler, stub === Stub.Collect ? SCRATCH : RDI, callee);
      assembler.return(0);
      return assembler.finish(0);
    case Stub.Enter:
      enter(assembler, isForWindows && !model.session);
      break;
    case Stub.Leave:
      leave(assembler);
      break;
    case Stub.CallHost:
      callHost(assembler, isForWindows);
      break;
    case Stub.TrapExit:
      assembler.encode(MOV | WIDE, RSI, at(RSP, 0));
      assembler.encode(LEA | WIDE, RDX, at(RSP, WORD_BYTES));
      assembler.call(callee, true);
      return assembler.finish(0);
    case Stub.CurrentContext:
      shift(assembler, [RAX, CONTEXT]);
      break;
    case Stub.SetInstance:
      shift(assembler, [INSTANCE, RDI]);
      break;
    case Stub.ReturnAddress:
      assembler.encode(MOV | WIDE, RAX, at(RSP, 0));
      break;
    case Stub.SynchronizeCode:
      // Instruction fetches see all earlier stores.
      break;
    case Stub.CopyForward:
      shift(assembler, [RCX, RDX]);
      assembler.plain(REP_MOVSB);
      break;
    case Stub.Fill:
      shift(assembler, [RCX, RDX]);
      shift(assembler, [RAX, RSI]);
      assembler.plain(REP_STOSB);
      break;
    default:
      if (isForWindows) writeWindowsStub(assembler, stub, callee);
      else writeSystemStub(assembler, stub, callee);
      if (stub === Stub.Start && !isForWindows) return assembler.finish(0);
  }
  assembler.return(0);
  // The rows of a stub that saves nothing never get deep enough for these.
  return assembler.finish(0, CONVENTION.packSaved(CONVENTION.general.calleeSaved, 0));
}

function callOnStack(assembler: Assembler, model: CodeModel): void {
  saveRegisters(assembler, CONVENTION);
  if (!model.platform.lendsLowAddresses) {
    // The system's data starts with the fixed memory's address.
    assembler.loadAddress(RAX, symbolFor(SymbolKind.SystemData, 0));
    assembler.encode(MOV | WIDE, memoryRegisterOf(model), at(RAX, 0));
  }
  assembler.encode(MOV_STORE | WIDE, RSP, at(R8, 0));
  shift(assembler, [ANCHOR, RSP]);
  assembler.describeFrame(SAVED_DEPTH, FrameState.Anchored);
  shift(assembler, [RSP, RCX]);
  shift(assembler, [RAX, RDI, RSI, RDX]);
  assembler.apply(CALL_INDIRECT, RAX);
  shift(assembler, [RSP, ANCHOR]);
  assembler.describeFrame(SAVED_DEPTH, FrameState.Regular);
  assembler.encode(XOR, RAX, RAX);
  restoreRegisters(assembler, CONVENTION);
}

function exposeRegisters(assembler: Assembler, convention: Convention): void {
  const savedDepth = saveRegisters(assembler, convention);
  const depth = savedDepth + (savedDepth & 1);
  // Aligns the stack.
  if (depth !== savedDepth) assembler.push(RAX);
  assembler.setDepth(depth);
  shift(assembler, [RAX, RDX]);
  assembler.encode(LEA | WIDE, RDX, at(RSP, depth * WORD_BYTES));
  assembler.apply(CALL_INDIRECT, RAX);
  if (depth !== savedDepth) assembler.pop(SCRATCH);
  assembler.setDepth(savedDepth);
  restoreRegisters(assembler, convention);
}

/** Its own saves keep its callers right for a debugger until the stack pointer moves. From then on it seems to return. */
function resume(assembler: Assembler, convention: Convention, needsReturnAddress: bool): void {
  saveRegisters(assembler, convention);
  let offset = -2 * WORD_BYTES;
  for (let rest = convention.general.calleeSaved; rest !== 0; rest &= rest - 1, offset -= WORD_BYTES) {
    assembler.encode(MOV | WIDE, ctz(rest), at(RDI, offset));
  }
  if (needsReturnAddress) {
    assembler.encode(MOV_STORE | WIDE, RCX, at(RSI, -WORD_BYTES));
    assembler.encode(LEA | WIDE, RSP, at(RSI, -WORD_BYTES));
    assembler.describeFrame(1, FrameState.Regular);
    assembler.return(0);
    return;
  }
  shift(assembler, [SCRATCH, RDX]);
  shift(assembler, [RSP, RSI]);
  assembler.describeFrame(0, FrameState.Leaving);
  assembler.apply(JMP_INDIRECT, RCX);
}
