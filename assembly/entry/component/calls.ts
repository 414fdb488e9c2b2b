// What happens around a call from the host. The collector sees globals and pinned objects but not the stack, so it runs
// only here, where no compiler code is in progress. A resource is a pinned object, and its address is its representation.

import { Failure } from "../../../build/generated/wit-records";
import { Operation } from "../../driver/operation";
import { Options } from "../../model/options";
import { FailureKind, fail, hasFailed, takeFailure } from "../../support/failure";
import { describeFailure } from "../failure-message";

/** A runner keeps all its modules, so each collection marks more than the last. */
const MODULES_PER_COLLECTION: i32 = 32;
/** A collection visits all the trees that a session keeps, and a call leaves little garbage. */
const SESSION_CALLS_PER_COLLECTION: i32 = 256;

/** The lists and strings that the host has passed to the current call. */
const argumentBlocks: usize[] = [];
/** What the current call works on. Its module names the function in a failure. */
let subject: Operation | null = null;
let addedModules: i32 = 0;
let sessionCalls: i32 = 0;

/** The canonical ABI's allocator. The heap's alignment of 16 satisfies any request. */
export function cabi_realloc(oldStart: usize, oldSize: usize, _alignment: usize, size: usize): usize {
  const start = heap.alloc(size);
  memory.copy(start, oldStart, min(oldSize, size));
  argumentBlocks.push(start);
  return start;
}

/** Whether a method that can fail may go ahead. */
export function begin<T>(resource: T): bool {
  if (resource instanceof Operation) subject = resource as Operation;
  if (resource instanceof Options && (resource as Options).isInUse) {
    fail(FailureKind.Usage, "options cannot change once they are in use; create new ones");
  }
  return !hasFailed();
}

/** Options stop changing once in use, so that no compilation sees two sets of them. */
export function borrow(options: Options): Options {
  options.isInUse = true;
  return options;
}

/** Ends a call that can fail. The WIT's kinds are in the order of `FailureKind`. */
export function end(): Failure | null {
  while (argumentBlocks.length > 0) heap.free(argumentBlocks.pop());
  const module = subject ? subject!.module : null;
  subject = null;
  const failure = takeFailure();
  if (!failure) return null;
  const record = new Failure();
  record.kind = failure.kind;
  record.message = describeFailure(failure, module);
  record.offset = failure.offset;
  record.function = failure.functionIndex;
  return record;
}

export function retain(resource: Object): usize {
  return __pin(changetype<usize>(resource));
}

export function release(resource: usize): void {
  __unpin(resource);
  __collect();
}

/**
 * @witPostReturn compile
 * @witPostReturn check
 * @witPostReturn compilation.analyze
 * @witPostReturn compilation.dump
 * @witPostReturn node-bridge
 */
export function collect(): void {
  __collect();
}

/** @witPostReturn runner.add-module */
export function collectAfterModules(): void {
  if (++addedModules % MODULES_PER_COLLECTION === 0) __collect();
}

/**
 * @witPostReturn session.add
 * @witPostReturn session.invoker
 * @witPostReturn session.callback
 */
export function collectAfterSessionCalls(): void {
  if (++sessionCalls % SESSION_CALLS_PER_COLLECTION === 0) __collect();
}
