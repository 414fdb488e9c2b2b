// Moves the bytes of sockets. All of it is reached only through `NetworkState`, by the functions of calls.ts.

import { stackAllocate, store32 } from "../../../intrinsics";
import { addressOf, onStack, sizeOf } from "../../../support/records";
import { Endpoint, ErrorCode, Handle, Result, Vector } from "../../types";
import * as winsock from "../dlls/ws2_32";
import { socketOf } from "./handles";
import { decodeEndpoint, encodeEndpoint, SocketAddress } from "./socket-address";
import { socketResult } from "./socket-errors";
import { isForDatagrams } from "./socket-options";

const SD_SEND: u32 = 1;

function sizeOfTransfer(vector: Vector): u32 {
  return min<u64>(vector.length, i32.MAX_VALUE) as u32;
}

/** A datagram that has met a closed port is reported as a reset. */
function transferResult(handle: Handle, outcome: i32): Result {
  const result = socketResult(outcome);
  return result === -ErrorCode.ConnectionReset && isForDatagrams(handle) ? -ErrorCode.ConnectionRefused : result;
}

export function sendToSocket(handle: Handle, bytes: Vector, target: Endpoint | null): Result {
  const socket = socketOf(handle);
  const size = sizeOfTransfer(bytes);
  if (target !== null) {
    const address = encodeEndpoint(onStack<SocketAddress>(), target);
    return transferResult(handle, winsock.sendto(socket, bytes.start, size, 0, address, sizeOf<SocketAddress>()));
  }
  const result = transferResult(handle, winsock.send(socket, bytes.start, size, 0));
  // A peer that has closed its socket answers a write with a reset. Each later write then fails in one of these ways.
  const isPeerGone = result === -ErrorCode.ConnectionAborted || result === -ErrorCode.ConnectionReset;
  return isPeerGone ? -ErrorCode.BrokenPipe : result;
}

export function receiveFromSocket(handle: Handle, buffer: Vector, source: Endpoint | null): Result {
  const address = onStack<SocketAddress>();
  const size = stackAllocate(4);
  store32(size, sizeOf<SocketAddress>());
  const room = sizeOfTransfer(buffer);
  const outcome = winsock.recvfrom(socketOf(handle), buffer.start, room, 0, addressOf(address), size);
  let result = transferResult(handle, outcome);
  // The room holds the datagram's start.
  if (result === -ErrorCode.MessageSize) result = room;
  if (result >= 0 && source !== null) decodeEndpoint(address, source);
  return result;
}

export function endSending(handle: Handle): Result {
  return socketResult(winsock.shutdown(socketOf(handle), SD_SEND));
}
