// What WASI keeps for an instance: one mapping, with the `State`, then the descriptors, then the environment's list.

@unmanaged
export class State {
  /** Addresses of strings, up to a 0, like the next. */
  argumentList!: u64;
  environmentList!: u64;
  /** No descriptor below this one is free. */
  firstCandidate!: u64;
  /** No descriptor above this one, and above the standard streams, has been used. */
  highestNumber!: u64;
}
