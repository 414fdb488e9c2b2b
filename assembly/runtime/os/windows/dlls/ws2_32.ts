// What the runtime calls in Winsock. Most calls give -1 on failure, and `WSAGetLastError` then says why.

import { Address } from "../../../intrinsics";

export declare function WSAStartup(version: u32, dataOut: Address): i32;
export declare function WSAGetLastError(): i32;
export declare function WSASocketW(family: u32, type: u32, protocol: u32, info: Address, group: u32, flags: u32): u64;
export declare function WSAIoctl(
  socket: u64,
  code: u32,
  input: Address,
  inputBytes: u32,
  output: Address,
  outputRoom: u32,
  outputBytesOut: Address,
  overlapped: Address,
  completion: Address,
): i32;
export declare function closesocket(socket: u64): i32;
export declare function bind(socket: u64, address: Address, size: u32): i32;
export declare function connect(socket: u64, address: Address, size: u32): i32;
export declare function listen(socket: u64, backlog: i32): i32;
export declare function accept(socket: u64, addressOut: Address, size: Address): u64;
export declare function shutdown(socket: u64, how: u32): i32;
export declare function getsockname(socket: u64, addressOut: Address, size: Address): i32;
export declare function getpeername(socket: u64, addressOut: Address, size: Address): i32;
export declare function getsockopt(socket: u64, level: u32, name: u32, valueOut: Address, size: Address): i32;
export declare function setsockopt(socket: u64, level: u32, name: u32, value: Address, size: u32): i32;
export declare function send(socket: u64, bytes: Address, count: u32, flags: u32): i32;
export declare function sendto(socket: u64, bytes: Address, count: u32, flags: u32, target: Address, size: u32): i32;
export declare function recv(socket: u64, buffer: Address, room: u32, flags: u32): i32;
export declare function recvfrom(
  socket: u64,
  buffer: Address,
  room: u32,
  flags: u32,
  sourceOut: Address,
  size: Address,
): i32;
export declare function select(
  ignored: u32,
  reading: Address,
  writing: Address,
  failing: Address,
  timeout: Address,
): i32;
