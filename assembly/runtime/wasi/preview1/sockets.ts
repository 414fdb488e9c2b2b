// Preview 1 cannot open a socket and an executable cannot be granted one, so no descriptor is a socket.

import { ErrorCode } from "../../os/types";
import { refuseCall } from "./descriptors";
import { Errno, Guest, Pointer } from "./guest";

export function wasi_sock_accept(guest: Guest, number: u32, _flags: u32, _numberOut: Pointer): Errno {
  return refuseCall(guest, number, ErrorCode.NotSocket);
}

export function wasi_sock_recv(
  guest: Guest,
  number: u32,
  _vectors: Pointer,
  _count: u32,
  _flags: u32,
  _bytesOut: Pointer,
  _flagsOut: Pointer,
): Errno {
  return refuseCall(guest, number, ErrorCode.NotSocket);
}

export function wasi_sock_send(
  guest: Guest,
  number: u32,
  _vectors: Pointer,
  _count: u32,
  _flags: u32,
  _bytesOut: Pointer,
): Errno {
  return refuseCall(guest, number, ErrorCode.NotSocket);
}

export function wasi_sock_shutdown(guest: Guest, number: u32, _how: u32): Errno {
  return refuseCall(guest, number, ErrorCode.NotSocket);
}
