// Linux keeps ids and capabilities for each thread, and a C library's `setuid` changes only the threads that it knows.
// So a thread of the runtime's gives up at once all that its host could give up later.

import { Address, fill, load32, stackAllocate, store32 } from "../intrinsics";
import { systemCall } from "../linux";

/**
 * Ids that neither Debian nor systemd hands out, and that a user namespace of 65,536 still has. No process may trace
 * a thread whose real and effective ids differ, unless it is privileged.
 */
const UNUSED_ID: u64 = 65529;
const OTHER_UNUSED_ID: u64 = 65528;
const UNCHANGED: u64 = u32.MAX_VALUE;
const CAPABILITY_VERSION_3: u32 = 0x2008_0522;
/** Twice the effective, permitted and inheritable sets, for the lower and the upper 32 capabilities. */
const CAPABILITY_BYTES: u32 = 24;
const PR_GET_DUMPABLE: u64 = 3;
const PR_SET_DUMPABLE: u64 = 4;

function capabilityHeader(header: Address): Address {
  store32(header, CAPABILITY_VERSION_3);
  store32(header + 4, 0);
  return header;
}

/** The real, effective and saved ids: the user's, then the group's. */
function readIds(ids: Address): Address {
  systemCall(118, 148, ids, ids + 4, ids + 8);
  systemCall(120, 150, ids + 12, ids + 16, ids + 20);
  return ids;
}

function areAlike(ids: Address): bool {
  return load32(ids) === load32(ids + 4) && load32(ids) === load32(ids + 8);
}

export function hasPrivileges(): bool {
  const ids = readIds(stackAllocate(24));
  const sets = stackAllocate(CAPABILITY_BYTES);
  const isKnown = systemCall(125, 90, capabilityHeader(stackAllocate(8)), sets) >= 0;
  return !areAlike(ids) || !areAlike(ids + 12) || (isKnown && (load32(sets + 4) | load32(sets + 16)) !== 0);
}

/** Of the calling thread alone. */
export function shedPrivileges(): void {
  const ids = readIds(stackAllocate(24));
  const dumpable = systemCall(157, 167, PR_GET_DUMPABLE);
  // Takes back a root that was only set aside, since that is needed for the rest.
  setUser(UNCHANGED, 0);
  systemCall(116, 159, 0, 0); // no supplementary groups
  if (setGroup(UNUSED_ID, OTHER_UNUSED_ID) < 0) setGroup(load32(ids + 12), load32(ids + 12));
  if (setUser(UNUSED_ID, OTHER_UNUSED_ID) < 0) setUser(load32(ids), load32(ids));
  const none = stackAllocate(CAPABILITY_BYTES);
  fill(none, 0, CAPABILITY_BYTES);
  systemCall(126, 91, capabilityHeader(stackAllocate(8)), none);
  // A change of ids in any thread takes core dumps and debuggers from the whole process.
  systemCall(157, 167, PR_SET_DUMPABLE, dumpable);
}

function setUser(real: u64, effective: u64): i64 {
  return systemCall(117, 147, real, effective, real);
}

function setGroup(real: u64, effective: u64): i64 {
  return systemCall(119, 149, real, effective, real);
}
