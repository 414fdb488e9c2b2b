// The calls that TCP and UDP share. A new socket reaches nothing: the grant is checked where it gets an address.

import { bindSocket, openSocket, readEndpoint, setSocketOption } from "../../../os/index";
import { Endpoint, Result, SocketOption } from "../../../os/types";
import { addressOfField, onStack, recordAt } from "../../../support/records";
import { isGranted } from "../../network/access";
import { adoptSocket } from "../../network/sockets";
import { Answer, ByteOutcome, giveByte, giveHalf, HalfOutcome } from "../outcomes";
import { Rep, ResourceKind, Socket, SocketState } from "../records";
import { addOwner, addResource, resourceAt } from "../resources";
import { Guest, Session, sessionOf } from "../session";
import { checkLocal, liftFlat, lowerEndpoint, SocketAddress } from "./addresses";
import { Refusal, socketAnswer } from "./codes";

/** Enough that a burst of clients need not try again. The system may allow fewer. */
const USUAL_BACKLOG: u32 = 1024;

export function socketOf(guest: Guest, rep: Rep): Socket {
  return resourceAt<Socket>(sessionOf(guest), rep);
}

export function wasi2_instance_network(guest: Guest): Rep {
  return addResource(sessionOf(guest), ResourceKind.Token, null);
}

/** Takes the result of opening or accepting one, and gives its `Rep`. */
export function addSocket(session: Session, kind: ResourceKind, isV6: bool, handle: Result): Answer {
  const number = adoptSocket(session.wasi, handle);
  if (number < 0) return socketAnswer(number);
  const socket = resourceAt<Socket>(session, addOwner(session, kind, number as u32));
  socket.wasi = session.wasi;
  socket.isV6 = isV6;
  socket.backlog = USUAL_BACKLOG;
  return socket.rep;
}

export function wasi2_create_tcp_socket(guest: Guest, isV6: u32, out: HalfOutcome): void {
  giveHalf(out, addSocket(sessionOf(guest), ResourceKind.TcpSocket, isV6 !== 0, openSocket(isV6 !== 0, true)));
}

export function wasi2_create_udp_socket(guest: Guest, isV6: u32, out: HalfOutcome): void {
  giveHalf(out, addSocket(sessionOf(guest), ResourceKind.UdpSocket, isV6 !== 0, openSocket(isV6 !== 0, false)));
}

/** For a call that starts an operation, in a state that does not allow it. */
export function refuseStart(socket: Socket): Answer {
  const state = socket.state;
  const isBusy =
    state === SocketState.Binding || state === SocketState.StartingToListen || state === SocketState.Connecting;
  return isBusy ? Refusal.ConcurrencyConflict : Refusal.InvalidState;
}

/** For the second half of an operation whose first half has done it all. */
export function finishOperation(socket: Socket, underWay: SocketState, done: SocketState): Answer {
  if (socket.state !== underWay) return Refusal.NotInProgress;
  socket.state = done;
  return 0;
}

function bind(socket: Socket, local: Endpoint): Answer {
  if (socket.state !== SocketState.Unbound) return refuseStart(socket);
  const refusal = checkLocal(socket, local);
  if (refusal < 0) return refusal;
  const handle = socket.descriptor!.handle;
  if (socket.kind === ResourceKind.TcpSocket) setSocketOption(handle, socket.isV6, SocketOption.ReuseAddress, 1);
  const result = bindSocket(handle, local);
  if (result < 0) return socketAnswer(result);
  socket.state = SocketState.Binding;
  socket.isClientOnly = !isGranted(socket.wasi, local);
  return 0;
}

// biome-ignore format: the flat values are one thing
export function wasi2_start_bind(guest: Guest, rep: Rep, _network: Rep, isV6: u32, port: u32,
  a: u32, b: u32, c: u32, d: u32, e: u32, f: u32, g: u32, h: u32, i: u32, j: u32, out: ByteOutcome): void {
  giveByte(out, bind(socketOf(guest, rep), liftFlat(onStack<Endpoint>(), isV6, port, a, b, c, d, e, f, g, h, i, j)));
}

export function wasi2_finish_bind(guest: Guest, rep: Rep, out: ByteOutcome): void {
  giveByte(out, finishOperation(socketOf(guest, rep), SocketState.Binding, SocketState.Bound));
}

function giveEndpoint(socket: Socket, isPeer: bool, hasOne: bool, out: HalfOutcome): void {
  const endpoint = onStack<Endpoint>();
  const answer = hasOne
    ? socketAnswer(readEndpoint(socket.descriptor!.handle, isPeer, endpoint))
    : Refusal.InvalidState;
  giveHalf(out, answer);
  if (answer >= 0) lowerEndpoint(recordAt<SocketAddress>(addressOfField(out.value)), endpoint);
}

export function wasi2_local_address(guest: Guest, rep: Rep, out: HalfOutcome): void {
  const socket = socketOf(guest, rep);
  giveEndpoint(socket, false, socket.state >= SocketState.Bound && socket.state !== SocketState.Closed, out);
}

export function wasi2_remote_address(guest: Guest, rep: Rep, out: HalfOutcome): void {
  const socket = socketOf(guest, rep);
  giveEndpoint(socket, true, socket.state === SocketState.Connected || socket.peer.port !== 0, out);
}

export function wasi2_address_family(guest: Guest, rep: Rep): u32 {
  return u32(socketOf(guest, rep).isV6);
}
