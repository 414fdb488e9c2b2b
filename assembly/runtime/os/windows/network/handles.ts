// A socket's `Handle` is its SOCKET with a mark, since only Winsock could tell a socket from a pipe.

import { Handle } from "../../types";

/** Above any handle of the system's, of which a process has at most 2 ** 24, four apart. Below `NO_SYSTEM_HANDLE`. */
export const SOCKET_MARK: Handle = 1 << 29;

export function isSocket(handle: Handle): bool {
  return (handle & -SOCKET_MARK) === SOCKET_MARK;
}

export function socketOf(handle: Handle): u64 {
  return (handle - SOCKET_MARK) as u64;
}
