import { GyreError } from "../error.js";

export const BAD_INPUT = 1;
export const BAD_USAGE = 2;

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

export function usageError(problem: string, commandName?: string): CommandError {
  return new CommandError(`${problem}; see \`gyre ${commandName ? `${commandName} ` : ""}--help\``, BAD_USAGE);
}

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: "no such file or directory; check the path",
  ENOTDIR: "part of the path is not a directory; check the path",
  EISDIR: "it is a directory; name a file",
  EACCES: "permission denied; check the permissions, or choose another path",
  EROFS: "the file system is read-only; choose another path",
  ENOSPC: "the disk is full; free some space",
  EPIPE: "its reader has gone",
};

/** Says that `action`, such as "read a.wasm", failed in the system. Other errors pass through. */
export function explainSystemError(error: unknown, action: string): unknown {
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === undefined) return error;
  return new CommandError(`cannot ${action}: ${FILE_PROBLEMS[code] ?? message}`, BAD_INPUT, { cause: error });
}

/** Puts the input's name before a failure that concerns it. */
export function blameInput(error: unknown, path: string): unknown {
  if (!(error instanceof GyreError) || error.kind === "usage") return error;
  return new CommandError(`${path === "-" ? "standard input" : path}: ${error.message}`, BAD_INPUT, { cause: error });
}

/** For work on Gyre itself: GYRE_STACK=1 adds the stack, which in the debug build names the compiler's functions. */
export function showStackIfAsked(error: unknown): void {
  if (process.env.GYRE_STACK) console.error(error);
}
