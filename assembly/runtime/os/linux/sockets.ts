// Sockets for TCP and UDP. None ever blocks or raises a signal, and one of IPv6 never reaches IPv4.

import { Address, stackAllocate, store32 } from "../../intrinsics";
import { addressOf, addressOfField, onStack, sizeOf } from "../../support/records";
import { readAddress } from "../endpoints";
import { Direction, Endpoint, ErrorCode, Handle, Result } from "../types";
import { closeFile } from "./files";
import { O_CLOEXEC } from "./open";
import { IPPROTO_IPV6, setKernelOption, socketResult } from "./socket-options";
import { systemCall } from "./system-calls";

const AF_UNSPEC: u16 = 0;
const AF_INET: u16 = 2;
const AF_INET6: u16 = 10;
const SOCK_STREAM: u64 = 1;
const SOCK_DGRAM: u64 = 2;
const SOCK_NONBLOCK: u64 = 0x800;
const IPV6_V6ONLY: u64 = 26;
const MSG_NOSIGNAL: u64 = 0x4000;

/** Whether `closeFile` closes a socket too, and the end of the process closes it as gently. */
export const SOCKETS_ARE_FILES: bool = true;

/** `sockaddr_in6`, whose start serves as `sockaddr_in`. All but the family and the scope are big-endian. */
@unmanaged
class SocketAddress {
  family!: u16;
  port!: u16;
  v4AddressOrFlow!: u32;
  high!: u64;
  low!: u64;
  scope!: u32;
}

function encode(address: SocketAddress, endpoint: Endpoint): Address {
  address.family = endpoint.isV6 ? AF_INET6 : AF_INET;
  address.port = bswap<u16>(endpoint.port as u16);
  address.v4AddressOrFlow = bswap<u32>(endpoint.isV6 ? endpoint.flow : (endpoint.low as u32));
  address.high = endpoint.isV6 ? bswap<u64>(endpoint.high) : 0;
  address.low = bswap<u64>(endpoint.low);
  address.scope = endpoint.scope;
  return addressOf(address);
}

function decode(address: SocketAddress, endpoint: Endpoint): void {
  const isV6 = address.family === AF_INET6;
  readAddress(endpoint, isV6 ? addressOfField(address.high) : addressOfField(address.v4AddressOrFlow), isV6);
  endpoint.port = bswap<u16>(address.port);
  if (!isV6) return;
  endpoint.flow = bswap<u32>(address.v4AddressOrFlow);
  endpoint.scope = address.scope;
}

/** Gives a handle. */
export function openSocket(isV6: bool, isStream: bool): Result {
  const type = (isStream ? SOCK_STREAM : SOCK_DGRAM) | SOCK_NONBLOCK | O_CLOEXEC;
  const handle = socketResult(systemCall(41, 198, isV6 ? AF_INET6 : AF_INET, type));
  const result = handle >= 0 && isV6 ? setKernelOption(handle as Handle, IPPROTO_IPV6, IPV6_V6ONLY, 1) : 0;
  if (result >= 0) return handle;
  closeFile(handle as Handle);
  return result;
}

/** @inline What has been sent still goes out. */
export function closeSocket(handle: Handle): Result {
  return closeFile(handle);
}

export function bindSocket(handle: Handle, local: Endpoint): Result {
  return socketResult(systemCall(49, 200, handle, encode(onStack<SocketAddress>(), local), sizeOf<SocketAddress>()));
}

/** A stream's attempt goes on. It has ended once the socket is ready for writing, and `takeSocketError` says how. */
export function connectSocket(handle: Handle, peer: Endpoint): Result {
  const address = encode(onStack<SocketAddress>(), peer);
  const result = socketResult(systemCall(42, 203, handle, address, sizeOf<SocketAddress>()));
  // Here, this means that no port is free.
  if (result === -ErrorCode.AddressNotAvailable) return -ErrorCode.AddressInUse;
  return result === -ErrorCode.InProgress ? 0 : result;
}

/** Makes a socket for datagrams forget its peer. It keeps its port. */
export function disconnectSocket(handle: Handle): Result {
  const before = onStack<Endpoint>();
  const after = onStack<Endpoint>();
  const nowhere = onStack<SocketAddress>();
  nowhere.family = AF_UNSPEC;
  let result = readEndpoint(handle, false, before);
  if (result >= 0) result = socketResult(systemCall(42, 203, handle, addressOf(nowhere), sizeOf<SocketAddress>()));
  if (result >= 0) result = readEndpoint(handle, false, after);
  if (result < 0 || after.port !== 0) return result;
  // The kernel has taken back a port that it chose itself.
  after.port = before.port;
  return bindSocket(handle, after);
}

/** May be called again, to change the backlog. */
export function listenOn(handle: Handle, backlog: u32): Result {
  return socketResult(systemCall(50, 201, handle, backlog));
}

/** Gives a handle, which has the listener's options. */
export function acceptConnection(listener: Handle): Result {
  return socketResult(systemCall(288, 242, listener, 0, 0, SOCK_NONBLOCK | O_CLOEXEC));
}

export function readEndpoint(handle: Handle, isPeer: bool, endpoint: Endpoint): Result {
  const address = onStack<SocketAddress>();
  const size = stackAllocate(4);
  store32(size, sizeOf<SocketAddress>());
  const out = addressOf(address);
  const result = socketResult(isPeer ? systemCall(52, 205, handle, out, size) : systemCall(51, 204, handle, out, size));
  if (result >= 0) decode(address, endpoint);
  return result;
}

/** To the socket's peer, unless there is a `target`. Gives how many were taken. */
export function sendBytes(handle: Handle, bytes: Address, count: u64, target: Endpoint | null): Result {
  const address = target === null ? 0 : encode(onStack<SocketAddress>(), target);
  const size = target === null ? 0 : sizeOf<SocketAddress>();
  return socketResult(systemCall(44, 206, handle, bytes, count, MSG_NOSIGNAL, address, size));
}

/** Gives their number. Only a datagram has a `source`. */
export function receiveBytes(handle: Handle, buffer: Address, room: u64, source: Endpoint | null): Result {
  const address = onStack<SocketAddress>();
  const size = stackAllocate(4);
  store32(size, sizeOf<SocketAddress>());
  const result = socketResult(systemCall(45, 207, handle, buffer, room, 0, addressOf(address), size));
  if (result >= 0 && source !== null) decode(address, source);
  return result;
}

/** SHUT_RD, SHUT_WR and SHUT_RDWR are each one less than the bits of their directions. */
export function shutDown(handle: Handle, directions: Direction): Result {
  return socketResult(systemCall(48, 210, handle, directions - 1));
}
