// Shows the embedder's collector every word that holds one of its references: in native frames, in frames that the
// host has at hand, and an exception that it has not yet taken.

import { Trap } from "../../model/abi/trap";
import { TypeCode } from "../../model/trees/format";
import { Address, callC, load8 } from "../intrinsics";
import { addressOfField, onStack } from "../support/records";
import { slotCountOf, slotsOf, typesOf } from "./frames";
import { has, Jit, JitFlag, sessionOf } from "./records";
import { beginWalk, stepOut, Walk } from "./stack";

/** Calls `visit(data, root)` once for each. */
export function visitRoots(jit: Jit, visit: Address, data: Address): void {
  const walk = onStack<Walk>();
  for (beginWalk(walk, jit); stepOut(walk); ) {
    for (const run of walk.site.roots) {
      for (let i: u32 = 0; i < run.count; i++) callC(data, walk.top - run.distance + i * 8, 0, visit);
    }
  }
  for (let open = jit.newestFrame; open !== null; open = open.older) {
    const frame = open.frame;
    for (let i: u64 = 0; i < slotCountOf(frame); i++) {
      if (load8(typesOf(frame) + i) === TypeCode.Reference) callC(data, addressOfField(slotsOf(frame)[i]), 0, visit);
    }
  }
  const session = sessionOf(jit);
  if (has(jit, JitFlag.TracesExceptions) && session.pendingStatus === Trap.UncaughtException) {
    callC(data, addressOfField(session.pendingException), 0, visit);
  }
}
