// Frees what a thread still holds when it ends. No JavaScript runs then, so it keeps a list of its holdings behind the
// stack, and the engine's finalizers of buffers do the work. A buffer may outlive the thread, if it was transferred, so
// that waits for the last of them.

import { HalfWords, Items } from "../../model/abi/record";
import { Address, store32 } from "../intrinsics";
import { releasePages } from "../os/index";
import { addressOf, recordAt } from "../support/records";
import { callAddress } from "./machine";
import { HOLDINGS, Holding, Mailbox, mailboxBelow, THREAD_BYTES, TICKETS, wordOf } from "./mailbox";
import { Environment } from "./napi";
import { endWatch } from "./watch";

/** The finalizer of the stack's buffer. */
export function endThread(_environment: Environment, mailbox: Mailbox): void {
  endWatch(mailbox);
  mailbox.hasEnded = true;
  freeIfUnseen(mailbox);
}

/** The finalizer of any other buffer. Its ticket is a word that is not 0 while a buffer shows the bytes. */
export function returnTicket(_environment: Environment, _start: Address, ticket: Address): void {
  if (ticket === 0) return;
  const mailbox = mailboxBelow(ticket - TICKETS);
  const hasEnded = mailbox.hasEnded;
  store32(ticket, 0);
  if (hasEnded) freeIfUnseen(mailbox);
}

function freeIfUnseen(mailbox: Mailbox): void {
  // No ticket is taken any more, so each is passed only once.
  const tickets = recordAt<HalfWords>(addressOf(mailbox) + TICKETS);
  for (; mailbox.ticketCount !== 0; mailbox.ticketCount--) if (tickets[mailbox.ticketCount - 1] !== 0) return;

  const holdings = recordAt<Items<Holding>>(addressOf(mailbox) + HOLDINGS);
  // The destructors' code is among the mappings.
  for (let i: u64 = 0; i < mailbox.holdingCount; i++) {
    if (holdings[i].destructor !== 0)
      callAddress(wordOf(holdings[i].address), 0, 0, 0, 0, 0, wordOf(holdings[i].destructor));
  }
  for (let i: u64 = 0; i < mailbox.holdingCount; i++) {
    if (holdings[i].bytes !== 0) releasePages(wordOf(holdings[i].address), wordOf(holdings[i].bytes));
  }
  releasePages(addressOf(mailbox), THREAD_BYTES);
}
