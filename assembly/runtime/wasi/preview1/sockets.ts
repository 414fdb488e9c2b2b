// Preview 1 cannot open a socket and an executable cannot be granted one, so no descriptor is a socket.

import { InstanceHeader } from "../../../model/abi/instance-header";
import { ErrorCode } from "../../os/types";
import { refuseCall } from "./descriptors";
import { Pointer } from "./guest";

export function wasi_sock_accept(instance: InstanceHeader, number: u32, _flags: u32, _numberOut: Pointer): ErrorCode {
  return refuseCall(instance, number, ErrorCode.NotSocket);
}

export function wasi_sock_recv(
  instance: InstanceHeader,
  number: u32,
  _vectors: Pointer,
  _count: u32,
  _flags: u32,
  _bytesOut: Pointer,
  _flagsOut: Pointer,
): ErrorCode {
  return refuseCall(instance, number, ErrorCode.NotSocket);
}

export function wasi_sock_send(
  instance: InstanceHeader,
  number: u32,
  _vectors: Pointer,
  _count: u32,
  _flags: u32,
  _bytesOut: Pointer,
): ErrorCode {
  return refuseCall(instance, number, ErrorCode.NotSocket);
}

export function wasi_sock_shutdown(instance: InstanceHeader, number: u32, _how: u32): ErrorCode {
  return refuseCall(instance, number, ErrorCode.NotSocket);
}
