// The options of sockets.

import { readSocketOption, setSocketOption } from "../../../os/index";
import { NANOSECONDS_PER_SECOND, SocketOption } from "../../../os/types";
import { Answer, ByteOutcome, giveByte, giveHalf, giveWord, HalfOutcome, WordOutcome } from "../outcomes";
import { Rep } from "../records";
import { Guest } from "../session";
import { Refusal, socketAnswer } from "./codes";
import { socketOf } from "./sockets";

function isTime(option: SocketOption): bool {
  return option === SocketOption.KeepAliveIdleTime || option === SocketOption.KeepAliveInterval;
}

function get(guest: Guest, rep: Rep, option: SocketOption): Answer {
  const socket = socketOf(guest, rep);
  const answer = socketAnswer(readSocketOption(socket.descriptor!.handle, socket.isV6, option));
  return answer > 0 && isTime(option) ? answer * (NANOSECONDS_PER_SECOND as Answer) : answer;
}

/** A time is rounded up to seconds. */
function set(guest: Guest, rep: Rep, option: SocketOption, value: u64): Answer {
  if (value === 0 && option !== SocketOption.KeepAlive) return Refusal.InvalidArgument;
  const socket = socketOf(guest, rep);
  const amount = isTime(option) ? (value - 1) / NANOSECONDS_PER_SECOND + 1 : value;
  return socketAnswer(setSocketOption(socket.descriptor!.handle, socket.isV6, option, amount));
}

export function wasi2_keep_alive(guest: Guest, rep: Rep, out: ByteOutcome): void {
  giveByte(out, get(guest, rep, SocketOption.KeepAlive));
}

export function wasi2_set_keep_alive(guest: Guest, rep: Rep, value: u32, out: ByteOutcome): void {
  giveByte(out, set(guest, rep, SocketOption.KeepAlive, value));
}

export function wasi2_keep_alive_idle_time(guest: Guest, rep: Rep, out: WordOutcome): void {
  giveWord(out, get(guest, rep, SocketOption.KeepAliveIdleTime));
}

export function wasi2_set_keep_alive_idle_time(guest: Guest, rep: Rep, value: u64, out: ByteOutcome): void {
  giveByte(out, set(guest, rep, SocketOption.KeepAliveIdleTime, value));
}

export function wasi2_keep_alive_interval(guest: Guest, rep: Rep, out: WordOutcome): void {
  giveWord(out, get(guest, rep, SocketOption.KeepAliveInterval));
}

export function wasi2_set_keep_alive_interval(guest: Guest, rep: Rep, value: u64, out: ByteOutcome): void {
  giveByte(out, set(guest, rep, SocketOption.KeepAliveInterval, value));
}

export function wasi2_keep_alive_count(guest: Guest, rep: Rep, out: HalfOutcome): void {
  giveHalf(out, get(guest, rep, SocketOption.KeepAliveCount));
}

export function wasi2_set_keep_alive_count(guest: Guest, rep: Rep, value: u32, out: ByteOutcome): void {
  giveByte(out, set(guest, rep, SocketOption.KeepAliveCount, value));
}

export function wasi2_hop_limit(guest: Guest, rep: Rep, out: ByteOutcome): void {
  giveByte(out, get(guest, rep, SocketOption.HopLimit));
}

export function wasi2_set_hop_limit(guest: Guest, rep: Rep, value: u32, out: ByteOutcome): void {
  giveByte(out, set(guest, rep, SocketOption.HopLimit, value));
}

export function wasi2_receive_buffer_size(guest: Guest, rep: Rep, out: WordOutcome): void {
  giveWord(out, get(guest, rep, SocketOption.ReceiveBufferBytes));
}

export function wasi2_set_receive_buffer_size(guest: Guest, rep: Rep, value: u64, out: ByteOutcome): void {
  giveByte(out, set(guest, rep, SocketOption.ReceiveBufferBytes, value));
}

export function wasi2_send_buffer_size(guest: Guest, rep: Rep, out: WordOutcome): void {
  giveWord(out, get(guest, rep, SocketOption.SendBufferBytes));
}

export function wasi2_set_send_buffer_size(guest: Guest, rep: Rep, value: u64, out: ByteOutcome): void {
  giveByte(out, set(guest, rep, SocketOption.SendBufferBytes, value));
}
