// The options of sockets. Those for the times of keep-alive exist since Windows 10, version 1709.

import { load32, stackAllocate, store32 } from "../../../intrinsics";
import { Handle, Result, SocketOption } from "../../types";
import { getsockopt, setsockopt, WSAIoctl } from "../dlls/ws2_32";
import { socketOf } from "./handles";
import { resultOfSocketError, socketResult } from "./socket-errors";

const IPPROTO_IP: u32 = 0;
export const IPPROTO_TCP: u32 = 6;
export const IPPROTO_IPV6: u32 = 41;
export const SOL_SOCKET: u32 = 0xffff;
const SO_KEEPALIVE: u32 = 8;
const SO_SNDBUF: u32 = 0x1001;
const SO_RCVBUF: u32 = 0x1002;
const SO_ERROR: u32 = 0x1007;
const SO_TYPE: u32 = 0x1008;
export const SOCK_DGRAM: u32 = 2;
const TCP_KEEPIDLE: u32 = 3;
const TCP_KEEPCNT: u32 = 16;
const TCP_KEEPINTVL: u32 = 17;
/** IPV6_UNICAST_HOPS has the same number. */
const IP_TTL: u32 = 4;

/** As on Linux. The system counts them in milliseconds, and names no limit of its own. */
const MOST_KEEP_ALIVE_SECONDS: u64 = 32767;
/** The system refuses more. */
const MOST_KEEP_ALIVE_COUNT: u64 = 255;
/** The system would take any size, and so let a guest fill memory that no limit counts. */
const MOST_BUFFER_BYTES: u64 = 16 << 20;

function levelOf(option: SocketOption, isV6: bool): u32 {
  if (option === SocketOption.HopLimit) return isV6 ? IPPROTO_IPV6 : IPPROTO_IP;
  return option >= SocketOption.KeepAliveIdleTime && option <= SocketOption.KeepAliveCount ? IPPROTO_TCP : SOL_SOCKET;
}

function nameOf(option: SocketOption): u32 {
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
      return IP_TTL;
    case SocketOption.ReceiveBufferBytes:
      return SO_RCVBUF;
    default:
      return SO_SNDBUF;
  }
}

export function setSystemOption(handle: Handle, level: u32, name: u32, value: u32): Result {
  const word = stackAllocate(4);
  store32(word, value);
  return socketResult(setsockopt(socketOf(handle), level, name, word, 4));
}

function readSystemOption(handle: Handle, level: u32, name: u32): Result {
  const word = stackAllocate(4);
  const size = stackAllocate(4);
  // Some options fill only its first byte.
  store32(word, 0);
  store32(size, 4);
  const result = socketResult(getsockopt(socketOf(handle), level, name, word, size));
  return result < 0 ? result : (load32(word) as Result);
}

export function isForDatagrams(handle: Handle): bool {
  return readSystemOption(handle, SOL_SOCKET, SO_TYPE) === (SOCK_DGRAM as Result);
}

/** For the settings that are control codes, and not options. */
export function switchMode(handle: Handle, code: u32, isOn: bool): Result {
  const word = stackAllocate(4);
  store32(word, u32(isOn));
  return socketResult(WSAIoctl(socketOf(handle), code, word, 4, 0, 0, stackAllocate(4), 0, 0));
}

export function setSocketOption(handle: Handle, isV6: bool, option: SocketOption, value: u64): Result {
  // That is so for any socket here. SO_REUSEADDR means something else: to take a port from a socket that is using it.
  if (option === SocketOption.ReuseAddress) return 0;
  const level = levelOf(option, isV6);
  let most = MOST_BUFFER_BYTES;
  if (level === IPPROTO_TCP)
    most = option === SocketOption.KeepAliveCount ? MOST_KEEP_ALIVE_COUNT : MOST_KEEP_ALIVE_SECONDS;
  return setSystemOption(handle, level, nameOf(option), min(value, most) as u32);
}

export function readSocketOption(handle: Handle, isV6: bool, option: SocketOption): Result {
  return option === SocketOption.ReuseAddress ? 1 : readSystemOption(handle, levelOf(option, isV6), nameOf(option));
}

/** Gives the error that has come about since the last call, or 0. */
export function takeSocketError(handle: Handle): Result {
  const result = readSystemOption(handle, SOL_SOCKET, SO_ERROR);
  return result < 0 ? result : resultOfSocketError(result as i32);
}
