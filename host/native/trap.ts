// The errors that the C interface's statuses become.

import { engine } from "../engine.js";
import { GyreError } from "../error.js";
import { STATUSES } from "./c-interface.js";

type Refusal = "out-of-resources" | "missing-import" | "incompatible-import" | "bad-argument" | "unsupported";
export type TrapKind = Exclude<(typeof STATUSES)[number], Refusal | "ok" | "abi-violation"> | "bad-string";

/** So that a user's project needs no declarations of `WebAssembly`. */
export type ErrorClass = new (message?: string) => Error;

// The engine's own, so that either name catches both.
export const CompileError: ErrorClass = engine.CompileError;
export const LinkError: ErrorClass = engine.LinkError;
export const RuntimeError: ErrorClass = engine.RuntimeError;

const traps = new WeakSet<object>();

/** Why a guest's call ended early. */
export class Trap extends RuntimeError {
  readonly kind: TrapKind;
  /** If the guest called WASI's `proc_exit`. */
  readonly exitCode: number | undefined;

  constructor(kind: TrapKind, message: string, exitCode?: number) {
    super(message);
    this.kind = kind;
    this.exitCode = exitCode;
    traps.add(this);
  }
}

// A stack overflow is a `RangeError`, as the standard has it, and counts as a `Trap` too.
Object.defineProperty(Trap, Symbol.hasInstance, {
  value(this: typeof Trap, value: unknown): boolean {
    return (this === Trap && isTrap(value)) || Function.prototype[Symbol.hasInstance].call(this, value);
  },
});

export function isTrap(value: unknown): boolean {
  return traps.has(value as object);
}

function stackOverflow(message: string): Error {
  const error = Object.assign(new RangeError(message), { kind: "stack-overflow" });
  traps.add(error);
  return error;
}

/** Puts a guest's frames on top of JavaScript's in the error's `stack`. */
export function addFrames(error: Error, frames: string[]): Error {
  const { stack } = error;
  const first = typeof stack === "string" ? stack.indexOf("\n    at ") : -1;
  if (stack && first >= 0) {
    error.stack = stack.slice(0, first) + frames.map((frame) => `\n    at ${frame}`).join("") + stack.slice(first);
  }
  return error;
}

export function errorFor(status: number, message: string, exitCode: number): Error {
  const kind = STATUSES[status] as TrapKind | Refusal;
  switch (kind) {
    case "out-of-resources":
      return new RangeError(message);
    case "stack-overflow":
      return stackOverflow(message);
    case "missing-import":
    case "incompatible-import":
      return new LinkError(message);
    case "bad-argument":
      return new TypeError(message);
    case "unsupported":
      return new GyreError({ kind, message });
    default:
      return new Trap(kind, message, kind === "exited" ? exitCode : undefined);
  }
}
