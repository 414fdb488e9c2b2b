// Starts the executables that `run` and `wast` build, under qemu or Wine if they are for another target.

import { type ChildProcess, type StdioOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { machine, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { executableExtension, isWindows } from "../entry/command-line/outputs.js";
import { IS_WINDOWS } from "../machine.js";
import { CommandError, explainSystemError } from "./errors.js";
import { prepareWine } from "./wine.js";

const TEMPORARY_VARIABLE = IS_WINDOWS ? "TEMP" : "TMPDIR";
const DIRECTORY_ADVICE = `set XDG_CACHE_HOME and ${TEMPORARY_VARIABLE} to directories that allow executables`;
/** Windows keeps an executable for a moment after its process has ended. */
const REMOVAL_RETRIES = 5;
/** In units of UTF-16. So many fit in any file's name. */
const MOST_NAME_LENGTH = 80;

export interface Launch {
  /** A target's own name, such as `x86_64-linux`. */
  target: string;
  /** The whole `argv`, the program's name first. Wine puts the file's path in its place. */
  argv: [string, ...string[]];
  stdio: StdioOptions;
}

/** Lends `use` a path for an executable, and removes the file afterwards. */
export async function withTemporaryExecutable<T>(
  target: string,
  use: (path: string) => Promise<T>,
  name: string = "program",
): Promise<T> {
  let directory: string;
  try {
    directory = mkdtempSync(join(tmpdir(), "gyre-"));
  } catch (error) {
    throw explainSystemError(
      error,
      `write to the temporary directory ${tmpdir()}, which ${TEMPORARY_VARIABLE} chooses`,
    );
  }
  try {
    return await use(join(directory, name + executableExtension(target)));
  } finally {
    rmSync(directory, { recursive: true, force: true, maxRetries: REMOVAL_RETRIES });
  }
}

/** Wine takes a program's name from its path, so there this lends `use` a link with the name. */
export function withNamedExecutable<T>(
  path: string,
  target: string,
  name: string,
  use: (path: string) => Promise<T>,
): Promise<T> {
  if (IS_WINDOWS || !isWindows(target)) return use(path);
  const useLink = (link: string): Promise<T> => {
    symlinkSync(resolve(path), link);
    return use(link);
  };
  return withTemporaryExecutable(target, useLink, name.replace(/[^\p{L}\p{N} .+-]/gu, "_").slice(0, MOST_NAME_LENGTH));
}

export async function launch(path: string, { target, argv: [name, ...args], stdio }: Launch): Promise<ChildProcess> {
  const [architecture] = target.split("-");
  if (IS_WINDOWS && isWindows(target)) return started(spawn(path, args, { argv0: name, stdio }), DIRECTORY_ADVICE);
  if (process.platform !== "linux") {
    const system = isWindows(target) ? "Windows" : "Linux";
    throw new CommandError(
      `an executable for ${target} cannot run here; use \`gyre build\` and copy the output to ${system}`,
    );
  }
  if (isWindows(target))
    return started(spawn("wine", [path, ...args], { stdio, env: await prepareWine() }), "install wine and wine64");
  if (architecture === machine()) return started(spawn(path, args, { argv0: name, stdio }), DIRECTORY_ADVICE);
  return started(spawn(`qemu-${architecture}`, ["-0", name, path, ...args], { stdio }), "install qemu-user");
}

async function started(child: ChildProcess, advice: string): Promise<ChildProcess> {
  try {
    await once(child, "spawn");
  } catch (error) {
    throw new CommandError(`cannot start ${child.spawnfile} (${(error as NodeJS.ErrnoException).code}); ${advice}`);
  }
  return child;
}
