// The calls on sockets that any program with streams links, whether it opens sockets or not. See `NetworkState`.

import { Address, callCode } from "../../../intrinsics";
import { addressOf, onStack } from "../../../support/records";
import { Direction, Endpoint, Handle, Result, Vector } from "../../types";
import { processState } from "../state";
import { socketOf } from "./handles";

/** Whether `closeFile` closes a socket too, and the end of the process closes it as gently. */
export const SOCKETS_ARE_FILES: bool = false;

/** What has been sent still goes out. */
export function closeSocket(handle: Handle): Result {
  return callCode(socketOf(handle), 0, 0, processState().network.releaseSocket) as Result;
}

/** To the socket's peer, unless there is a `target`. Gives how many were taken. */
export function sendBytes(handle: Handle, bytes: Address, count: u64, target: Endpoint | null): Result {
  return transfer(processState().network.sendToSocket, handle, bytes, count, target);
}

/** Gives their number. Only a datagram has a `source`, and one that is longer than the room is cut. */
export function receiveBytes(handle: Handle, buffer: Address, room: u64, source: Endpoint | null): Result {
  return transfer(processState().network.receiveFromSocket, handle, buffer, room, source);
}

function transfer(code: Address, handle: Handle, start: Address, length: u64, other: Endpoint | null): Result {
  const vector = onStack<Vector>();
  vector.start = start;
  vector.length = length;
  return callCode(handle, addressOf(vector), addressOf(other), code) as Result;
}

/** The system is not told that receiving has ended, since it would answer any more bytes by resetting the connection. */
export function shutDown(handle: Handle, directions: Direction): Result {
  return directions & Direction.Send ? (callCode(handle, 0, 0, processState().network.endSending) as Result) : 0;
}
