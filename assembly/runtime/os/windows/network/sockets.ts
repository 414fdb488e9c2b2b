// Sockets for TCP and UDP. None ever blocks or passes to a child process, and one of IPv6 never reaches IPv4.

import { stackAllocate, store32 } from "../../../intrinsics";
import { addressOf, onStack, sizeOf } from "../../../support/records";
import { setAddress } from "../../endpoints";
import { Endpoint, ErrorCode, Handle, Result } from "../../types";
import { SetHandleInformation } from "../dlls/kernel32";
import * as winsock from "../dlls/ws2_32";
import { processState } from "../state";
import * as exported from "./addresses";
import { SOCKET_MARK, socketOf } from "./handles";
import { AF_INET, AF_INET6, decodeEndpoint, encodeEndpoint, SocketAddress } from "./socket-address";
import { resultOfSocketError, socketResult } from "./socket-errors";
import {
  IPPROTO_IPV6,
  IPPROTO_TCP,
  isForDatagrams,
  SOCK_DGRAM,
  SOL_SOCKET,
  setSystemOption,
  switchMode,
} from "./socket-options";

const VERSION_2_2: u32 = 0x202;
const WSADATA_BYTES: u32 = 408;
const INVALID_SOCKET: u64 = u64.MAX_VALUE;
const SOCK_STREAM: u32 = 1;
const IPPROTO_UDP: u32 = 17;
const WSA_FLAG_OVERLAPPED: u32 = 1;
const WSA_FLAG_NO_HANDLE_INHERIT: u32 = 0x80;
const HANDLE_FLAG_INHERIT: u32 = 1;
const IPV6_V6ONLY: u32 = 27;
const SO_EXCLUSIVEADDRUSE: u32 = 0xffff_fffb;
const FIONBIO: u32 = 0x8004_667e;
/** Whether a receive fails once a datagram has met a closed port, or run out of hops. */
const SIO_UDP_CONNRESET: u32 = 0x9800_000c;
const SIO_UDP_NETRESET: u32 = 0x9800_000f;
/** `listen` takes a larger backlog only as SOMAXCONN_HINT, which negates it. */
const MOST_PLAIN_BACKLOG: u32 = 200;
const MOST_HINTED_BACKLOG: u32 = 65535;

/** Threads may do this at once: the system counts the starts, and the address that tells of it is stored last. */
function startWinsock(): Result {
  const state = processState().network;
  if (state.releaseSocket !== 0) return 0;
  const error = winsock.WSAStartup(VERSION_2_2, stackAllocate(WSADATA_BYTES));
  if (error !== 0) return resultOfSocketError(error);
  state.selectSockets = exported.selectSockets();
  state.sendToSocket = exported.sendToSocket();
  state.receiveFromSocket = exported.receiveFromSocket();
  state.endSending = exported.endSending();
  state.releaseSocket = exported.releaseSocket();
  return 0;
}

/** Reached only through `NetworkState`. */
export function releaseSocket(socket: u64): Result {
  return socketResult(winsock.closesocket(socket));
}

/** Takes what opening or accepting has just given, and gives a handle. */
function adopt(socket: u64): Result {
  if (socket === INVALID_SOCKET) return socketResult(-1);
  const handle = (socket as Handle) + SOCKET_MARK;
  const result = socket < (SOCKET_MARK as u64) ? switchMode(handle, FIONBIO, true) : -ErrorCode.TooManyFiles;
  if (result >= 0) return handle;
  releaseSocket(socket);
  return result;
}

/** Gives a handle. */
export function openSocket(isV6: bool, isStream: bool): Result {
  let result = startWinsock();
  if (result < 0) return result;
  const family = isV6 ? AF_INET6 : AF_INET;
  const flags = WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT;
  const protocol = isStream ? IPPROTO_TCP : IPPROTO_UDP;
  result = adopt(winsock.WSASocketW(family, isStream ? SOCK_STREAM : SOCK_DGRAM, protocol, 0, 0, flags));
  if (result < 0) return result;
  const handle = result as Handle;
  if (!isStream) prepareForDatagrams(handle);
  result = isV6 ? setSystemOption(handle, IPPROTO_IPV6, IPV6_V6ONLY, 1) : 0;
  if (result >= 0) return handle;
  releaseSocket(socketOf(handle));
  return result;
}

function prepareForDatagrams(handle: Handle): void {
  // A stream goes without this, or its port could not be bound again while its last connections linger.
  setSystemOption(handle, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, 1);
  // Or else one client that has gone would make a server's next receive fail.
  switchMode(handle, SIO_UDP_CONNRESET, false);
  switchMode(handle, SIO_UDP_NETRESET, false);
}

export function bindSocket(handle: Handle, local: Endpoint): Result {
  const address = encodeEndpoint(onStack<SocketAddress>(), local);
  const result = socketResult(winsock.bind(socketOf(handle), address, sizeOf<SocketAddress>()));
  // No port needs a privilege: the first means that another holds it exclusively, and the second that none is free.
  return result === -ErrorCode.Access || result === -ErrorCode.NoBuffers ? -ErrorCode.AddressInUse : result;
}

function connectTo(handle: Handle, peer: Endpoint): Result {
  const address = encodeEndpoint(onStack<SocketAddress>(), peer);
  return socketResult(winsock.connect(socketOf(handle), address, sizeOf<SocketAddress>()));
}

/** A stream's attempt goes on. It has ended once the socket is ready for writing, and `takeSocketError` says how. */
export function connectSocket(handle: Handle, peer: Endpoint): Result {
  const result = connectTo(handle, peer);
  // With one peer, that its port is closed is worth knowing.
  if (result >= 0 && isForDatagrams(handle)) switchMode(handle, SIO_UDP_CONNRESET, true);
  // Here, this means that no port is free.
  if (result === -ErrorCode.NoBuffers) return -ErrorCode.AddressInUse;
  return result === -ErrorCode.WouldBlock ? 0 : result;
}

/** Makes a socket for datagrams forget its peer, by an address of zeros. It keeps its port. */
export function disconnectSocket(handle: Handle): Result {
  const nowhere = onStack<Endpoint>();
  const result = readEndpoint(handle, false, nowhere);
  if (result < 0) return result;
  setAddress(nowhere, 0, 0, nowhere.isV6);
  switchMode(handle, SIO_UDP_CONNRESET, false);
  return connectTo(handle, nowhere);
}

/** May be called again, but the backlog stays. */
export function listenOn(handle: Handle, backlog: u32): Result {
  const size = min(backlog, MOST_HINTED_BACKLOG) as i32;
  return socketResult(winsock.listen(socketOf(handle), backlog > MOST_PLAIN_BACKLOG ? -size : size));
}

/** Gives a handle, which has the listener's options. */
export function acceptConnection(listener: Handle): Result {
  const result = adopt(winsock.accept(socketOf(listener), 0, 0));
  if (result >= 0) SetHandleInformation(socketOf(result as Handle), HANDLE_FLAG_INHERIT, 0);
  // The client has given up while it waited.
  return result === -ErrorCode.ConnectionReset ? -ErrorCode.ConnectionAborted : result;
}

export function readEndpoint(handle: Handle, isPeer: bool, endpoint: Endpoint): Result {
  const address = onStack<SocketAddress>();
  const size = stackAllocate(4);
  store32(size, sizeOf<SocketAddress>());
  const socket = socketOf(handle);
  const out = addressOf(address);
  const result = socketResult(isPeer ? winsock.getpeername(socket, out, size) : winsock.getsockname(socket, out, size));
  if (result >= 0) decodeEndpoint(address, endpoint);
  return result;
}
