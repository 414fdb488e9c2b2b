// The stubs that speak to Linux: the start of a process and of a thread, system calls, and the return from a signal.

import { UNABLE_TO_RUN_STATUS } from "../../model/abi/program";
import { Stub, SymbolId } from "../../model/abi/symbol";
import { FrameState } from "../machine/frame-rows";
import { WORD_BYTES } from "../machine/location";
import { Assembler } from "./assembler";
import {
  CALL_INDIRECT,
  ConditionCode,
  LEA,
  MOV,
  MOV_IMMEDIATE,
  MOV_STORE,
  TEST,
  TEST_IMMEDIATE,
  WIDE,
  XOR,
} from "./forms";
import { at, atLabel, indexed } from "./place";
import { CPUID, checkProcessor, demand, ENABLED_STATE } from "./processor-check";
import { R8, R9, R10, RAX, RBX, RCX, RDI, RDX, RSI, RSP, SCRATCH } from "./registers";
import { shift } from "./stub-parts";

const WRPKRU: u32 = 0xef_010f;
const SYSCALL: u32 = 0x050f;
const SYS_WRITE: i64 = 1;
const SYS_SIGNAL_RETURN: i64 = 15;
const SYS_CLONE: i64 = 56;
const SYS_ARCH_PRCTL: i64 = 158;
const SYS_EXIT_GROUP: i64 = 231;
/** Since Linux 5.16. */
const ARCH_GET_XCOMP_SUPP: i64 = 0x1021;

/** The state of AVX-512, and of protection keys. A processor with AVX and either has all of x86-64-v3. */
const RECENT_STATE: i32 = 0x2e0;
const XSAVE_LEAF: i64 = 0xd;
const KEYS_COMPONENT: i64 = 9;
const OLD_PROCESSOR = "error: this program needs an x86-64-v3 processor (AVX2, BMI2)\n";

/** Writes all but the return. */
export function writeSystemStub(assembler: Assembler, stub: Stub, callee: SymbolId): void {
  switch (stub) {
    case Stub.Start:
      start(assembler, callee);
      break;
    case Stub.Syscall:
      shift(assembler, [RAX, RDI, RSI, RDX, RCX]);
      shift(assembler, [SCRATCH, R10, R8, R9, SCRATCH]);
      assembler.plain(SYSCALL);
      break;
    case Stub.IsProcessorSupported:
      isProcessorSupported(assembler);
      break;
    case Stub.LoadKeyRights:
      loadKeyRights(assembler);
      break;
    case Stub.SpawnThread:
      spawnThread(assembler);
      break;
    default:
      assert(stub === Stub.SignalReturn);
      // Unwinders know a signal's frame by these very bytes.
      assembler.apply(MOV_IMMEDIATE | WIDE, RAX, SYS_SIGNAL_RETURN as i32);
      assembler.plain(SYSCALL);
  }
}

/** A virtual machine takes microseconds over each `cpuid`, so first asks the kernel which registers it saves. */
function isProcessorSupported(assembler: Assembler): void {
  const tooOld = assembler.newLabel();
  const isRecent = assembler.newLabel();
  const isUnknown = assembler.newLabel();
  const answer = at(RSP, -WORD_BYTES);
  shift(assembler, [R8, RBX]);
  assembler.moveImmediate(R9, 0);
  assembler.encode(MOV_STORE | WIDE, R9, answer);
  assembler.moveImmediate(RDI, ARCH_GET_XCOMP_SUPP);
  assembler.encode(LEA | WIDE, RSI, answer);
  systemCall(assembler, SYS_ARCH_PRCTL);
  assembler.encode(MOV, RAX, answer);
  assembler.apply(TEST_IMMEDIATE, RAX, RECENT_STATE);
  assembler.jump(ConditionCode.Equal, isUnknown);
  demand(assembler, RAX, ENABLED_STATE, isUnknown);
  assembler.jump(ConditionCode.Always, isRecent);
  assembler.bind(isUnknown);
  checkProcessor(assembler, tooOld);
  assembler.bind(isRecent);
  assembler.moveImmediate(R9, 1);
  assembler.bind(tooOld);
  shift(assembler, [RAX, R9]);
  shift(assembler, [RBX, R8]);
}

function start(assembler: Assembler, callee: SymbolId): void {
  const tooOld = assembler.newLabel();
  const message = assembler.newLabel();
  assembler.describeFrame(1, FrameState.Outermost);
  checkProcessor(assembler, tooOld);
  shift(assembler, [RDI, RSP]);
  assembler.call(callee);

  assembler.bind(tooOld);
  assembler.moveImmediate(RDI, 2);
  assembler.encode(LEA | WIDE, RSI, atLabel(message));
  assembler.moveImmediate(RDX, OLD_PROCESSOR.length);
  systemCall(assembler, SYS_WRITE);
  assembler.moveImmediate(RDI, UNABLE_TO_RUN_STATUS);
  systemCall(assembler, SYS_EXIT_GROUP);
  assembler.bind(message);
  for (let i = 0; i < OLD_PROCESSOR.length; i++) assembler.plain(OLD_PROCESSOR.charCodeAt(i));
}

/** `cpuid` gives their offset in the area. */
function loadKeyRights(assembler: Assembler): void {
  shift(assembler, [R8, RBX]);
  assembler.moveImmediate(RAX, XSAVE_LEAF);
  assembler.moveImmediate(RCX, KEYS_COMPONENT);
  assembler.plain(CPUID);
  assembler.encode(MOV, RAX, indexed(at(RDI, 0), RBX, 0));
  shift(assembler, [RBX, R8]);
  assembler.encode(XOR, RCX, RCX);
  assembler.encode(XOR, RDX, RDX);
  assembler.plain(WRPKRU);
}

function systemCall(assembler: Assembler, number: i64): void {
  assembler.moveImmediate(RAX, number);
  assembler.plain(SYSCALL);
}

/** The new thread inherits the registers. */
function spawnThread(assembler: Assembler): void {
  shift(assembler, [R9, RCX]);
  shift(assembler, [R10, RDX]);
  systemCall(assembler, SYS_CLONE);
  assembler.encode(TEST | WIDE, RAX, RAX);
  const isParent = assembler.jumpAhead(ConditionCode.NotEqual);
  assembler.describeFrame(1, FrameState.Outermost);
  shift(assembler, [RDI, RDX]);
  assembler.apply(CALL_INDIRECT, R9);
  assembler.describeFrame(1, FrameState.Regular);
  assembler.bind(isParent);
}
