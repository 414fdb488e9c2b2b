// The errors that the C interface's statuses become.

import { GyreError } from "../error.js";
import { STATUSES } from "./c-interface.js";

type Refusal = "out-of-resources" | "missing-import" | "incompatible-import" | "bad-argument" | "unsupported";
export type TrapKind = Exclude<(typeof STATUSES)[number], Refusal | "ok">;

/** Typed so that a user's project needs no declarations of `WebAssembly`. */
const RuntimeError: new (message: string) => Error = WebAssembly.RuntimeError;

/** Why a guest's call ended early. */
export class Trap extends RuntimeError {
  readonly kind: TrapKind;
  /** If the guest called WASI's `proc_exit`. */
  readonly exitCode: number | undefined;

  constructor(kind: TrapKind, message: string, exitCode?: number) {
    super(message);
    this.kind = kind;
    this.exitCode = exitCode;
  }
}

export function errorFor(status: number, message: string, exitCode: number): Error {
  const kind = STATUSES[status] as TrapKind | Refusal;
  switch (kind) {
    case "out-of-resources":
      return new RangeError(message);
    case "missing-import":
    case "incompatible-import":
      return new WebAssembly.LinkError(message);
    case "bad-argument":
      return new TypeError(message);
    case "unsupported":
      return new GyreError({ kind, message });
    default:
      return new Trap(kind, message, kind === "exited" ? exitCode : undefined);
  }
}
