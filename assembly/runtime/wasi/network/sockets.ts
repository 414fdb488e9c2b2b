// Gives sockets their place among the descriptors, so that they count against the same limit.

import { closeFile } from "../../os/index";
import { ErrorCode, Handle, OpenMode, Result } from "../../os/types";
import { freeNumber, MOST_DESCRIPTORS, takeNumber } from "../descriptors";
import { Kind, Wasi } from "../state";

/** Takes the result of opening or accepting a socket, and gives its descriptor's number. */
export function adoptSocket(wasi: Wasi, handle: Result): Result {
  if (handle < 0) return handle;
  const number = freeNumber(wasi);
  if (number === MOST_DESCRIPTORS) {
    closeFile(handle as Handle);
    return -ErrorCode.TooManyFiles;
  }
  takeNumber(wasi, number, Kind.Socket, handle as Handle, OpenMode.Read | OpenMode.Write | OpenMode.NonBlocking);
  return number;
}
