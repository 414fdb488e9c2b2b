// The stubs that speak to Linux: the start of a process and of a thread, system calls, and the return from a signal.

import { CLOSED_MEMORY_ADDRESS } from "../../model/abi/instance";
import { Stub, SymbolId, SymbolKind, symbolFor } from "../../model/abi/symbol";
import { FrameState } from "../machine/frame-rows";
import { Register } from "../machine/location";
import { Assembler } from "./assembler";
import { ADD, BLR, CBNZ, MOVZ, SVC, UDF, WIDE } from "./forms";
import { INSTANCE, MEMORY_BASE, SP } from "./registers";
import { shift } from "./stub-parts";

const SYSTEM_CALL_NUMBER: Register = 8;
const SYS_SIGNAL_RETURN: i64 = 139;
const SYS_CLONE: i64 = 220;

/** Writes all but the return. */
export function writeSystemStub(assembler: Assembler, stub: Stub, callee: SymbolId): void {
  switch (stub) {
    case Stub.Start:
      start(assembler, callee);
      break;
    case Stub.Syscall:
      shift(assembler, [SYSTEM_CALL_NUMBER, 0, 1, 2, 3, 4, 5, 6]);
      assembler.plain(SVC);
      break;
    case Stub.LoadKeyRights:
      break;
    case Stub.SpawnThread:
      spawnThread(assembler);
      break;
    default:
      assert(stub === Stub.SignalReturn);
      // Unwinders know a signal's frame by these very words.
      assembler.plain(MOVZ | WIDE | ((SYS_SIGNAL_RETURN as u32) << 5) | SYSTEM_CALL_NUMBER);
      assembler.plain(SVC);
  }
}

/** Every arm64 processor has ARMv8.0-A, so there is nothing to check. */
function start(assembler: Assembler, callee: SymbolId): void {
  assembler.describeFrame(0, FrameState.Outermost);
  assembler.loadAddress(INSTANCE, symbolFor(SymbolKind.Instance, 0));
  assembler.moveImmediate(MEMORY_BASE, CLOSED_MEMORY_ADDRESS);
  assembler.addImmediate(ADD | WIDE, 0, SP, 0);
  assembler.call(callee);
  assembler.plain(UDF);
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
