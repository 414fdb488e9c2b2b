// The command's arguments, its streams, and its way out.

import { Module } from "../../frontend/wasm/module/module";
import { FailureKind, takeFailure } from "../../support/failure";
import { printable } from "../../support/text/printable";
import { BAD_INPUT, BAD_USAGE, fileProblem, inputProblem } from "../command-line/messages";
import { describeFailure } from "../failure-message";
import {
  args_get,
  args_sizes_get,
  Descriptor,
  Errno,
  environ_get,
  environ_sizes_get,
  fd_read,
  fd_write,
  IoVector,
  proc_exit,
  STANDARD_ERROR,
  STANDARD_OUTPUT,
  sched_yield,
} from "./wasi_snapshot_preview1";

/** Where calls leave a number. */
export const RESULT: usize = memory.data(8, 4);
const VECTOR = changetype<IoVector>(memory.data(offsetof<IoVector>(), 4));

/** Leaves out the program's name. */
export function commandWords(): string[] {
  return readStrings(false).slice(1);
}

/** Or null. */
export function environmentVariable(name: string): string | null {
  const assignments = readStrings(true);
  for (let i = 0; i < assignments.length; i++) {
    if (assignments[i].startsWith(`${name}=`)) return assignments[i].slice(name.length + 1);
  }
  return null;
}

function readStrings(isEnvironment: bool): string[] {
  if (isEnvironment) environ_sizes_get(RESULT, RESULT + 4);
  else args_sizes_get(RESULT, RESULT + 4);
  const pointers = new StaticArray<usize>(load<i32>(RESULT));
  const bytes = new ArrayBuffer(load<i32>(RESULT + 4));
  if (isEnvironment) environ_get(changetype<usize>(pointers), changetype<usize>(bytes));
  else args_get(changetype<usize>(pointers), changetype<usize>(bytes));
  const strings: string[] = [];
  for (let i = 0; i < pointers.length; i++) strings.push(String.UTF8.decodeUnsafe(pointers[i], sizeOf(pointers[i])));
  return strings;
}

function sizeOf(cString: usize): usize {
  let end = cString;
  while (load<u8>(end) !== 0) end++;
  return end - cString;
}

/** Leaves the number of bytes in `RESULT`: 0 at the file's end. */
export function readSome(file: Descriptor, start: usize, room: i32): Errno {
  VECTOR.start = start;
  VECTOR.size = room;
  let errno = fd_read(file, VECTOR, 1, RESULT);
  for (; errno === Errno.Again; errno = fd_read(file, VECTOR, 1, RESULT)) sched_yield();
  return errno;
}

export function writeAll(file: Descriptor, start: usize, size: i32): Errno {
  VECTOR.start = start;
  VECTOR.size = size;
  while (VECTOR.size > 0) {
    const errno = fd_write(file, VECTOR, 1, RESULT);
    if (errno === Errno.Again) {
      sched_yield();
      continue;
    }
    if (errno !== Errno.Success) return errno;
    VECTOR.start += load<usize>(RESULT);
    VECTOR.size -= load<usize>(RESULT);
  }
  return Errno.Success;
}

export function printLine(file: Descriptor, text: string): Errno {
  const bytes = String.UTF8.encode(`${text}\n`, false, String.UTF8.ErrorMode.REPLACE);
  return writeAll(file, changetype<usize>(bytes), bytes.byteLength);
}

/** A reader that has seen enough is no failure. */
export function printResult(text: string): void {
  const errno = printLine(STANDARD_OUTPUT, text);
  if (errno !== Errno.Pipe) demand(errno, "write standard output");
}

export function tell(message: string): void {
  printLine(STANDARD_ERROR, `gyre: ${printable(message)}`);
}

/** Does not return. */
export function quit(message: string, exitCode: i32 = BAD_INPUT): void {
  tell(message);
  proc_exit(exitCode);
}

export function quitIfFailed(path: string, module: Module | null): void {
  const failure = takeFailure();
  if (!failure) return;
  const message = describeFailure(failure, module);
  if (failure.kind === FailureKind.Usage) quit(message, BAD_USAGE);
  else quit(inputProblem(path, message));
}

/** Quits if `action`, such as "read a.wasm", failed. */
export function demand(errno: Errno, action: string): void {
  if (errno !== Errno.Success) quit(fileProblem(action, errorName(errno), `WASI error ${errno}`));
}

function errorName(errno: Errno): string {
  switch (errno) {
    case Errno.Access:
      return "EACCES";
    case Errno.Quota:
      return "EDQUOT";
    case Errno.FileTooLarge:
      return "EFBIG";
    case Errno.IsDirectory:
      return "EISDIR";
    case Errno.Loop:
      return "ELOOP";
    case Errno.NameTooLong:
      return "ENAMETOOLONG";
    case Errno.NoEntry:
      return "ENOENT";
    case Errno.NoSpace:
      return "ENOSPC";
    case Errno.NotDirectory:
      return "ENOTDIR";
    case Errno.Pipe:
      return "EPIPE";
    case Errno.ReadOnly:
      return "EROFS";
    // wasmtime gives the first for a path that leads out of its directory.
    case Errno.NotPermitted:
    case Errno.NotCapable:
      return "ENOTCAPABLE";
    default:
      return "";
  }
}
