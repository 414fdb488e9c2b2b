// How the command ends when memory has run out. Nothing here may allocate.

import { BAD_INPUT, OUT_OF_MEMORY } from "../command-line/messages";
import { writeAll } from "./process";
import { proc_exit, STANDARD_ERROR } from "./wasi_snapshot_preview1";

const LINE_BYTES: i32 = 256;
const LINE: usize = memory.data(LINE_BYTES);

/** The allocator calls this. The build binds it once it has cut the command from the library. */
export declare function outOfMemory(): void;

export function quitOutOfMemory(): void {
  printConstant("gyre: ");
  printConstant(OUT_OF_MEMORY);
  printConstant("\n");
  proc_exit(BAD_INPUT);
}

function printConstant(ascii: string): void {
  const size = String.UTF8.encodeUnsafe(changetype<usize>(ascii), min(ascii.length, LINE_BYTES), LINE);
  writeAll(STANDARD_ERROR, LINE, size as i32);
}
