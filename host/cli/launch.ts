// Starts the executables that `run` and `wast` build, under qemu if they are for another architecture.

import { type ChildProcess, type StdioOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { machine, tmpdir } from "node:os";
import { join } from "node:path";
import { CommandError, explainSystemError } from "./errors.js";

export interface Launch {
  /** A target's own name, such as `x86_64-linux`. */
  target: string;
  /** The whole `argv`, the program's name first. */
  argv: [string, ...string[]];
  stdio: StdioOptions;
}

/** Lends `use` a path for an executable, and removes the file afterwards. */
export async function withTemporaryExecutable<T>(use: (path: string) => Promise<T>): Promise<T> {
  let directory: string;
  try {
    directory = mkdtempSync(join(tmpdir(), "gyre-"));
  } catch (error) {
    throw explainSystemError(error, `write to the temporary directory ${tmpdir()}, which TMPDIR chooses`);
  }
  try {
    return await use(join(directory, "program"));
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

export async function launch(path: string, { target, argv: [name, ...args], stdio }: Launch): Promise<ChildProcess> {
  if (process.platform !== "linux") {
    throw new CommandError("Gyre's executables run only on Linux; use `gyre build` and copy the output there");
  }
  const [architecture] = target.split("-");
  const emulator = architecture === machine() ? undefined : `qemu-${architecture}`;
  const child = emulator
    ? spawn(emulator, ["-0", name, path, ...args], { stdio })
    : spawn(path, args, { argv0: name, stdio });
  try {
    await once(child, "spawn");
  } catch (error) {
    const advice = emulator
      ? "install qemu-user"
      : "set XDG_CACHE_HOME and TMPDIR to directories that allow executables";
    throw new CommandError(`cannot start ${emulator ?? path} (${(error as NodeJS.ErrnoException).code}); ${advice}`);
  }
  return child;
}
