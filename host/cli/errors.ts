import { BAD_INPUT, fileProblem, inputProblem } from "../entry/command-line/messages.js";
import { GyreError } from "../error.js";
import { environmentVariable } from "./terminal.js";

/** Ends the command with its message. */
export class CommandError extends Error {
  constructor(
    message: string,
    readonly exitCode: number = BAD_INPUT,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Says that `action`, such as "read a.wasm", failed in the system. Other errors pass through. */
export function explainSystemError(error: unknown, action: string): unknown {
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === undefined) return error;
  return new CommandError(fileProblem(action, code, message), BAD_INPUT, { cause: error });
}

/** Puts the input's name before a failure that concerns it. */
export function blameInput(error: unknown, path: string): unknown {
  if (!(error instanceof GyreError) || error.kind === "usage") return error;
  return new CommandError(inputProblem(path, error.message), BAD_INPUT, { cause: error });
}

/** For work on Gyre itself: GYRE_STACK=1 adds the stack, which in the debug build names the compiler's functions. */
export function showStackIfAsked(error: unknown): void {
  if (environmentVariable("GYRE_STACK")) console.error(error);
}
