/** What a profile says of a function as a whole. */
export const enum Heat {
  /** There is no profile. */
  Unknown,
  /** It never ran, though another input may run it. */
  Unused,
  Warm,
  /** Some part of it is among what ran most. */
  Hot,
}
