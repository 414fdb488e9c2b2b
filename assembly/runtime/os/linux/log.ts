// A file of the host's to which several processes may append at once.

import { Address } from "../../intrinsics";
import { Handle, OpenMode, Result } from "../types";
import { AT_FDCWD, flagsFor, openAt } from "./open";
import { ignoreFileSizeLimit } from "./process";
import { fileCall, systemCall } from "./system-calls";

const F_DUPFD_CLOEXEC: u64 = 1030;
const FIRST_BEHIND_STREAMS: u64 = 3;

/** Creates it if need be. The handle is never 0, nor that of a standard stream that is closed. */
export function openLog(path: Address): Result {
  ignoreFileSizeLimit();
  const mode = OpenMode.Read | OpenMode.Write | OpenMode.Append | OpenMode.Create | OpenMode.NonBlocking;
  const opened = openAt(AT_FDCWD, path, flagsFor(mode));
  if (opened < 0) return opened;
  const moved = fileCall(72, 25, opened, F_DUPFD_CLOEXEC, FIRST_BEHIND_STREAMS);
  systemCall(3, 57, opened);
  return moved;
}

/** From its start. */
export function readLog(log: Handle, buffer: Address, count: u64): Result {
  return fileCall(17, 67, log, buffer, count, 0);
}

/** In one piece. Gives the count, which is short if the rest found no room. */
export function appendToLog(log: Handle, bytes: Address, count: u64): Result {
  return fileCall(1, 64, log, bytes, count);
}
