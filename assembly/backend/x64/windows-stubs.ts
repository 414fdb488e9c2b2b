// The stubs that differ on Windows. They use nothing of x86-64-v3, since they find out whether that is there.

import { Stub, SymbolId, SymbolKind, SystemFunction, symbolFor } from "../../model/abi/symbol";
import { Assembler } from "./assembler";
import { checkProcessor } from "./processor-check";
import { RAX, RBX, RDI, RSI } from "./registers";
import { shift } from "./stub-parts";

/** Writes all but the return. */
export function writeWindowsStub(assembler: Assembler, stub: Stub, callee: SymbolId): void {
  assert(stub === Stub.Start || stub === Stub.IsProcessorSupported);
  const tooOld = assembler.newLabel();
  assembler.push(RBX);
  assembler.setDepth(2);
  assembler.moveImmediate(RDI, 0);
  checkProcessor(assembler, tooOld);
  assembler.moveImmediate(RDI, 1);
  assembler.bind(tooOld);
  if (stub === Stub.Start) {
    assembler.loadAddress(RSI, callee);
    assembler.call(symbolFor(SymbolKind.SystemFunction, SystemFunction.StartProcess));
  } else {
    shift(assembler, [RAX, RDI]);
  }
  assembler.pop(RBX);
  assembler.setDepth(1);
}
