// When memory comes back. The collector sees globals and pinned objects but not the stack, so it runs only here, where
// no compiler code is in progress. A resource is a pinned object, and its address is its representation.

import { Returned } from "./results";

/** A runner keeps all its modules, so each collection marks more than the last. */
const MODULES_PER_COLLECTION: i32 = 32;

let addedModules: i32 = 0;

export function retain(resource: Object): usize {
  return __pin(changetype<usize>(resource));
}

/**
 * @witExport compiler#[dtor]options
 * @witExport compiler#[dtor]compilation
 * @witExport compiler#[dtor]validation
 * @witExport jit#[dtor]session
 * @witExport scripts#[dtor]runner
 */
export function release(resource: usize): void {
  __unpin(resource);
  __collect();
}

/**
 * @witPostReturn compiler#compile
 * @witPostReturn compiler#check
 * @witPostReturn compiler#[method]compilation.analyze
 * @witPostReturn compiler#[method]compilation.dump
 * @witPostReturn hosts#node-bridge
 */
export function collect(_result: Returned): void {
  __collect();
}

/** @witPostReturn scripts#[method]runner.add-module */
export function collectModules(_result: Returned): void {
  if (++addedModules % MODULES_PER_COLLECTION === 0) __collect();
}
