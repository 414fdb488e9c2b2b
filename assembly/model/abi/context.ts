// The runtime's state for one thread that runs guest code. In an executable the signal stack starts right behind it.
// In a library it is the store, and polite code keeps its address in a register.

export const CONTEXT_BYTES: u64 = 256;

@unmanaged
export class Context {
  // Libraries from different releases meet in these four, so they never move.
  magic!: u32;
  /** Tells apart the builds of the runtime. */
  version!: u32;
  self!: u64;
  /** `claimFault(context, info, machine)`, once there is code that relies on guard regions. */
  claimFault!: u64;

  /** Polite code traps if its stack pointer is less than this, as a signed number. */
  stackLimit!: i64;
  /** All ones to make interruptible code trap. Any thread may set it. */
  interruption!: u64;
  /** What a failed check of polite code calls, with the `Trap`. */
  trapExit!: u64;
  /** What `unwind` needs while guest code runs, or in polite code the innermost `Entry`. 0 otherwise. */
  resume!: u64;
  /** The guest's stack. An executable's has a guard region below its bottom. A library's top is its outermost `Entry`. */
  stackBottom!: u64;
  stackTop!: u64;
  /** How far `stackLimit` is set below `stackTop`. */
  stackBytes!: u64;
  /** What memories, tables and exceptions take, and may take. */
  memoryBytes!: u64;
  mostMemoryBytes!: u64;
  /** The instance made last. The others hang on it. */
  newestInstance!: u64;
  /** The registers at an executable's last trap, from which a backtrace starts. A library has only a fault's. */
  trapProgramCounter!: u64;
  trapStackPointer!: u64;
  trapLinkRegister!: u64;
  /** The `ExceptionRecord` that was thrown last. */
  exception!: u64;
  /** Mapped at the first throw. */
  exceptionHeap!: u64;

  // Only an open world has the rest. Each belongs to the runtime's file of that name.
  /** What is left of the store's latest chunk. */
  storeNext!: u64;
  storeEnd!: u64;
  newestMapping!: u64;
  codeTables!: u64;
  types!: u64;
  /** Of those that the host has made. */
  newestExtern!: u64;
  failure!: u64;
  timer!: u64;
  /** The instance that it was made for, if the host gave that none. */
  owner!: u64;
  /** Where the store's own stack for guests ends, or 0 if they run on their caller's. */
  ownStack!: u64;
  /** The outermost `Entry`'s `hostStack`. */
  hostStackTop!: u64;
}

/**
 * Callbacks run on the host's stack, where its runtime expects them. Nobody knows how large that is, so once calls back
 * and forth have used so much of it, the deeper ones stay on the store's.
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
  /** The host's MXCSR or FPCR. Guests always run with the standard one. */
  floatMode!: u32;
  /** x64: whether the two differ, and a place to load the standard one from. */
  hasOtherFloatMode!: u32;
  standardFloatMode!: u32;
  protected padding!: u32;
}
