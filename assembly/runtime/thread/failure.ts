// A thread's last failure in an open world, which its host can ask about, and the way out of a library's code.

import { Context } from "../../model/abi/context";
import { BacktraceFrame } from "../../model/abi/embedding";
import { Bytes, Flag, Inline, Items } from "../../model/abi/record";
import { Trap } from "../../model/abi/trap";
import { Address, leave, load8, store8, trap } from "../intrinsics";
import { textOf } from "../support/text";

/** With its NUL. A longer one is cut. */
const MOST_MESSAGE_BYTES: u32 = 1024;
/** Enough to find a fault's cause, without burying the trap's kind under a runaway recursion. */
export const MOST_FRAMES: u32 = 32;

@unmanaged
export class Failure {
  status!: Trap;
  /** An exit code, or the index of an import. */
  detail!: u32;
  /** It has not reached the outermost caller yet, so a callback that returns its status passes it on. */
  isUnderWay!: Flag;
  messageLength!: u32;
  frameCount!: u32;
  message!: Bytes<typeof MOST_MESSAGE_BYTES>;
  frames!: Inline<Items<BacktraceFrame>, typeof MOST_FRAMES>;
}

/** Records a failure, and returns its status. The functions below add to its message. */
export function fail(context: Context, status: Trap, message: string, detail: u32 = 0): Trap {
  const failure = context.failure;
  failure.status = status;
  failure.detail = detail;
  failure.isUnderWay = context.resume !== 0;
  failure.messageLength = 0;
  failure.frameCount = 0;
  addText(context, message);
  return status;
}

export function addText(context: Context, text: string): void {
  for (let at = textOf(text); load8(at) !== 0; at++) addByte(context, load8(at));
}

/** Control characters become question marks, so that a name from a module cannot end the line. */
export function addName(context: Context, bytes: Address, length: u64): void {
  addByte(context, 0x22);
  for (let i: u64 = 0; i < length; i++) addByte(context, load8(bytes + i) < 0x20 ? 0x3f : load8(bytes + i));
  addByte(context, 0x22);
}

export function addNumber(context: Context, value: u32): void {
  let unit: u32 = 1;
  while (value / unit >= 10) unit *= 10;
  for (; unit !== 0; unit /= 10) addByte(context, 0x30 + ((value / unit) % 10));
}

export function addByte(context: Context, byte: u32): void {
  const failure = context.failure;
  if (failure.messageLength === MOST_MESSAGE_BYTES - 1) return;
  store8(failure.message + failure.messageLength, byte);
  failure.messageLength++;
}

/** The message, ended by NUL. It is not ended sooner, since a host may hand it back as the next one's. */
export function finishMessage(failure: Failure): Address {
  store8(failure.message + failure.messageLength, 0);
  return failure.message;
}

/** Ends the innermost call of the guest with the failure that was recorded last. */
export function leaveWithFailure(context: Context, status: Trap): void {
  if (context.resume === context.stackTop) {
    context.failure.isUnderWay = false;
    if (status === Trap.Interrupted) context.interruption = 0;
  }
  leave(status);
}

/** Likewise, but as a trap does, and so with the guest's backtrace. */
export function trapWithFailure(context: Context): void {
  context.trapReason = context.failure.message;
  trap(Trap.HostError);
}
