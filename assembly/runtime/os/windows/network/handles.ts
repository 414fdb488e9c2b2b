// A socket's `Handle` is its SOCKET with a mark, since only Winsock could tell a socket from a pipe.

import { callCode } from "../../../intrinsics";
import { Handle, Result } from "../../types";
import { processState } from "../state";

/** Whether `closeFile` closes a socket too, and the end of the process closes it as gently. */
export const SOCKETS_ARE_FILES: bool = false;
/** Above any handle of the system's, of which a process has at most 2 ** 24, four apart. Below `NO_SYSTEM_HANDLE`. */
export const SOCKET_MARK: Handle = 1 << 29;

export function isSocket(handle: Handle): bool {
  return (handle & -SOCKET_MARK) === SOCKET_MARK;
}

export function socketOf(handle: Handle): u64 {
  return (handle - SOCKET_MARK) as u64;
}

/** What has been sent still goes out. */
export function closeSocket(handle: Handle): Result {
  return callCode(socketOf(handle), 0, 0, processState().network.releaseSocket) as Result;
}
