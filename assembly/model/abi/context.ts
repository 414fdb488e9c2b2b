// The state of one thread that runs guest code. What its instances share and own is in their store, which only the
// runtime knows. A library's code keeps this record's address in a register, and C knows it as `gyre_store`.

import { ExceptionRecord } from "./exception";
import { MemoryRecord } from "./instance";
import { FailureRef, OptionalRef, StoreRef, WideFlag } from "./record";

export const CONTEXT_BYTES: u64 = 256;

/** "Gyre", in a library's context. */
export const CONTEXT_MAGIC: u32 = 0x6572_7947;

@unmanaged
export class Context {
  // Libraries from different releases meet in these four, so they never move.
  magic!: u32;
  /** Tells apart the builds of the runtime. */
  version!: u32;
  self!: u64;
  /** `claimFault(context, details, registers)`, once there is code that relies on guard regions. */
  claimFault!: u64;

  /** A library's code traps if its stack pointer is less than this, as a signed number. */
  stackLimit!: i64;
  /** All ones to make interruptible code trap. Any thread may set it. A `wait` sleeps on it: see runtime/store/waiting.ts. */
  interruption!: u64;
  /** What a failed check in a library calls, with the `Trap`. */
  trapExit!: u64;
  /** What `unwind` needs while guest code runs, or in a library the innermost `Entry`. 0 otherwise. */
  resume!: u64;
  /** The guest's stack. An executable's has a guard region below its bottom. A library's top is its outermost `Entry`. */
  stackBottom!: u64;
  stackTop!: u64;
  /** How far `stackLimit` is set below `stackTop`. */
  stackBytes!: u64;
  /** The registers at an executable's last trap, from which a backtrace starts. A library has only a fault's. */
  trapProgramCounter!: u64;
  trapStackPointer!: u64;
  trapLinkRegister!: u64;
  /** Words for a trap, where those of its kind would say too little. Else 0. A library's are its `failure`'s. */
  trapReason!: u64;
  /** Made for the first module that has a tag. */
  exception!: OptionalRef<ExceptionRecord>;
  store!: StoreRef;

  // Only an open world has these.
  /** The last one, which the host can ask about. */
  failure!: FailureRef;
  /** Whether a timeout is set. */
  hasDeadline!: WideFlag;
  /** Where the context's own stack for guests ends, or 0 if they run on their caller's. */
  ownStack!: u64;
  /** The outermost `Entry`'s `hostStack`. */
  hostStackTop!: u64;
  /** A JIT's *exit*: where its code has last called C. The stack pointer is 0 if no code is under way. */
  exitStackPointer!: u64;
  exitReturnAddress!: u64;

  // Compiled code never reads these, so they leave the short displacements to others.
  /** In an executable: the memory that an access has left, if that is known. */
  trapMemory!: OptionalRef<MemoryRecord>;
  /** The first address outside its memory that the access names. A library has only a fault's. */
  trapAddress!: u64;
}

/**
 * Callbacks run on the host's stack, where its runtime expects them. Nobody knows how large that is, so once calls back
 * and forth have used so much of it, the deeper ones stay on the context's.
 */
export const MOST_NESTED_HOST_BYTES: i32 = 8 << 10;

/** What the `Enter` stub keeps on the guest's stack for one call from the host. Its size keeps that stack aligned. */
@unmanaged
export class Entry {
  /** The one before it, or 0. */
  outer!: u64;
  /** Where the stub has saved the host's registers. */
  hostStack!: u64;
  /** Likewise if callbacks go back to that stack, and else 0. */
  callbackStack!: u64;
  /** While a callback runs there: where a nested call goes on with the guest's stack. Else 0. */
  freeStack!: u64;
  /**
   * While a callback runs: the stack pointer at the call of `Stub.CallHost`, below which that keeps the guest's registers.
   * Else 0.
   */
  exitFrame!: u64;
  protected alignment!: u64;
  /** The host's MXCSR or FPCR. Guests always run with the standard one. */
  floatMode!: u32;
  /** x64: whether the two differ, and a place to load the standard one from. */
  hasOtherFloatMode!: u32;
  standardFloatMode!: u32;
  protected padding!: u32;
}
