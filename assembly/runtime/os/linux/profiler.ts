// Names a JIT's code for `perf`, in the file where it looks: tools/perf/Documentation/jit-interface.txt.

import { Address, stackAllocate } from "../../intrinsics";
import { onStack } from "../../support/records";
import { appendBytes, appendLiteral, appendNumber, beginText, endText, TextBuffer } from "../../support/text-buffer";
import { OpenMode } from "../types";
import { closeFile } from "./files";
import { AT_FDCWD, flagsFor, openAt } from "./open";
import { writeBytes } from "./process";
import { systemCall } from "./system-calls";

const LINE_BYTES: u32 = 1024;

/** A name that is too long for a line is cut. */
export function nameForProfiler(start: Address, bytes: u64, name: Address, nameBytes: u64): void {
  const line = stackAllocate(LINE_BYTES);
  const text = onStack<TextBuffer>();
  beginText(text, line, LINE_BYTES);
  appendLiteral(text, "/tmp/perf-");
  appendNumber(text, systemCall(39, 172), 10);
  appendLiteral(text, ".map");
  const file = openAt(
    AT_FDCWD,
    endText(text),
    flagsFor(OpenMode.Write | OpenMode.Create | OpenMode.Append | OpenMode.NoFollow),
  );
  if (file < 0) return;
  beginText(text, line, LINE_BYTES);
  appendNumber(text, start, 16);
  appendLiteral(text, " ");
  appendNumber(text, bytes, 16);
  appendLiteral(text, " ");
  appendBytes(text, name, min(nameBytes, LINE_BYTES / 2));
  appendLiteral(text, "\n");
  writeBytes(file as i32, line, text.next - line);
  closeFile(file as i32);
}

/** @inline Has an unwinder call `finder(address, data)` for code in the range. Here each finds its tables by itself. */
export function showToUnwinder(_start: Address, _bytes: u64, _finder: Address, _data: Address): bool {
  return true;
}

/** @inline */
export function hideFromUnwinder(_start: Address): void {}
