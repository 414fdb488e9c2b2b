// The largest components that Gyre accepts. Those on types are wasm-tools' too, so toolchains keep to them.

import { FailureKind, fail, hasFailed } from "../../support/failure";

/** Of components and their types inside each other, of instances inside each other, and of the parts of one type. */
export const MAX_NESTING: u32 = 100;
/** A type counts its parts as often as they occur, so this bounds a walk that remembers nothing. */
export const MAX_TYPE_PARTS: u32 = 1_000_000;
export const MAX_VALUE_BYTES: u32 = (1 << 28) - 1;
/** The fields of a record or tuple, or the cases of a variant or enum. */
export const MAX_MEMBERS: u32 = 10_000;
export const MAX_FLAGS: u32 = 32;
/** In one index space, or in one list of imports, exports or arguments. */
export const MAX_ITEMS: u32 = 1_000_000;
/** Of modules and components, in the whole program. */
export const MAX_INSTANCES: u32 = 10_000;
/** Each further instance of a module is a copy of it. */
export const MAX_REPEATED_BYTES: u32 = 64 << 20;
/** Some hundred times what the largest real components take. */
const MAX_STEPS: u32 = 1 << 24;
/** What it costs to make a type or an item, which takes memory until the compilation ends, in steps that only look. */
export const STEPS_PER_OBJECT: i32 = 16;
export const STEPS_PER_MODULE: i32 = 256;

/** A few bytes can ask for a large type to be compared, or a large component to be instantiated, again and again. */
export class Budget {
  private steps: u64 = 0;

  /** Whether the work may go on. */
  spend(steps: i32): bool {
    this.steps += steps as u64;
    if (this.steps > (MAX_STEPS as u64)) {
      const message = `the component's types and instances take more than the limit of ${MAX_STEPS} steps to resolve`;
      fail(FailureKind.Limit, message);
    }
    return !hasFailed();
  }

  /** For work that hashes, compares or copies a name, which may be long. */
  read(name: string, steps: i32 = 1): bool {
    return this.spend(steps + name.length / 4);
  }
}
