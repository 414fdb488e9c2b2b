// wasi:sockets/tcp.

import { acceptConnection, connectSocket, listenOn, shutDown, takeSocketError } from "../../../os/index";
import { Direction, Endpoint, ErrorCode } from "../../../os/types";
import { onStack } from "../../../support/records";
import { Answer, ByteOutcome, giveByte, giveHalf, HalfOutcome } from "../outcomes";
import { pollOne } from "../poll";
import { Medium, Rep, ResourceKind, Socket, SocketState } from "../records";
import { resourceAt } from "../resources";
import { Guest, Session, sessionOf } from "../session";
import { addStream } from "../stream-transfer";
import { hasTail } from "../tails";
import { checkRemote, liftFlat } from "./addresses";
import { Refusal, socketAnswer } from "./codes";
import { addSocket, finishOperation, refuseStart, socketOf } from "./sockets";

function addSocketStream(session: Session, socket: Socket, kind: ResourceKind): Rep {
  return addStream(session, kind, socket, Medium.Socket).rep;
}

function startConnect(socket: Socket, remote: Endpoint): Answer {
  if (socket.state !== SocketState.Unbound && socket.state !== SocketState.Bound) return refuseStart(socket);
  const refusal = checkRemote(socket, remote);
  if (refusal < 0) return refusal;
  const result = connectSocket(socket.descriptor!.handle, remote);
  socket.state = result < 0 ? SocketState.Closed : SocketState.Connecting;
  return socketAnswer(result);
}

// biome-ignore format: the flat values are one thing
export function wasi2_start_connect(guest: Guest, rep: Rep, _network: Rep, isV6: u32, port: u32,
  a: u32, b: u32, c: u32, d: u32, e: u32, f: u32, g: u32, h: u32, i: u32, j: u32, out: ByteOutcome): void {
  const remote = liftFlat(onStack<Endpoint>(), isV6, port, a, b, c, d, e, f, g, h, i, j);
  giveByte(out, startConnect(socketOf(guest, rep), remote));
}

function finishConnect(session: Session, socket: Socket): Answer {
  if (socket.state !== SocketState.Connecting) return Refusal.NotInProgress;
  if (!pollOne(session, socket.rep, false)) return Refusal.WouldBlock;
  const result = takeSocketError(socket.descriptor!.handle);
  socket.state = result < 0 ? SocketState.Closed : SocketState.Connected;
  return socketAnswer(result);
}

export function wasi2_finish_connect(guest: Guest, rep: Rep, out: HalfOutcome): void {
  const session = sessionOf(guest);
  const socket = socketOf(guest, rep);
  giveHalf(out, finishConnect(session, socket));
  if (out.isError !== 0) return;
  out.value = addSocketStream(session, socket, ResourceKind.InputStream);
  out.second = addSocketStream(session, socket, ResourceKind.OutputStream);
}

/** The socket must be bound, or the system would choose an address that no grant has been asked about. */
function startListen(socket: Socket): Answer {
  if (socket.state !== SocketState.Bound) return refuseStart(socket);
  const result = listenOn(socket.descriptor!.handle, socket.backlog);
  socket.state = result < 0 ? SocketState.Closed : SocketState.StartingToListen;
  return socketAnswer(result);
}

export function wasi2_start_listen(guest: Guest, rep: Rep, out: ByteOutcome): void {
  giveByte(out, startListen(socketOf(guest, rep)));
}

export function wasi2_finish_listen(guest: Guest, rep: Rep, out: ByteOutcome): void {
  giveByte(out, finishOperation(socketOf(guest, rep), SocketState.StartingToListen, SocketState.Listening));
}

export function wasi2_is_listening(guest: Guest, rep: Rep): u32 {
  return u32(socketOf(guest, rep).state === SocketState.Listening);
}

function setBacklog(socket: Socket, backlog: u64): Answer {
  if (backlog === 0) return Refusal.InvalidArgument;
  if (socket.state >= SocketState.Connecting) return Refusal.InvalidState;
  socket.backlog = min<u64>(backlog, i32.MAX_VALUE) as u32;
  const isListening = socket.state >= SocketState.StartingToListen;
  return isListening ? socketAnswer(listenOn(socket.descriptor!.handle, socket.backlog)) : 0;
}

export function wasi2_set_backlog(guest: Guest, rep: Rep, backlog: u64, out: ByteOutcome): void {
  giveByte(out, setBacklog(socketOf(guest, rep), backlog));
}

export function wasi2_accept(guest: Guest, rep: Rep, out: HalfOutcome): void {
  const session = sessionOf(guest);
  const listener = socketOf(guest, rep);
  let answer: Answer = Refusal.InvalidState;
  if (listener.state === SocketState.Listening) {
    answer = addSocket(session, ResourceKind.TcpSocket, listener.isV6, acceptConnection(listener.descriptor!.handle));
  }
  giveHalf(out, answer);
  if (answer < 0) return;
  const socket = resourceAt<Socket>(session, answer as Rep);
  socket.state = SocketState.Connected;
  out.second = addSocketStream(session, socket, ResourceKind.InputStream);
  out.third = addSocketStream(session, socket, ResourceKind.OutputStream);
}

function shutDownSocket(socket: Socket, directions: Direction): Answer {
  if (socket.state !== SocketState.Connected) return Refusal.InvalidState;
  // The end of the output follows the tail.
  const due = directions & ~socket.shutDirections & ~(hasTail(socket) ? Direction.Send : 0);
  socket.shutDirections |= directions;
  const result = due === 0 ? 0 : shutDown(socket.descriptor!.handle, due);
  // The peer has ended the connection first.
  return result === -ErrorCode.NotConnected ? 0 : socketAnswer(result);
}

/** Each case of `shutdown-type` is one less than the bits of its directions. */
export function wasi2_shutdown(guest: Guest, rep: Rep, type: u32, out: ByteOutcome): void {
  giveByte(out, shutDownSocket(socketOf(guest, rep), type + 1));
}
