// wasi:io/streams.

import { Address, fill } from "../../intrinsics";
import { Result } from "../../os/types";
import { HalfOutcome, WordOutcome } from "./outcomes";
import { Medium, Rep, ResourceKind, Stream, StreamFailure } from "./records";
import { addResource, resourceAt } from "./resources";
import { Guest, refuseCall, resultRoom, Session, sessionOf } from "./session";
import { CLOSED, MOST_TRANSFER_BYTES, permitOf, readStream, writeStream } from "./stream-transfer";

// The cases of `stream-error`.
const LAST_OPERATION_FAILED: u64 = 0;
const HAS_CLOSED: u64 = 1;

/** A `stream-error` as its 8 bytes. A failure closes the stream. */
function streamError(session: Session, stream: Stream, result: Result): u64 {
  if (result === CLOSED) {
    if (stream.kind === ResourceKind.OutputStream) stream.isClosed = true;
    return HAS_CLOSED;
  }
  stream.isClosed = true;
  const failure = resourceAt<StreamFailure>(session, addResource(session, ResourceKind.Failure, null));
  failure.result = result;
  failure.isFromSocket = stream.medium === Medium.Socket;
  return LAST_OPERATION_FAILED | ((failure.rep as u64) << 32);
}

function giveCount(session: Session, stream: Stream, result: Result, out: WordOutcome): void {
  out.isError = u8(result < 0);
  out.value = result < 0 ? streamError(session, stream, result) : (result as u64);
}

function giveNothing(session: Session, stream: Stream, result: Result, out: HalfOutcome): void {
  out.isError = u8(result < 0);
  if (result >= 0) return;
  const error = streamError(session, stream, result);
  out.value = error as u32;
  out.second = (error >> 32) as u32;
}

/** Into the room for results. */
function readSome(session: Session, stream: Stream, length: u64, blocks: bool): Result {
  const room = min(length, MOST_TRANSFER_BYTES);
  return readStream(session, stream, resultRoom(session, room), room, blocks);
}

function skip(session: Session, rep: Rep, length: u64, blocks: bool, out: WordOutcome): void {
  const stream = resourceAt<Stream>(session, rep);
  giveCount(session, stream, readSome(session, stream, length, blocks), out);
}

function read(session: Session, rep: Rep, length: u64, blocks: bool, out: WordOutcome): void {
  skip(session, rep, length, blocks, out);
  if (out.isError !== 0) return;
  out.second = out.value;
  out.value = session.results.start;
}

export function wasi2_read(guest: Guest, rep: Rep, length: u64, out: WordOutcome): void {
  read(sessionOf(guest), rep, length, false, out);
}

export function wasi2_blocking_read(guest: Guest, rep: Rep, length: u64, out: WordOutcome): void {
  read(sessionOf(guest), rep, length, true, out);
}

export function wasi2_skip(guest: Guest, rep: Rep, length: u64, out: WordOutcome): void {
  skip(sessionOf(guest), rep, length, false, out);
}

export function wasi2_blocking_skip(guest: Guest, rep: Rep, length: u64, out: WordOutcome): void {
  skip(sessionOf(guest), rep, length, true, out);
}

export function wasi2_check_write(guest: Guest, rep: Rep, out: WordOutcome): void {
  const session = sessionOf(guest);
  const stream = resourceAt<Stream>(session, rep);
  giveCount(session, stream, permitOf(session, stream, false), out);
}

/** With `bytes` at 0, it writes zeros. One that `blocks` may have any length, and ends with a flush. */
function write(session: Session, rep: Rep, bytes: Address, count: u64, blocks: bool, out: HalfOutcome): void {
  const stream = resourceAt<Stream>(session, rep);
  let result = permitOf(session, stream, blocks);
  if (!blocks && result >= 0 && count > (result as u64)) refuseCall("a write is longer than check-write allows");
  for (let done: u64 = 0; done < count && result >= 0; ) {
    const size = min(count - done, result as u64);
    if (bytes === 0) fill(resultRoom(session, size), 0, size);
    result = writeStream(session, stream, bytes === 0 ? session.results.start : bytes + done, size);
    if (result >= 0 && blocks) result = permitOf(session, stream, true);
    done += size;
  }
  giveNothing(session, stream, result, out);
}

export function wasi2_write(guest: Guest, rep: Rep, bytes: Address, count: u64, out: HalfOutcome): void {
  write(sessionOf(guest), rep, bytes, count, false, out);
}

export function wasi2_blocking_write(guest: Guest, rep: Rep, bytes: Address, count: u64, out: HalfOutcome): void {
  write(sessionOf(guest), rep, bytes, count, true, out);
}

export function wasi2_write_zeroes(guest: Guest, rep: Rep, count: u64, out: HalfOutcome): void {
  write(sessionOf(guest), rep, 0, count, false, out);
}

export function wasi2_blocking_write_zeroes(guest: Guest, rep: Rep, count: u64, out: HalfOutcome): void {
  write(sessionOf(guest), rep, 0, count, true, out);
}

/** Nothing is held back but a tail, which is on its way already. */
export function wasi2_flush(guest: Guest, rep: Rep, out: HalfOutcome): void {
  write(sessionOf(guest), rep, 0, 0, false, out);
}

export function wasi2_blocking_flush(guest: Guest, rep: Rep, out: HalfOutcome): void {
  write(sessionOf(guest), rep, 0, 0, true, out);
}

function splice(session: Session, targetRep: Rep, sourceRep: Rep, length: u64, blocks: bool, out: WordOutcome): void {
  const target = resourceAt<Stream>(session, targetRep);
  const source = resourceAt<Stream>(session, sourceRep);
  let result = permitOf(session, target, blocks);
  let blamed = target;
  if (result >= 0) {
    result = readSome(session, source, min(length, result as u64), blocks);
    if (result < 0) blamed = source;
    else result = writeStream(session, target, session.results.start, result);
  }
  giveCount(session, blamed, result, out);
}

export function wasi2_splice(guest: Guest, target: Rep, source: Rep, length: u64, out: WordOutcome): void {
  splice(sessionOf(guest), target, source, length, false, out);
}

export function wasi2_blocking_splice(guest: Guest, target: Rep, source: Rep, length: u64, out: WordOutcome): void {
  splice(sessionOf(guest), target, source, length, true, out);
}
