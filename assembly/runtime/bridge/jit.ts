// What JavaScript needs of `runtime/jit/` in another form than C does.

import { Ref, Words } from "../../model/abi/record";
import { Address } from "../intrinsics";
import { isInCodeSpace } from "../jit/code-space";
import { Jit, jitOf } from "../jit/records";
import { visitRoots } from "../jit/roots";
import { addressOf, onStack } from "../support/records";
import * as addresses from "./addresses";

@unmanaged
class RootList {
  roots!: Ref<Words>;
  room!: u64;
  count!: u64;
}

/** Writes the addresses of as many roots as there is room for, and returns how many there are. */
export function listRoots(jit: Jit, roots: Words, room: u64): u64 {
  const list = onStack<RootList>();
  list.roots = roots;
  list.room = room;
  list.count = 0;
  visitRoots(jit, addresses.addRoot(), addressOf(list));
  return list.count;
}

export function addRoot(list: RootList, root: Address): void {
  if (list.count < list.room) list.roots[list.count] = root;
  list.count++;
}

/** For the watch. A function of C that the code has called may hold a lock. */
export function mayStopJit(state: Address, programCounter: Address): u64 {
  return u64(isInCodeSpace(jitOf(state), programCounter));
}
