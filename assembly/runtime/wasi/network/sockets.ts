// Gives sockets their place among the descriptors, so that they count against the same limit.

import { closeSocket } from "../../os/index";
import { ErrorCode, Handle, OpenMode, Result } from "../../os/types";
import { closeDescriptor, freeNumber, MOST_DESCRIPTORS, takeNumber } from "../descriptors";
import { Kind, Wasi } from "../state";

/** Takes the result of opening or accepting a socket, and gives its descriptor's number. */
export function adoptSocket(wasi: Wasi, handle: Result): Result {
  if (handle < 0) return handle;
  const number = freeNumber(wasi);
  if (number === MOST_DESCRIPTORS) {
    closeSocket(handle as Handle);
    return -ErrorCode.TooManyFiles;
  }
  takeNumber(wasi, number, Kind.Socket, handle as Handle, OpenMode.Read | OpenMode.Write | OpenMode.NonBlocking);
  return number;
}

export function closeAllSockets(wasi: Wasi): void {
  for (let number: u32 = 0; number <= wasi.highestNumber; number++) {
    if (wasi.descriptors[number].kind === Kind.Socket) closeDescriptor(wasi, number);
  }
}
