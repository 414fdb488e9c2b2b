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
  /** What `unwind` or `leave` needs while guest code runs, and 0 otherwise. */
  resume!: u64;
  /** The guest's stack. An executable's has a guard region below its bottom. A library's is the outermost caller's. */
  stackBottom!: u64;
  stackTop!: u64;
  /** How far `stackLimit` is set below `stackTop`. */
  stackBytes!: u64;
  /** What memories, tables and exceptions take, and may take. */
  memoryBytes!: u64;
  mostMemoryBytes!: u64;
  /** The instance made last. The others hang on it. */
  newestInstance!: u64;
  /** The registers at an executable's last trap, from which a backtrace starts. A library has only a fault's first. */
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
}
