// The runtime's state for one thread that runs guest code. The signal stack starts right behind it.

export const CONTEXT_BYTES: u64 = 128;

@unmanaged
export class Context {
  /** The guest's stack, with a guard region below its bottom. */
  stackBottom!: u64;
  stackTop!: u64;
  /** What `unwind` needs while guest code runs, and 0 otherwise. */
  resume!: u64;
  /** The instance made last. The others hang on it. */
  newestInstance!: u64;
  /** The registers at the last trap, from which a backtrace starts. */
  trapProgramCounter!: u64;
  trapStackPointer!: u64;
  trapLinkRegister!: u64;
  /** The `ExceptionRecord` that was thrown last. */
  exception!: u64;
  /** Mapped at the first throw. */
  exceptionHeap!: u64;
}
