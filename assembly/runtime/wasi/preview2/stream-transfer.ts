// Moves the bytes of streams. A write goes from the guest's memory to the system, and a read is copied once.

import { Address } from "../../intrinsics";
import { receiveBytes } from "../../os/index";
import { Direction, ErrorCode, Result } from "../../os/types";
import { onStack } from "../../support/records";
import { Transfer, transferAt, transferBuffer } from "../transfer";
import { Medium, Resource, ResourceKind, Socket, Stream } from "./records";
import { addResource, parentOf, resourceAt } from "./resources";
import { BLOCK_BYTES, Session } from "./session";
import { hasTail, sendOrKeep, tendTails } from "./tails";
import { beginWait, canTransfer, finishWait, Wait } from "./waiting";

/** The most in one read, and in one write that must not block. More would only leave the processor's cache. */
export const MOST_TRANSFER_BYTES: u64 = 1 << 20;
/** Among the `Result`s here: the stream has ended, which is no failure. */
export const CLOSED: Result = i64.MIN_VALUE;

export function addStream(session: Session, kind: ResourceKind, parent: Resource | null, medium: Medium): Stream {
  const stream = resourceAt<Stream>(session, addResource(session, kind, parent));
  stream.medium = medium;
  return stream;
}

function isShut(stream: Stream, direction: Direction): bool {
  return (
    stream.isClosed || (stream.medium === Medium.Socket && (parentOf<Socket>(stream).shutDirections & direction) !== 0)
  );
}

/** A question in the sense of waiting.ts. Only a socket's output is ever put off: any other write waits by itself. */
export function isStreamReady(wait: Wait, stream: Stream): bool {
  const isInput = stream.kind === ResourceKind.InputStream;
  if (isShut(stream, isInput ? Direction.Receive : Direction.Send)) return true;
  if (!isInput) return stream.medium !== Medium.Socket || !hasTail(parentOf<Socket>(stream));
  return stream.medium === Medium.Position || canTransfer(wait, stream.descriptor!, false);
}

/** Returns whether it is ready. This is apart from `poll`, which would bring name lookup into every program. */
function awaitStream(session: Session, stream: Stream, blocks: bool): bool {
  const wait = onStack<Wait>();
  while (true) {
    tendTails(beginWait(wait, session), false);
    finishWait(wait, !isStreamReady(wait, stream) && blocks);
    tendTails(wait, false);
    if (isStreamReady(wait, stream)) return true;
    if (!blocks) return false;
  }
}

/** Gives 0 if there is nothing yet. The end of a file or a terminal's input is not final, as in preview 1. */
export function readStream(session: Session, stream: Stream, buffer: Address, room: u64, blocks: bool): Result {
  if (isShut(stream, Direction.Receive)) return CLOSED;
  if (room === 0) return 0;
  let result: Result = -ErrorCode.InvalidSeek;
  if (stream.medium === Medium.Position) result = transferInFile(stream, Transfer.ReadAt, buffer, room);
  if (stream.medium === Medium.Sequence) {
    // A read that waits by itself would hold up the tails.
    const waitsItself = blocks && session.firstWithTail === null;
    if (!waitsItself && !awaitStream(session, stream, blocks)) return 0;
    result = transferBuffer(stream.descriptor!, Transfer.Read, buffer, room, 0);
  }
  while (stream.medium === Medium.Socket) {
    result = receiveBytes(stream.descriptor!.handle, buffer, room, null);
    if (result !== -ErrorCode.WouldBlock) break;
    if (!blocks && session.firstWithTail === null) return 0;
    if (!awaitStream(session, stream, blocks)) return 0;
  }
  return result === 0 ? CLOSED : result;
}

/** If the file turns out to have no positions, such as a named pipe, the stream does without them from then on. */
function transferInFile(stream: Stream, how: Transfer, buffer: Address, count: u64): Result {
  const result = transferAt(stream.descriptor!, how, buffer, count, stream.position, stream.medium === Medium.End);
  if (result > 0) stream.position += result as u64;
  if (result === -ErrorCode.InvalidSeek) stream.medium = Medium.Sequence;
  return result;
}

/** How many bytes a write may have that must not block. With `blocks`, this waits until there are some. */
export function permitOf(session: Session, stream: Stream, blocks: bool): Result {
  if (isShut(stream, Direction.Send)) return CLOSED;
  if (stream.medium !== Medium.Socket) return MOST_TRANSFER_BYTES;
  const socket = parentOf<Socket>(stream);
  if (hasTail(socket) && !awaitStream(session, stream, blocks)) return 0;
  return socket.tailFailure < 0 ? closedIfBroken(socket.tailFailure) : BLOCK_BYTES;
}

function closedIfBroken(result: Result): Result {
  return result === -ErrorCode.BrokenPipe ? CLOSED : result;
}

/** Writes all the bytes, which `permitOf` has allowed. */
export function writeStream(session: Session, stream: Stream, bytes: Address, count: u64): Result {
  if (count === 0) return 0;
  if (stream.medium === Medium.Socket)
    return closedIfBroken(sendOrKeep(session, parentOf<Socket>(stream), bytes, count));
  for (let done: u64 = 0; done < count; ) {
    let result: Result = 0;
    if (stream.medium !== Medium.Sequence)
      result = transferInFile(stream, Transfer.WriteAt, bytes + done, count - done);
    if (stream.medium === Medium.Sequence)
      result = transferBuffer(stream.descriptor!, Transfer.Write, bytes + done, count - done, 0);
    if (result <= 0) return result < 0 ? result : -ErrorCode.InputOutput;
    done += result as u64;
  }
  return count;
}
