// WASI lets no write to a socket block or be short. So what the system does not take at once, the write's *tail*, is kept
// and sent on during the guest's waits, whatever those are for. A socket has at most one, and outlives its handles for it.

import { Address, copyForward } from "../../intrinsics";
import { sendBytes, shutDown } from "../../os/index";
import { Direction, ErrorCode, NANOSECONDS_PER_SECOND, Result } from "../../os/types";
import { onStack } from "../../support/records";
import { Socket } from "./records";
import { release } from "./resources";
import { returnBlock, Session, takeBlock } from "./session";
import { beginWait, canTransfer, finishWait, hasCome, monotonicTime, Wait } from "./waiting";

/** How long a peer may take none of a tail that the guest has left behind. It must not hold a socket for ever. */
const LINGER_NANOSECONDS: u64 = 5 * NANOSECONDS_PER_SECOND;

export function hasTail(socket: Socket): bool {
  return socket.block !== 0;
}

/** Takes at most `BLOCK_BYTES`, for a socket that has no tail. */
export function sendOrKeep(session: Session, socket: Socket, bytes: Address, count: u64): Result {
  let sent = sendBytes(socket.descriptor!.handle, bytes, count, null);
  if (sent === -ErrorCode.WouldBlock) sent = 0;
  if (sent < 0 || (sent as u64) === count) return sent;
  socket.block = takeBlock(session);
  socket.tailStart = 0;
  socket.tailEnd = (count - sent) as u32;
  copyForward(socket.block, bytes + sent, socket.tailEnd);
  socket.progressTime = monotonicTime(session);
  socket.references++;
  socket.nextWithTail = session.firstWithTail;
  session.firstWithTail = socket;
  return count;
}

/** Sends what the system will take. The socket stays in the list until the next `tendTails`. */
function pushTail(session: Session, socket: Socket): void {
  const handle = socket.descriptor!.handle;
  const sent = sendBytes(handle, socket.block + socket.tailStart, socket.tailEnd - socket.tailStart, null);
  if (sent === -ErrorCode.WouldBlock) return;
  if (sent < 0) socket.tailFailure = sent;
  socket.tailStart = sent < 0 ? socket.tailEnd : socket.tailStart + (sent as u32);
  socket.progressTime = monotonicTime(session);
  if (socket.tailStart === socket.tailEnd && socket.shutDirections & Direction.Send) shutDown(handle, Direction.Send);
}

/** Asks a wait's questions for all tails, and acts on the answers. `isEnding`: the guest has left all behind. */
export function tendTails(wait: Wait, isEnding: bool): void {
  const session = wait.session;
  let previous: Socket | null = null;
  for (let socket = session.firstWithTail; socket !== null; ) {
    const next: Socket | null = socket.nextWithTail;
    if (canTransfer(wait, socket.descriptor!, true)) pushTail(session, socket);
    const isLeft = isEnding || socket.references === 1;
    if (socket.tailStart === socket.tailEnd || (isLeft && hasCome(wait, socket.progressTime + LINGER_NANOSECONDS))) {
      if (previous === null) session.firstWithTail = next;
      else previous.nextWithTail = next;
      returnBlock(session, socket.block);
      socket.block = 0;
      release(session, socket);
    } else {
      previous = socket;
    }
    socket = next;
  }
}

/** Before the process ends. */
export function finishTails(session: Session): void {
  const wait = onStack<Wait>();
  while (session.firstWithTail !== null) {
    tendTails(beginWait(wait, session), true);
    finishWait(wait, session.firstWithTail !== null);
    tendTails(wait, true);
  }
}
