/// <reference lib="esnext.disposable" preserve="true" />

import type * as compiler from "./component/interfaces/gyre-compiler-compiler.js";

/** The component cannot return a lack of memory: it traps. */
export type FailureKind = compiler.FailureKind | "out-of-memory";
export type Failure = Omit<compiler.Failure, "kind"> & { kind: FailureKind };

/** Why Gyre refused its input or options. The message is one line, and already names the offset and function. */
export class GyreError extends Error {
  override readonly name = "GyreError";
  readonly kind: FailureKind;
  /** The byte offset in the binary module. */
  readonly offset: number | undefined;
  /** The function's index, imports included. */
  readonly functionIndex: number | undefined;

  constructor(failure: Failure, options?: ErrorOptions) {
    super(failure.message, options);
    this.kind = failure.kind;
    this.offset = failure.offset;
    this.functionIndex = failure.function;
  }
}
