// Walks the frames of a JIT's code, from the innermost. Code notes where it calls C, in the context's *exit*. A thunk
// that C calls keeps the exit before it in its frame, so the walk steps over the host's frames without reading them.

import { Ref } from "../../model/abi/record";
import { CallSite } from "../../model/abi/session";
import { Address, load64 } from "../intrinsics";
import { codeAt } from "./code-space";
import { Code, contextOf, Jit } from "./records";

@unmanaged
export class Walk {
  jit!: Ref<Jit>;
  // The frame at hand.
  code!: Ref<Code>;
  site!: Ref<CallSite>;
  top!: Address;
  // The call that the next frame is in. The stack pointer is as after the return, or 0 at the end.
  stackPointer!: Address;
  returnAddress!: Address;
}

export function beginWalk(walk: Walk, jit: Jit): void {
  walk.jit = jit;
  walk.stackPointer = contextOf(jit).exitStackPointer;
  walk.returnAddress = contextOf(jit).exitReturnAddress;
}

/** Goes to the next frame, if there is one. */
export function stepOut(walk: Walk): bool {
  if (walk.stackPointer === 0) return false;
  const code = codeAt(walk.jit, walk.returnAddress);
  const site = findSite(code, (walk.returnAddress - code.address) as u32);
  const top = walk.stackPointer + site.frameBytes;
  const isEntry = site.outerExit !== 0;
  walk.code = code;
  walk.site = site;
  walk.top = top;
  walk.stackPointer = isEntry ? load64(top - site.outerExit) : top + site.poppedBytes;
  walk.returnAddress = load64(isEntry ? top - site.outerExit + 8 : top - 8);
  return true;
}

function findSite(code: Code, returnOffset: u32): CallSite {
  const sites = code.descriptor.sites;
  let low: u32 = 0;
  for (let high = sites.length - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if (sites[middle].returnOffset < returnOffset) low = middle + 1;
    else high = middle;
  }
  return sites[low];
}
