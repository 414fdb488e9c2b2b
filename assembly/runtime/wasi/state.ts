// What WASI keeps for an instance: one reservation, with the `State` and then the descriptors.

@unmanaged
export class State {
  /** Addresses of strings, up to a 0, like the next. */
  argumentList!: u64;
  environmentList!: u64;
  /** No descriptor below this one is free. */
  firstCandidate!: u64;
  /** No descriptor above this one has been used, and their room may not be open yet. */
  highestNumber!: u64;
  /** A list of `Mount`s. */
  mounts!: u64;
  /** The `Mount` of the directory that was granted as ".", or 0. */
  workingDirectory!: u64;
  /** Set once that is known, so that the arguments are not searched for each path. */
  lacksAbsoluteArguments!: u64;
  /** The kernel's `clock_gettime` in the vDSO, `NO_VDSO`, or 0 until the first clock is read. */
  clockCode!: u64;
  /** An executable's, which says where the vDSO is. */
  auxiliaryVector!: u64;
}
