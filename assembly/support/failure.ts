// How bad input is reported. AssemblyScript has no exceptions and a trap would kill the component instance, so the
// first failure is remembered here, loops stop when they see it, and the entry point takes it and returns it.

export const enum FailureKind {
  /** The bytes do not follow the binary format. */
  Malformed,
  /** The module breaks a validation rule. */
  Invalid,
  /** The module needs a feature that Gyre refuses; the message names it. */
  Unsupported,
  /** The module is past one of the documented limits. */
  Limit,
  /** An import cannot be met, or an export that the output needs is missing. */
  Unlinkable,
  /** The caller passed a bad option or made calls out of order. */
  Usage,
  /** A verifier found a fault in Gyre itself. */
  Internal,
}

/** For an offset or function that does not apply. */
export const NOWHERE: i32 = -1;

export class Failure {
  /** The index of the function in which it was found. */
  functionIndex: i32 = NOWHERE;
  /** The name of the preloaded module in which it was found, if not in the main one. */
  moduleName: string | null = null;
  /** It is a component's own rule that is broken, and no module's. */
  isOfComponent: bool = false;

  constructor(
    readonly kind: FailureKind,
    public message: string,
    /** The byte offset in the module. */
    readonly offset: i32,
  ) {}
}

let pending: Failure | null = null;

/** Records a failure, unless one is pending: later ones are mostly its echoes. */
export function fail(kind: FailureKind, message: string, offset: i32 = NOWHERE): void {
  if (!pending) pending = new Failure(kind, message, offset);
}

/** @inline */
export function hasFailed(): bool {
  return pending !== null;
}

/** Notes which function the pending failure belongs to. */
export function blameFunction(index: i32): void {
  const failure = pending;
  if (failure && failure.functionIndex === NOWHERE) failure.functionIndex = index;
}

/** Notes which preloaded module the pending failure belongs to. */
export function blameModule(name: string): void {
  const failure = pending;
  if (failure) failure.moduleName = name;
}

export function blameComponent(): void {
  const failure = pending;
  if (failure) failure.isOfComponent = true;
}

/** Makes a failure that was taken pending again, unless another is. */
export function failAgain(failure: Failure): void {
  if (!pending) pending = failure;
}

export function takeFailure(): Failure | null {
  const failure = pending;
  pending = null;
  return failure;
}
