// The forms of `ip-socket-address`, and the checks that an address passes before the system sees it.

import { MAPPED_PREFIX } from "../../../../model/abi/grants";
import { Bytes } from "../../../../model/abi/record";
import { Address, load16, store16, store32 } from "../../../intrinsics";
import { isGroup, isUnspecified, isV4Address, readAddress, setAddress } from "../../../os/endpoints";
import { Endpoint } from "../../../os/types";
import { addressOfField } from "../../../support/records";
import { isClientEndpoint, isGranted } from "../../network/access";
import { Answer } from "../outcomes";
import { ResourceKind, Socket } from "../records";
import { Refusal } from "./codes";

/** In memory. The four bytes of an address of IPv4 lie from `v4Start` on. */
@unmanaged
export class SocketAddress {
  isV6!: u8;
  protected padding!: Bytes<3>;
  port!: u16;
  v4Start!: u16;
  flow!: u32;
  segments!: Bytes<16>;
  scope!: u32;
}

function joinSegments(a: u32, b: u32, c: u32, d: u32): u64 {
  return ((a as u16 as u64) << 48) | ((b as u16 as u64) << 32) | ((c as u16 as u64) << 16) | (d as u16 as u64);
}

/** Takes the flat form. Behind the port, IPv4 has its four bytes; IPv6 has the flow, eight segments and the scope. */
// biome-ignore format: the flat values are one thing
export function liftFlat(endpoint: Endpoint, isV6: u32, port: u32,
  a: u32, b: u32, c: u32, d: u32, e: u32, f: u32, g: u32, h: u32, i: u32, j: u32): Endpoint {
  if (isV6 === 0) {
    const address = (a << 24) | ((b & 0xff) << 16) | ((c & 0xff) << 8) | (d & 0xff);
    setAddress(endpoint, 0, MAPPED_PREFIX | (address as u64), false);
  } else {
    setAddress(endpoint, joinSegments(b, c, d, e), joinSegments(f, g, h, i), true);
    endpoint.flow = a;
    endpoint.scope = j;
  }
  endpoint.port = port & 0xffff;
  return endpoint;
}

function readSegments(at: Address): u64 {
  return joinSegments(load16(at), load16(at + 2), load16(at + 4), load16(at + 6));
}

export function liftStored(endpoint: Endpoint, stored: SocketAddress): Endpoint {
  if (stored.isV6 === 0) {
    readAddress(endpoint, addressOfField(stored.v4Start), false);
  } else {
    setAddress(endpoint, readSegments(stored.segments), readSegments(stored.segments + 8), true);
    endpoint.flow = stored.flow;
    endpoint.scope = stored.scope;
  }
  endpoint.port = stored.port;
  return endpoint;
}

/** As an `ipv4-address` or an `ipv6-address`. */
export function lowerAddress(out: Address, endpoint: Endpoint): void {
  if (!endpoint.isV6) store32(out, bswap<u32>(endpoint.low as u32));
  for (let i: u64 = 0; endpoint.isV6 && i < 4; i++) {
    store16(out + 2 * i, (endpoint.high >> (48 - 16 * i)) as u32);
    store16(out + 2 * i + 8, (endpoint.low >> (48 - 16 * i)) as u32);
  }
}

export function lowerEndpoint(out: SocketAddress, endpoint: Endpoint): void {
  out.isV6 = u8(endpoint.isV6);
  out.port = endpoint.port as u16;
  out.flow = endpoint.flow;
  out.scope = endpoint.scope;
  lowerAddress(endpoint.isV6 ? out.segments : addressOfField(out.v4Start), endpoint);
}

function suitsSocket(socket: Socket, endpoint: Endpoint): bool {
  if (endpoint.isV6 !== socket.isV6 || endpoint.isV6 === isV4Address(endpoint.high, endpoint.low)) return false;
  return socket.kind === ResourceKind.UdpSocket || !isGroup(endpoint);
}

/** Gives 0 if the socket may be bound to it. The grant comes first, so that no spelling gets another answer. */
export function checkLocal(socket: Socket, local: Endpoint): Answer {
  const isAllowed =
    isGranted(socket.wasi, local) || (socket.kind === ResourceKind.UdpSocket && isClientEndpoint(socket.wasi, local));
  if (!isAllowed) return Refusal.AccessDenied;
  return suitsSocket(socket, local) ? 0 : Refusal.InvalidArgument;
}

/** Likewise for connecting or sending. The system would take an unspecified address for the loopback. */
export function checkRemote(socket: Socket, remote: Endpoint): Answer {
  if (!isGranted(socket.wasi, remote)) return Refusal.AccessDenied;
  return suitsSocket(socket, remote) && !isUnspecified(remote) && remote.port !== 0 ? 0 : Refusal.InvalidArgument;
}
