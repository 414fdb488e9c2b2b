// The table of resources, and how long each lives.

import { fill } from "../../intrinsics";
import { addressOf, recordAt, sizeOf } from "../../support/records";
import { closeDescriptor } from "../descriptors";
import { Lookup, stopLookup } from "../network/lookup";
import { Rep, Resource, ResourceKind, Socket } from "./records";
import { Guest, growRoom, hold, refuseCall, returnBlock, Session, sessionOf } from "./session";

/** Room for the most descriptors, each with its streams and their pollables. */
const MOST_RESOURCES: u32 = 1_000_000;

/** @inline The caller knows its type. */
export function resourceAt<T>(session: Session, rep: Rep): T {
  return recordAt<T>(session.resources.start + ((rep - 1) as u64) * sizeOf<Socket>());
}

/** @inline Likewise. */
export function parentOf<T>(resource: Resource): T {
  return recordAt<T>(addressOf(resource.parent));
}

/** A zeroed one, with the reference that the guest will hold. It has its parent's descriptor. */
export function addResource(session: Session, kind: ResourceKind, parent: Resource | null): Rep {
  const free = session.firstFree;
  if (free !== null) session.firstFree = free.parent;
  const rep = free !== null ? free.rep : extendTable(session);
  const resource = resourceAt<Resource>(session, rep);
  fill(addressOf(resource), 0, sizeOf<Socket>());
  resource.kind = kind;
  resource.rep = rep;
  resource.references = 1;
  if (parent === null) return rep;
  parent.references++;
  resource.parent = parent;
  resource.descriptor = parent.descriptor;
  return rep;
}

function extendTable(session: Session): Rep {
  if (session.resourceCount === MOST_RESOURCES) refuseCall("a guest may hold at most 1,000,000 resources of WASI");
  session.resourceCount++;
  const size = sizeOf<Socket>() as u64;
  hold(session, size);
  growRoom(session, session.resources, size * session.resourceCount, size * MOST_RESOURCES);
  return session.resourceCount;
}

/** One that takes over a descriptor. */
export function addOwner(session: Session, kind: ResourceKind, number: u32): Rep {
  const resource = resourceAt<Resource>(session, addResource(session, kind, null));
  resource.ownedNumber = number;
  resource.descriptor = session.wasi.descriptors[number];
  return resource.rep;
}

/** Gives up one reference. */
export function release(session: Session, first: Resource): void {
  for (let resource: Resource | null = first; resource !== null; ) {
    resource.references--;
    if (resource.references !== 0) return;
    if (resource.kind === ResourceKind.Addresses) stopLookup(session.wasi, recordAt<Lookup>(resource.block));
    if (resource.ownedNumber !== 0) closeDescriptor(session.wasi, resource.ownedNumber);
    if (resource.block !== 0) returnBlock(session, resource.block);
    const parent: Resource | null = resource.parent;
    resource.parent = session.firstFree;
    session.firstFree = resource;
    resource = parent;
  }
}

/** The destructor of every type of resource. */
export function wasi2_drop(guest: Guest, rep: Rep): void {
  const session = sessionOf(guest);
  release(session, resourceAt<Resource>(session, rep));
}
