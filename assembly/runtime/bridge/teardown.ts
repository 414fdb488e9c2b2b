// Frees what a thread still holds when it ends. No JavaScript runs then, so it keeps a list of its holdings behind the
// stack, and the engine's finalizers of buffers do the work. A buffer may outlive the thread, if it was transferred, so
// that waits for the last of them.

import { Address, load32, load64, store32, store64 } from "../intrinsics";
import { unmapPages } from "../linux";
import { callAddress } from "./machine";
import { HOLDING_BYTES, HOLDINGS, numberAt, Slot, STACK_BYTES, slotOf, THREAD_BYTES, TICKETS } from "./mailbox";
import { Environment } from "./napi";
import { endWatch } from "./watch";

/** The finalizer of the stack's buffer. */
export function endThread(_environment: Environment, mailbox: Address): void {
  endWatch(mailbox);
  store64(slotOf(mailbox, Slot.HasEnded), 1);
  freeIfUnseen(mailbox);
}

/** The finalizer of any other buffer. Its ticket is a word that is not 0 while a buffer shows the bytes. */
export function returnTicket(_environment: Environment, _start: Address, ticket: Address): void {
  if (ticket === 0) return;
  const mailbox = (ticket - TICKETS) & ~(STACK_BYTES - 1);
  const hasEnded = load64(slotOf(mailbox, Slot.HasEnded)) !== 0;
  store32(ticket, 0);
  if (hasEnded) freeIfUnseen(mailbox);
}

function freeIfUnseen(mailbox: Address): void {
  // No ticket is taken any more, so each is passed only once.
  const count = slotOf(mailbox, Slot.TicketCount);
  for (; load64(count) !== 0; store64(count, load64(count) - 1)) {
    if (load32(mailbox + TICKETS + (load64(count) - 1) * 4) !== 0) return;
  }
  const first = mailbox + HOLDINGS;
  const end = first + load64(slotOf(mailbox, Slot.HoldingCount)) * HOLDING_BYTES;
  // The destructors' code is among the mappings.
  for (let holding = first; holding < end; holding += HOLDING_BYTES) {
    if (numberAt(holding + 16) !== 0) callAddress(numberAt(holding), 0, 0, 0, 0, 0, numberAt(holding + 16));
  }
  for (let holding = first; holding < end; holding += HOLDING_BYTES) {
    if (numberAt(holding + 8) !== 0) unmapPages(numberAt(holding), numberAt(holding + 8));
  }
  unmapPages(mailbox, THREAD_BYTES);
}
