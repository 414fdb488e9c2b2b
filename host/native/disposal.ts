/// <reference lib="esnext.disposable" preserve="true" />

import { GyreError } from "../error.js";

/** Apart from `Resource`, since a declaration that is made from one file alone lists a computed member twice. */
const Disposer: new () => Disposable = class {
  [Symbol.dispose](this: Resource): void {
    this.dispose();
  }
};

/** What `using` can hold. */
export abstract class Resource extends Disposer {
  /** Frees the native memory now, rather than when this is collected. Any later use throws. */
  abstract dispose(): void;
}

export function disposedError(what: string): GyreError {
  return new GyreError({ kind: "usage", message: `the ${what} has been disposed of` });
}
