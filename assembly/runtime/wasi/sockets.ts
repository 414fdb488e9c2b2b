// Preview 1 cannot open a socket and an executable cannot be granted one, so no descriptor is a socket.

import { Address } from "../intrinsics";
import { findDescriptor, Kind } from "./descriptors";
import { Errno } from "./errno";
import { Pointer } from "./guest";

function refuse(instance: Address, number: u32): Errno {
  return findDescriptor(instance, number, Kind.Any) === 0 ? Errno.BadDescriptor : Errno.NotSocket;
}

export function wasi_sock_accept(instance: Address, number: u32, _flags: u32, _numberOut: Pointer): Errno {
  return refuse(instance, number);
}

export function wasi_sock_recv(
  instance: Address,
  number: u32,
  _vectors: Pointer,
  _count: u32,
  _flags: u32,
  _bytesOut: Pointer,
  _flagsOut: Pointer,
): Errno {
  return refuse(instance, number);
}

export function wasi_sock_send(
  instance: Address,
  number: u32,
  _vectors: Pointer,
  _count: u32,
  _flags: u32,
  _bytesOut: Pointer,
): Errno {
  return refuse(instance, number);
}

export function wasi_sock_shutdown(instance: Address, number: u32, _how: u32): Errno {
  return refuse(instance, number);
}
