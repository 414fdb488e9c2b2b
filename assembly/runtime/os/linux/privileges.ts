// Linux keeps ids and capabilities for each thread, and a C library's `setuid` changes only the threads that it knows.
// So a thread of the runtime's gives up at once all that its host could give up later.

import { Inline, Items } from "../../../model/abi/record";
import { fill } from "../../intrinsics";
import { addressOf, addressOfField, onStack, sizeOf } from "../../support/records";
import { systemCall } from "./system-calls";

/**
 * Ids that neither Debian nor systemd hands out, and that a user namespace of 65,536 still has. No process may trace
 * a thread whose real and effective ids differ, unless it is privileged.
 */
const UNUSED_ID: u64 = 65529;
const OTHER_UNUSED_ID: u64 = 65528;
const UNCHANGED: u64 = u32.MAX_VALUE;
const CAPABILITY_VERSION_3: u32 = 0x2008_0522;
const PR_GET_DUMPABLE: u64 = 3;
const PR_SET_DUMPABLE: u64 = 4;

@unmanaged
class Ids {
  real!: u32;
  effective!: u32;
  saved!: u32;
}

@unmanaged
class Credentials {
  user!: Inline<Ids>;
  group!: Inline<Ids>;
}

@unmanaged
class CapabilitySets {
  effective!: u32;
  permitted!: u32;
  inheritable!: u32;
}

/** The header that `capget` and `capset` take, and the sets of the lower and the upper 32 capabilities. */
@unmanaged
class Capabilities {
  version!: u32;
  protected thread!: u32;
  halves!: Inline<Items<CapabilitySets>, 2>;
}

/** @inline Starts from empty sets of the calling thread. */
function callWithCapabilities(x64: u64, arm64: u64, capabilities: Capabilities): void {
  fill(addressOf(capabilities), 0, sizeOf<Capabilities>());
  capabilities.version = CAPABILITY_VERSION_3;
  systemCall(x64, arm64, addressOf(capabilities), addressOf(capabilities.halves));
}

function readCredentials(ids: Credentials): Credentials {
  readIds(118, 148, ids.user);
  readIds(120, 150, ids.group);
  return ids;
}

/** @inline */
function readIds(x64: u64, arm64: u64, ids: Ids): void {
  systemCall(x64, arm64, addressOfField(ids.real), addressOfField(ids.effective), addressOfField(ids.saved));
}

function areAlike(ids: Ids): bool {
  return ids.real === ids.effective && ids.real === ids.saved;
}

export function hasPrivileges(): bool {
  const ids = readCredentials(onStack<Credentials>());
  const held = onStack<Capabilities>();
  callWithCapabilities(125, 90, held); // capget
  return !areAlike(ids.user) || !areAlike(ids.group) || (held.halves[0].permitted | held.halves[1].permitted) !== 0;
}

/** Of the calling thread alone. */
export function shedPrivileges(): void {
  const ids = readCredentials(onStack<Credentials>());
  const dumpable = systemCall(157, 167, PR_GET_DUMPABLE);
  // Takes back a root that was only set aside, since that is needed for the rest.
  setUser(UNCHANGED, 0);
  systemCall(116, 159, 0, 0); // no supplementary groups
  if (setGroup(UNUSED_ID, OTHER_UNUSED_ID) < 0) setGroup(ids.group.real, ids.group.real);
  if (setUser(UNUSED_ID, OTHER_UNUSED_ID) < 0) setUser(ids.user.real, ids.user.real);
  callWithCapabilities(126, 91, onStack<Capabilities>()); // capset
  // A change of ids in any thread takes core dumps and debuggers from the whole process.
  systemCall(157, 167, PR_SET_DUMPABLE, dumpable);
}

function setUser(real: u64, effective: u64): i64 {
  return systemCall(117, 147, real, effective, real);
}

function setGroup(real: u64, effective: u64): i64 {
  return systemCall(119, 149, real, effective, real);
}
