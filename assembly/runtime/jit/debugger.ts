// gdb's JIT interface: a list of object files in memory, and a function at which it sets a breakpoint to hear of changes.
// It finds both by their symbols. See "JIT Compilation Interface" in gdb's manual.

import { OptionalRef } from "../../model/abi/record";
import { callCode, staticInstance } from "../intrinsics";
import { lock, unlock } from "../support/lock";
import { addressOfField, recordAt } from "../support/records";
import * as addresses from "./addresses";
import { isInCodeSpace } from "./code-space";
import { Code, DebugEntry, Jit } from "./records";

const enum Action {
  Register = 1,
  Unregister,
}

/** gdb's `jit_descriptor`, and then a lock: all JITs share it. It is the only data that the library writes. */
@unmanaged
class DebugList {
  protected version!: u32;
  action!: u32;
  relevant!: OptionalRef<DebugEntry>;
  first!: OptionalRef<DebugEntry>;
  lock!: u32;
}

/** gdb knows it as `__jit_debug_register_code`. */
export function notifyDebugger(): void {}

export function showToDebugger(code: Code): void {
  const file = code.descriptor.debugFile;
  if (file.length === 0) return;
  const list = recordAt<DebugList>(staticInstance());
  const entry = code.debugEntry;
  entry.file = file.start;
  entry.fileBytes = file.length;
  lock(addressOfField(list.lock));
  entry.next = list.first;
  if (entry.next !== null) entry.next.previous = entry;
  list.first = entry;
  announce(list, Action.Register, entry);
  unlock(addressOfField(list.lock));
}

export function hideFromDebugger(entry: DebugEntry): void {
  if (entry.file === 0) return;
  const list = recordAt<DebugList>(staticInstance());
  lock(addressOfField(list.lock));
  remove(list, entry);
  unlock(addressOfField(list.lock));
}

export function hideAllFromDebugger(jit: Jit): void {
  const list = recordAt<DebugList>(staticInstance());
  lock(addressOfField(list.lock));
  for (let entry = list.first; entry !== null; entry = entry.next)
    if (isInCodeSpace(jit, entry.file)) remove(list, entry);
  unlock(addressOfField(list.lock));
}

function remove(list: DebugList, entry: DebugEntry): void {
  if (entry.next !== null) entry.next.previous = entry.previous;
  if (entry.previous !== null) entry.previous.next = entry.next;
  else list.first = entry.next;
  announce(list, Action.Unregister, entry);
}

function announce(list: DebugList, action: Action, entry: DebugEntry): void {
  list.action = action;
  list.relevant = entry;
  // Through its address, or the call would be optimized away.
  callCode(0, 0, 0, addresses.notifyDebugger());
}
