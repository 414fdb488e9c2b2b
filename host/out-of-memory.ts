// The one error for a lack of memory, whether the component or its host met it.

import { OUT_OF_MEMORY } from "./entry/command-line/messages.js";
import { GyreError } from "./error.js";

export function outOfMemory(cause: unknown): GyreError {
  return new GyreError({ kind: "out-of-memory", message: OUT_OF_MEMORY }, { cause });
}

/** Engines tell of a failed allocation only in the words of an error. Other errors pass through. */
export function explainFailedAllocation(error: unknown): unknown {
  const isOne = error instanceof RangeError && /out of memory|allocat/i.test(error.message);
  return isOne ? outOfMemory(error) : error;
}
