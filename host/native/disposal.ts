/// <reference lib="esnext.disposable" preserve="true" />

import { GyreError } from "../error.js";

/** What `using` can hold. */
export abstract class Resource implements Disposable {
  /** Frees the native memory now, rather than when this is collected. Any later use throws. */
  abstract dispose(): void;

  [Symbol.dispose](): void {
    this.dispose();
  }
}

export function disposedError(what: string): GyreError {
  return new GyreError({ kind: "usage", message: `the ${what} has been disposed of` });
}
