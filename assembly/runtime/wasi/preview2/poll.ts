// wasi:io/poll, and what it means for each resource to be ready.

import { HalfWords } from "../../../model/abi/record";
import { callCode, stackAllocate } from "../../intrinsics";
import { addressOf, onStack, recordAt } from "../../support/records";
import { Finding, Lookup } from "../network/lookup";
import { Span } from "./outcomes";
import { DatagramStream, Rep, Resource, ResourceKind, Socket, SocketState, Stream, Timer } from "./records";
import { addResource, parentOf, resourceAt } from "./resources";
import { Guest, refuseCall, resultRoom, Session, sessionOf } from "./session";
import { isStreamReady } from "./stream-transfer";
import { tendTails } from "./tails";
import { beginWait, canTransfer, finishWait, hasCome, Wait } from "./waiting";

/** A question in the sense of waiting.ts. */
function isReady(wait: Wait, given: Rep): bool {
  const session = wait.session;
  let resource = resourceAt<Resource>(session, given);
  if (resource.kind === ResourceKind.Subscription) resource = resource.parent!;
  const rep = resource.rep;
  switch (resource.kind) {
    case ResourceKind.Timer:
      return hasCome(wait, resourceAt<Timer>(session, rep).deadline);
    case ResourceKind.InputStream:
    case ResourceKind.OutputStream:
      return isStreamReady(wait, resourceAt<Stream>(session, rep));
    case ResourceKind.TcpSocket: {
      const state = resourceAt<Socket>(session, rep).state;
      const isConnecting = state === SocketState.Connecting;
      return (
        (!isConnecting && state !== SocketState.Listening) || canTransfer(wait, resource.descriptor!, isConnecting)
      );
    }
    case ResourceKind.IncomingDatagrams:
    case ResourceKind.OutgoingDatagrams: {
      const isStale = resourceAt<DatagramStream>(session, rep).generation !== parentOf<Socket>(resource).generation;
      return isStale || canTransfer(wait, resource.descriptor!, resource.kind === ResourceKind.OutgoingDatagrams);
    }
    case ResourceKind.Addresses:
      return isLookupOver(wait, recordAt<Lookup>(resource.block));
    default:
      return true;
  }
}

function isLookupOver(wait: Wait, lookup: Lookup): bool {
  const wasi = wait.session.wasi;
  do callCode(addressOf(wasi), addressOf(lookup), 0, lookup.advance);
  while (lookup.finding === Finding.Pending && hasCome(wait, lookup.deadline));
  if (lookup.finding !== Finding.Pending) return true;
  canTransfer(wait, wasi.descriptors[lookup.socket], lookup.isConnecting);
  return false;
}

/** Writes the indices of those that are ready, and gives their number. */
function listReady(wait: Wait, reps: HalfWords, count: u64, indices: HalfWords): u64 {
  tendTails(wait, false);
  let found: u64 = 0;
  for (let i: u64 = 0; i < count; i++) if (isReady(wait, reps[i])) indices[found++] = i as u32;
  return found;
}

function pollReps(session: Session, reps: HalfWords, count: u64, indices: HalfWords, blocks: bool): u64 {
  const wait = onStack<Wait>();
  while (true) {
    const early = listReady(beginWait(wait, session), reps, count, indices);
    if (early !== 0 && wait.requestCount === 0) return early;
    finishWait(wait, blocks && early === 0);
    const found = listReady(wait, reps, count, indices);
    if (found !== 0 || !blocks) return found;
  }
}

/** Takes a pollable, or anything that has one. Returns whether it is ready. */
export function pollOne(session: Session, rep: Rep, blocks: bool): bool {
  const reps = recordAt<HalfWords>(stackAllocate(4));
  reps[0] = rep;
  return pollReps(session, reps, 1, recordAt<HalfWords>(stackAllocate(4)), blocks) !== 0;
}

export function wasi2_subscribe(guest: Guest, rep: Rep): Rep {
  const session = sessionOf(guest);
  return addResource(session, ResourceKind.Subscription, resourceAt<Resource>(session, rep));
}

export function wasi2_ready(guest: Guest, pollable: Rep): u32 {
  return u32(pollOne(sessionOf(guest), pollable, false));
}

export function wasi2_block(guest: Guest, pollable: Rep): void {
  pollOne(sessionOf(guest), pollable, true);
}

export function wasi2_poll(guest: Guest, pollables: HalfWords, count: u64, out: Span): void {
  if (count === 0) refuseCall("poll was given no pollable, and would wait for ever");
  const session = sessionOf(guest);
  out.start = resultRoom(session, 4 * count);
  out.length = pollReps(session, pollables, count, recordAt<HalfWords>(out.start), true);
}
