// The only way from a guest's pointers and numbers to addresses and descriptors. Preview 1's errors are `ErrorCode`s.

import { InstanceHeader } from "../../../model/abi/instance-header";
import { Trap } from "../../../model/abi/trap";
import { Address, store32, trap } from "../../intrinsics";
import { ErrorCode, Result } from "../../os/types";
import { recordAt, Size } from "../../support/records";
import { findDescriptor } from "../descriptors";
import { beginLocation, Location } from "../location";
import { route } from "../names/routing";
import { Kind, Wasi } from "../state";

/** A caller. Its `wasiMemory` is the only memory that this layer sees. */
export type Guest = InstanceHeader;
export type Errno = ErrorCode;
/** An offset in the guest's memory, not yet checked. */
export type Pointer = u32;

/** The one bit of `lookupflags`. */
export const FOLLOW_LINKS: u32 = 1;

/** @inline */
export function wasiOf(guest: Guest): Wasi {
  return guest.wasiState!;
}

/** Traps unless all the bytes are in the guest's memory, as WASI prescribes. Calls check before any effect. */
export function guestBytes(guest: Guest, pointer: Pointer, count: u64): Address {
  const memory = guest.wasiMemory;
  if ((pointer as u64) + count > memory.byteLength) trap(Trap.MemoryOutOfBounds);
  return memory.base + pointer;
}

/** @inline */
export function guestRecord<T>(guest: Guest, pointer: Pointer, size: Size<T>): T {
  return recordAt<T>(guestBytes(guest, pointer, size));
}

/** Sets a location to the directory that the guest means, and a relative path. */
export function guestPath(guest: Guest, location: Location, directory: u32, path: Pointer, length: u32): Location {
  const base = findDescriptor(wasiOf(guest), directory, Kind.Directory | Kind.File);
  if (base === null) location.failure = -ErrorCode.BadDescriptor;
  else if (base.kind !== Kind.Directory) location.failure = -ErrorCode.NotDirectory;
  else beginLocation(location, base, guestBytes(guest, path, length), length);
  if (location.failure === 0) location.failure = route(wasiOf(guest), location);
  return location;
}

export function errorOf(result: Result): Errno {
  return result < 0 ? (-result as ErrorCode) : ErrorCode.None;
}

/** @inline Stores a result that is no error in 32 bits. */
export function giveCount(result: Result, out: Address): Errno {
  if (result >= 0) store32(out, result as u32);
  return errorOf(result);
}
