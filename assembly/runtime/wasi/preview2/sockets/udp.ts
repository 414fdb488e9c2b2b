// wasi:sockets/udp.

import { Bytes, Inline, Items } from "../../../../model/abi/record";
import { copyEndpoint, isSameEndpoint } from "../../../os/endpoints";
import { connectSocket, disconnectSocket, receiveBytes, sendBytes } from "../../../os/index";
import { Endpoint, ErrorCode } from "../../../os/types";
import { onStack, recordAt, sizeOf } from "../../../support/records";
import { isGranted } from "../../network/access";
import { Answer, giveHalf, giveList, giveWord, HalfOutcome, Span, WordOutcome } from "../outcomes";
import { pollOne } from "../poll";
import { DatagramStream, Rep, ResourceKind, Socket, SocketState } from "../records";
import { addResource, parentOf, resourceAt } from "../resources";
import { Guest, refuseCall, resultRoom, Session, sessionOf } from "../session";
import { checkRemote, liftFlat, liftStored, lowerEndpoint, SocketAddress } from "./addresses";
import { Refusal, socketAnswer } from "./codes";
import { socketOf } from "./sockets";

/** In one call, either way. */
const MOST_DATAGRAMS: u32 = 64;
const MOST_DATAGRAM_BYTES: u64 = 65536;

@unmanaged
class IncomingDatagram {
  data!: Inline<Span>;
  source!: Inline<SocketAddress>;
}

@unmanaged
class OutgoingDatagram {
  data!: Inline<Span>;
  hasTarget!: u8;
  target!: Inline<SocketAddress>;
  protected padding!: Bytes<4>;
}

function choosePeer(socket: Socket, peer: Endpoint | null): Answer {
  if (socket.state !== SocketState.Bound) return Refusal.InvalidState;
  const refusal = peer === null ? 0 : checkRemote(socket, peer);
  if (refusal < 0) return refusal;
  const handle = socket.descriptor!.handle;
  let result = socket.peer.port === 0 ? 0 : disconnectSocket(handle);
  socket.generation++;
  socket.peer.port = 0;
  // With its port lost, the system would give it another.
  if (result < 0) socket.state = SocketState.Closed;
  if (result < 0 || peer === null) return socketAnswer(result);
  result = connectSocket(handle, peer);
  if (result >= 0) copyEndpoint(socket.peer, peer);
  return socketAnswer(result);
}

function addDatagramStream(session: Session, socket: Socket, kind: ResourceKind): Rep {
  const stream = resourceAt<DatagramStream>(session, addResource(session, kind, socket));
  stream.generation = socket.generation;
  return stream.rep;
}

// biome-ignore format: the flat values are one thing
export function wasi2_datagram_streams(guest: Guest, rep: Rep, hasPeer: u32, isV6: u32, port: u32,
  a: u32, b: u32, c: u32, d: u32, e: u32, f: u32, g: u32, h: u32, i: u32, j: u32, out: HalfOutcome): void {
  const socket = socketOf(guest, rep);
  const peer = liftFlat(onStack<Endpoint>(), isV6, port, a, b, c, d, e, f, g, h, i, j);
  giveHalf(out, choosePeer(socket, hasPeer === 0 ? null : peer));
  if (out.isError !== 0) return;
  out.value = addDatagramStream(sessionOf(guest), socket, ResourceKind.IncomingDatagrams);
  out.second = addDatagramStream(sessionOf(guest), socket, ResourceKind.OutgoingDatagrams);
}

function isStale(stream: DatagramStream): bool {
  return stream.generation !== parentOf<Socket>(stream).generation;
}

/** A socket with a peer may still hold what others sent before it had one. */
function mayHearFrom(socket: Socket, source: Endpoint): bool {
  if (socket.peer.port !== 0) return isSameEndpoint(socket.peer, source);
  return !socket.isClientOnly || isGranted(socket.wasi, source);
}

/** Lists them at the start of the room for results, with their data behind, and gives their number. */
function receive(session: Session, socket: Socket, most: u64): Answer {
  const source = onStack<Endpoint>();
  let used = most * sizeOf<IncomingDatagram>();
  let count: u64 = 0;
  for (let tries: u32 = 0; tries < MOST_DATAGRAMS && count < most; tries++) {
    const room = resultRoom(session, used + MOST_DATAGRAM_BYTES);
    const size = receiveBytes(socket.descriptor!.handle, room + used, MOST_DATAGRAM_BYTES, source);
    if (size < 0) return count !== 0 || size === -ErrorCode.WouldBlock ? (count as Answer) : socketAnswer(size);
    if (!mayHearFrom(socket, source)) continue;
    const datagram = recordAt<Items<IncomingDatagram>>(room)[count++];
    datagram.data.start = room + used;
    datagram.data.length = size;
    lowerEndpoint(datagram.source, source);
    used += size as u64;
  }
  return count;
}

export function wasi2_receive(guest: Guest, rep: Rep, most: u64, out: WordOutcome): void {
  const session = sessionOf(guest);
  const stream = resourceAt<DatagramStream>(session, rep);
  const answer: Answer = isStale(stream)
    ? Refusal.InvalidState
    : receive(session, parentOf<Socket>(stream), min<u64>(most, MOST_DATAGRAMS));
  giveList(out, session.results.start, answer);
}

export function wasi2_check_send(guest: Guest, rep: Rep, out: WordOutcome): void {
  const session = sessionOf(guest);
  const stream = resourceAt<DatagramStream>(session, rep);
  stream.permit = pollOne(session, rep, false) ? MOST_DATAGRAMS : 0;
  giveWord(out, isStale(stream) ? Refusal.InvalidState : stream.permit);
}

function sendOne(socket: Socket, datagram: OutgoingDatagram): Answer {
  const hasPeer = socket.peer.port !== 0;
  const target = datagram.hasTarget === 0 ? null : liftStored(onStack<Endpoint>(), datagram.target);
  const refusal = target === null ? 0 : checkRemote(socket, target);
  if (refusal < 0) return refusal;
  if (target === null ? !hasPeer : hasPeer && !isSameEndpoint(target, socket.peer)) return Refusal.InvalidArgument;
  const data = datagram.data;
  return socketAnswer(sendBytes(socket.descriptor!.handle, data.start, data.length, hasPeer ? null : target));
}

function send(stream: DatagramStream, datagrams: Items<OutgoingDatagram>, count: u64): Answer {
  if (count > stream.permit) refuseCall("send was given more datagrams than check-send allows");
  if (isStale(stream)) return Refusal.InvalidState;
  stream.permit -= count as u32;
  for (let sent: u64 = 0; sent < count; sent++) {
    const answer = sendOne(parentOf<Socket>(stream), datagrams[sent]);
    if (answer < 0) return sent !== 0 || answer === Refusal.WouldBlock ? (sent as Answer) : answer;
  }
  return count;
}

export function wasi2_send(
  guest: Guest,
  rep: Rep,
  datagrams: Items<OutgoingDatagram>,
  count: u64,
  out: WordOutcome,
): void {
  giveWord(out, send(resourceAt<DatagramStream>(sessionOf(guest), rep), datagrams, count));
}
