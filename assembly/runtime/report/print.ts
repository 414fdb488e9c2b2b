// The runtime's own messages. They are rare, so nothing is buffered.

import { UNABLE_TO_RUN_STATUS } from "../../model/abi/program";
import { Trap } from "../../model/abi/trap";
import { Address, currentContext, isLibrary, load8, spawnsThreads, stackAllocate, unwind } from "../intrinsics";
import { STANDARD_ERROR } from "../os/types";
import { addressOfField } from "../support/records";
import { textLength, textOf } from "../support/text";
import { spellNumber } from "../support/text-buffer";
import { fail, leaveWithFailure } from "../thread/failure";
import { isFirstThread, runningContext, threadOf } from "../thread/group";
import { endProcess, writeOutput } from "./ending";

export function writeText(stream: i32, text: string): void {
  writeOutput(stream, textOf(text), textLength(textOf(text)));
}

export function writeNumber(stream: i32, value: u64, radix: u64 = 10): void {
  const end = stackAllocate(32) + 32;
  const start = spellNumber(end, value, radix);
  writeOutput(stream, start, end - start);
}

export function printError(text: string): void {
  writeText(STANDARD_ERROR, text);
}

/** A path may hold any byte, so those that could drive a terminal are escaped: C0, DEL, and C1 in UTF-8. */
export function printPath(path: Address, length: u64): void {
  for (let at = path; at < path + length; at++) {
    const isC1 = load8(at) === 0xc2 && at + 1 < path + length && load8(at + 1) - 0x80 < 0x20;
    if (isC1) at++;
    const byte = load8(at);
    if (isC1 || byte < 0x20 || byte === 0x7f) {
      printError(byte < 0x10 ? "\\0" : "\\");
      writeNumber(STANDARD_ERROR, byte, 16);
    } else {
      writeOutput(STANDARD_ERROR, at, 1);
    }
  }
}

/** For a lack of resources. Ends an executable, and makes a library's innermost call fail, or the spawning of a thread. */
export function giveUp(reason: string): void {
  if (spawnsThreads() && !isFirstThread() && threadOf(runningContext()).isPreparing)
    unwind(addressOfField(runningContext().resume), Trap.OutOfResources);
  if (isLibrary()) leaveWithFailure(currentContext(), fail(currentContext(), Trap.OutOfResources, reason));
  else die(reason);
}

/** Says why the program cannot run, and ends the process. */
export function die(reason: string): void {
  printError("error: ");
  printError(reason);
  printError("\n");
  exitUnableToRun();
}

export function exitUnableToRun(): void {
  endProcess(UNABLE_TO_RUN_STATUS);
}
