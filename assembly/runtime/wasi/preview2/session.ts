// What WASI 0.2 keeps besides the core's state, and the memory in which it builds results. This folder has the calls that
// model/wasi-interfaces.ts lists. Their adapters have checked every address, handle and string that they are given.

import { InstanceHeader } from "../../../model/abi/instance-header";
import { Inline, OptionalRef, Ref } from "../../../model/abi/record";
import { Trap } from "../../../model/abi/trap";
import { Address, currentContext, isLibrary, load64, store64, trap } from "../../intrinsics";
import { giveUp, printError } from "../../report/print";
import { allocate, charge, create } from "../../store/allocation";
import { openRoom, reserveRoom } from "../../store/room";
import { addressOf, recordAt, sizeOf } from "../../support/records";
import { fail, trapWithFailure } from "../../thread/failure";
import { Wasi } from "../state";
import { Resource, Socket } from "./records";

/** A caller. */
export type Guest = InstanceHeader;

/** The most that one call gives. */
export const MOST_RESULT_BYTES: u64 = 64 << 20;
/** Holds a `Cursor`, a `Lookup`, or what a socket has yet to send. */
export const BLOCK_BYTES: u64 = 128 << 10;

/** What resources may take outside the limit on memory, so that a guest that has filled its memory can still use files. */
const UNCOUNTED_BYTES: u64 = 4 << 20;

/** Memory that is reserved at its first use, and then grows in place. */
@unmanaged
export class Room {
  start!: Address;
  openBytes!: u64;
}

@unmanaged
export class Session {
  wasi!: Ref<Wasi>;
  /** The highest number that a resource has had. */
  resourceCount!: u32;
  firstFree!: OptionalRef<Resource>;
  /** Of resources and blocks, free ones included. */
  heldBytes!: u64;
  /** Each starts with the address of the next. */
  firstFreeBlock!: Address;
  /** A list of the sockets that have a tail: see tails.ts. */
  firstWithTail!: OptionalRef<Socket>;
  resources!: Inline<Room>;
  results!: Inline<Room>;
  /** For waiting.ts. */
  requests!: Inline<Room>;
  requestIndices!: Inline<Room>;
}

/** @inline */
export function sessionOf(guest: Guest): Session {
  const wasi = guest.wasiState!;
  return wasi.session !== 0 ? recordAt<Session>(wasi.session) : createSession(wasi);
}

function createSession(wasi: Wasi): Session {
  const session = create(wasi.store, sizeOf<Session>());
  session.wasi = wasi;
  wasi.session = addressOf(session);
  return session;
}

/** Gives the room's start, with so many bytes behind it. `mostBytes` must be the same each time, and no less. */
export function growRoom(session: Session, room: Room, bytes: u64, mostBytes: u64): Address {
  if (bytes <= room.openBytes) return room.start;
  if (room.start === 0) room.start = reserveRoom(session.wasi.store, mostBytes);
  if (room.start === 0 || !openRoom(room.start, room.openBytes, bytes)) giveUp("out of memory for WASI");
  room.openBytes = bytes;
  return room.start;
}

/** Room for the lists and strings of a call's result. It always starts at the same address. */
export function resultRoom(session: Session, bytes: u64): Address {
  if (bytes > MOST_RESULT_BYTES) refuseCall("a call of WASI may give at most 64 MiB");
  return growRoom(session, session.results, bytes, MOST_RESULT_BYTES);
}

/** Counts memory that the guest makes WASI keep. */
export function hold(session: Session, bytes: u64): void {
  session.heldBytes += bytes;
  if (session.heldBytes > UNCOUNTED_BYTES && !charge(session.wasi.store, bytes))
    refuseCall("the guest's resources of WASI take more than --max-memory leaves");
}

/** `BLOCK_BYTES` that are not cleared. */
export function takeBlock(session: Session): Address {
  const block = session.firstFreeBlock;
  if (block === 0) {
    hold(session, BLOCK_BYTES);
    return allocate(session.wasi.store, BLOCK_BYTES);
  }
  session.firstFreeBlock = load64(block);
  return block;
}

export function returnBlock(session: Session, block: Address): void {
  store64(block, session.firstFreeBlock);
  session.firstFreeBlock = block;
}

/** For a call that breaks WASI's rules, and has no way to say so. */
export function refuseCall(reason: string): void {
  if (isLibrary()) {
    fail(currentContext(), Trap.AbiViolation, reason);
    trapWithFailure(currentContext());
  }
  printError("error: ");
  printError(reason);
  printError("\n");
  trap(Trap.HostError);
}
