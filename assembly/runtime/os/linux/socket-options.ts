// The options and errors of sockets: see socket(7), tcp(7), ip(7) and ipv6(7).

import { load32, stackAllocate, store32 } from "../../intrinsics";
import { ErrorCode, Handle, Result, SocketOption } from "../types";
import { resultOf, systemCall } from "./system-calls";

const IPPROTO_IP: u64 = 0;
const SOL_SOCKET: u64 = 1;
const IPPROTO_TCP: u64 = 6;
export const IPPROTO_IPV6: u64 = 41;
const SO_REUSEADDR: u64 = 2;
const SO_ERROR: u64 = 4;
const SO_SNDBUF: u64 = 7;
const SO_RCVBUF: u64 = 8;
const SO_KEEPALIVE: u64 = 9;
const TCP_KEEPIDLE: u64 = 4;
const TCP_KEEPINTVL: u64 = 5;
const TCP_KEEPCNT: u64 = 6;
const IP_TTL: u64 = 2;
const IPV6_UNICAST_HOPS: u64 = 16;
const ENONET: i64 = 64;
const EHOSTDOWN: i64 = 112;

// The kernel refuses more, where it lowers a buffer's size by itself.
const MOST_KEEP_ALIVE_SECONDS: u64 = 32767;
const MOST_KEEP_ALIVE_COUNT: u64 = 127;

/** Like `resultOf`, with the errors that have no `ErrorCode` of their own. */
export function socketResult(outcome: i64): Result {
  return outcome === -ENONET || outcome === -EHOSTDOWN ? -ErrorCode.HostUnreachable : resultOf(outcome);
}

function levelOf(option: SocketOption, isV6: bool): u64 {
  if (option === SocketOption.HopLimit) return isV6 ? IPPROTO_IPV6 : IPPROTO_IP;
  return option >= SocketOption.KeepAliveIdleTime && option <= SocketOption.KeepAliveCount ? IPPROTO_TCP : SOL_SOCKET;
}

function nameOf(option: SocketOption, isV6: bool): u64 {
  switch (option) {
    case SocketOption.KeepAlive:
      return SO_KEEPALIVE;
    case SocketOption.KeepAliveIdleTime:
      return TCP_KEEPIDLE;
    case SocketOption.KeepAliveInterval:
      return TCP_KEEPINTVL;
    case SocketOption.KeepAliveCount:
      return TCP_KEEPCNT;
    case SocketOption.HopLimit:
      return isV6 ? IPV6_UNICAST_HOPS : IP_TTL;
    case SocketOption.ReceiveBufferBytes:
      return SO_RCVBUF;
    case SocketOption.SendBufferBytes:
      return SO_SNDBUF;
    default:
      return SO_REUSEADDR;
  }
}

export function setKernelOption(handle: Handle, level: u64, name: u64, value: u32): Result {
  const word = stackAllocate(4);
  store32(word, value);
  return socketResult(systemCall(54, 208, handle, level, name, word, 4));
}

function readKernelOption(handle: Handle, level: u64, name: u64): Result {
  const word = stackAllocate(4);
  const size = stackAllocate(4);
  store32(size, 4);
  const result = socketResult(systemCall(55, 209, handle, level, name, word, size));
  return result < 0 ? result : (load32(word) as Result);
}

export function setSocketOption(handle: Handle, isV6: bool, option: SocketOption, value: u64): Result {
  const level = levelOf(option, isV6);
  let most: u64 = i32.MAX_VALUE;
  if (level === IPPROTO_TCP)
    most = option === SocketOption.KeepAliveCount ? MOST_KEEP_ALIVE_COUNT : MOST_KEEP_ALIVE_SECONDS;
  return setKernelOption(handle, level, nameOf(option, isV6), min(value, most) as u32);
}

export function readSocketOption(handle: Handle, isV6: bool, option: SocketOption): Result {
  const result = readKernelOption(handle, levelOf(option, isV6), nameOf(option, isV6));
  // The kernel doubles a buffer's size for its own bookkeeping, and reports that.
  const isBuffer = option === SocketOption.ReceiveBufferBytes || option === SocketOption.SendBufferBytes;
  return isBuffer && result > 0 ? result / 2 : result;
}

/** Gives the error that has come about since the last call, or 0. */
export function takeSocketError(handle: Handle): Result {
  const result = readKernelOption(handle, SOL_SOCKET, SO_ERROR);
  return result < 0 ? result : socketResult(-result);
}
