// What the runtime keeps for the components of one program: each instance's handles, and the calls under way.

import {
  describeViolation,
  HOST_RESULT_BYTES,
  StringEncoding,
  StringRequest,
  Violation,
} from "../../model/abi/component";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Bytes, Inline, Items, OptionalRef, Ref } from "../../model/abi/record";
import { Trap } from "../../model/abi/trap";
import { Address, isLibrary, trap } from "../intrinsics";
import { exit } from "../os/index";
import { keepCounts } from "../report/ending";
import { charge, create } from "../store/allocation";
import { openRoom, reserveRoom } from "../store/room";
import { moveBytes } from "../support/bytes";
import { addressOf, recordAt, sizeOf } from "../support/records";
import { textOf } from "../support/text";
import { fail, trapWithFailure } from "../thread/failure";

/** What the arguments of the calls under way may take, where they must be converted for the host. */
const MOST_SCRATCH_BYTES: u64 = 1 << 30;
const SCRATCH_STEP_BYTES: u64 = 4096;
export const PRINT_BUFFER_BYTES: u32 = 4096;

/** A call that lends handles or takes scratch memory. It lies at the start of its own scratch memory. */
@unmanaged
export class CallScope {
  outer!: OptionalRef<CallScope>;
  newestLoan!: OptionalRef<Loan>;
  /** The borrowed handles that the callee has yet to drop. */
  borrowCount!: u64;
}

@unmanaged
export class Loan {
  previous!: OptionalRef<Loan>;
  table!: Ref<HandleTable>;
  index!: u64;
}

@unmanaged
export class Handle {
  /** Null for an owned one. */
  borrower!: OptionalRef<CallScope>;
  loanCount!: u64;
  /** 0 if it is free. */
  resourceType!: u32;
  /** If it is free: the index of the one that was freed before it, or 0. */
  representation!: u32;
}

/** Index 0 is never used. */
@unmanaged
export class HandleTable {
  handles!: Ref<Items<Handle>>;
  capacity!: u32;
  highestIndex!: u32;
  lastFreed!: u64;
}

/** How characters are stored. */
export const enum TextForm {
  Ascii,
  Latin1,
  Utf8,
  Utf16,
}

/** There is one at a time, since `realloc` cannot call out. */
@unmanaged
export class Conversion {
  cursor!: u64;
  end!: u64;
  sourceUnits!: u32;
  writtenBytes!: u32;
  source!: TextForm;
  target!: TextForm;
  encoding!: StringEncoding;
  stage!: ConversionStage;
}

export const enum ConversionStage {
  Writing,
  /** What has been written is Latin-1, and the rest will not be. */
  Widening,
  /** It is written as UTF-16, but may turn out to fit Latin-1. */
  Narrowing,
  Done,
}

@unmanaged
export class ComponentState {
  hostResult!: Bytes<typeof HOST_RESULT_BYTES>;
  request!: Inline<StringRequest>;
  conversion!: Inline<Conversion>;
  instance!: Ref<InstanceHeader>;
  scope!: OptionalRef<CallScope>;
  /** A stack that never moves. It is reserved on first use. */
  scratch!: u64;
  scratchUsed!: u64;
  scratchOpen!: u64;
  printedBytes!: u64;
  printed!: Bytes<typeof PRINT_BUFFER_BYTES>;
  tables!: Inline<Items<HandleTable>>;
}

export function componentCreateState(instance: InstanceHeader, tableCount: u32): ComponentState {
  const state = create(instance.context.store, sizeOf<ComponentState>(), tableCount * sizeOf<HandleTable>());
  state.instance = instance;
  return state;
}

export function componentTrap(instance: InstanceHeader, violation: Violation): void {
  const words = describeViolation(violation);
  if (isLibrary()) {
    fail(instance.context, violation === Violation.OutOfRoom ? Trap.OutOfResources : Trap.AbiViolation, words);
    trapWithFailure(instance.context);
  }
  instance.context.trapReason = textOf(words);
  trap(Trap.HostError);
}

export function violate(state: ComponentState, violation: Violation): void {
  componentTrap(state.instance, violation);
}

/** Aligned to 8, and not cleared. It lasts until the innermost scope ends. */
export function componentAllocate(state: ComponentState, bytes: u64): Address {
  const start = state.scratchUsed;
  const end = start + ((bytes + 7) & -8);
  if (end >= state.scratchOpen) openScratch(state, end);
  state.scratchUsed = end;
  return state.scratch + start;
}

function openScratch(state: ComponentState, end: u64): void {
  const store = state.instance.context.store;
  const open = state.scratchOpen;
  const wanted = (end + SCRATCH_STEP_BYTES) & -SCRATCH_STEP_BYTES;
  if (state.scratch === 0) state.scratch = reserveRoom(store, MOST_SCRATCH_BYTES);
  const hasRoom = state.scratch !== 0 && wanted <= MOST_SCRATCH_BYTES && charge(store, wanted - open);
  if (!hasRoom || !openRoom(state.scratch, open, wanted)) violate(state, Violation.OutOfRoom);
  state.scratchOpen = wanted;
}

/** The host's `realloc`. */
export function componentReallocate(state: ComponentState, old: Address, oldBytes: u32, bytes: u32): Address {
  if (old !== 0 && bytes <= oldBytes) return old;
  const start = componentAllocate(state, bytes);
  moveBytes(start, old, oldBytes);
  return start;
}

export function componentCopy(target: Address, source: Address, bytes: u64): void {
  moveBytes(target, source, bytes);
}

export function componentEnterScope(state: ComponentState): void {
  const scope = recordAt<CallScope>(componentAllocate(state, sizeOf<CallScope>()));
  scope.outer = state.scope;
  scope.newestLoan = null;
  scope.borrowCount = 0;
  state.scope = scope;
}

export function componentLeaveScope(state: ComponentState): void {
  const scope = state.scope!;
  if (scope.borrowCount !== 0) violate(state, Violation.BorrowRemains);
  for (let loan = scope.newestLoan; loan !== null; loan = loan.previous) {
    const handle = loan.table.handles[loan.index];
    handle.loanCount--;
  }
  state.scope = scope.outer;
  state.scratchUsed = addressOf(scope) - state.scratch;
}

/** For a program that imports nothing of WASI. */
export function componentExit(status: u32): void {
  keepCounts();
  exit(status);
}
