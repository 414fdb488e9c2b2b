// A file of the host's to which several processes may append at once.

import { Address, stackAllocate, store16 } from "../../../intrinsics";
import { textLength } from "../../../support/text";
import { ErrorCode, Handle, MOST_PATH_BYTES, OpenMode, Result } from "../../types";
import { OPEN_ALWAYS, SHARE_ALL } from "../constants";
import { CreateFileW } from "../dlls/kernel32";
import { lastError } from "../errors";
import { UNIT_BYTES, widen } from "../wide-text";
import { BASIC_ACCESS, FILE_APPEND_DATA, FILE_READ_DATA } from "./entry";
import { AT_POSITION, transferBytes } from "./transfer";

/** Creates it if need be. The handle is never 0. */
export function openLog(path: Address): Result {
  const units = stackAllocate(MOST_PATH_BYTES * UNIT_BYTES);
  const length = widen(path, textLength(path), units, MOST_PATH_BYTES - 1);
  if (length <= 0) return -ErrorCode.NameTooLong;
  store16(units + (length as u64) * UNIT_BYTES, 0);
  const handle = CreateFileW(units, BASIC_ACCESS | FILE_READ_DATA | FILE_APPEND_DATA, SHARE_ALL, 0, OPEN_ALWAYS, 0, 0);
  return (handle as Result) < 0 ? lastError() : (handle as Result);
}

/** From its start. */
export function readLog(log: Handle, buffer: Address, count: u64): Result {
  return transferBytes(log, buffer, count, OpenMode.Read, 0);
}

/** In one piece. Gives the count, which is short if the rest found no room. */
export function appendToLog(log: Handle, bytes: Address, count: u64): Result {
  return transferBytes(log, bytes, count, OpenMode.Write | OpenMode.Append, AT_POSITION);
}
