// Outside test suites, which the repository never holds. Each is fetched once, at its pinned revision, into a cache.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fromRoot } from "../../scripts/files.mjs";

export interface Suite {
  name: string;
  repository: string;
  /** In full: git fetches no abbreviation. */
  revision: string;
  /** The variable that names a copy of the user's. */
  variable: string;
  /** Where a machine with no network keeps a copy. */
  offlineCopy: string;
  /** Where the tests lie in the repository, if they are not all of it. */
  folder?: string;
}

export const SPECIFICATION: Suite = {
  name: "spec-tests",
  repository: "https://github.com/WebAssembly/testsuite.git",
  revision: "193e551ff22663995b1ac95dc62344133669e14b",
  variable: "GYRE_SPEC_TESTS",
  offlineCopy: fromRoot("../shared/spec-tests"),
};

export const THREADS: Suite = {
  name: "threads",
  repository: "https://github.com/WebAssembly/threads.git",
  revision: "979d0fcb994439423d63b2f0a8a7332d6285dd84",
  variable: "GYRE_THREADS_TESTS",
  offlineCopy: fromRoot("../shared/proposal-tests/threads"),
  folder: "test/core/threads",
};

export const WIDE_ARITHMETIC: Suite = proposalIn(SPECIFICATION, "wide-arithmetic", "GYRE_WIDE_ARITHMETIC_TESTS");
export const CUSTOM_PAGE_SIZES: Suite = proposalIn(SPECIFICATION, "custom-page-sizes", "GYRE_PAGE_SIZES_TESTS");

/** It keeps the suite's name, and so is fetched with it. */
function proposalIn(suite: Suite, proposal: string, variable: string): Suite {
  const offlineCopy = fromRoot(`../shared/proposal-tests/${proposal}`);
  return { ...suite, variable, offlineCopy, folder: `proposals/${proposal}` };
}

export const COMPONENT_MODEL: Suite = {
  name: "component-model",
  repository: "https://github.com/WebAssembly/component-model.git",
  revision: "6d281648bd89caf885a7adcc412962dbd2425ab7",
  variable: "GYRE_COMPONENT_TESTS",
  offlineCopy: fromRoot("../shared/proposal-tests/component-model"),
  folder: "test",
};

export const WASI_THREADS: Suite = {
  name: "wasi-threads",
  repository: "https://github.com/WebAssembly/wasi-testsuite.git",
  revision: "3db7f5d1bf71ef31024aa153807e2f243b2e6d24",
  variable: "GYRE_WASI_THREADS_TESTS",
  offlineCopy: fromRoot("../shared/proposal-tests/wasi-threads"),
  folder: "tests/proposals/wasi-threads",
};

/** Of `COMPONENT_MODEL`, without `async/` and `max-value-size.wast`, which are about the async features throughout. */
export function componentScriptsIn(directory: string): string[] {
  const wanted = /^(binary|linking|resources|validation|values)\/(?!max-value-size).*\.wast$/;
  const names = readdirSync(directory, { recursive: true, encoding: "utf8" }).filter((name) => wanted.test(name));
  return names.sort().map((name) => join(directory, name));
}

const GIT_TIMEOUT_MILLISECONDS = 120_000;
/** In a git hook, these would turn git to the project's own repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY)$/;

export class FetchError extends Error {}

/** The suite's directory. Throws a `FetchError` if there is no copy, and git cannot get one. */
export function locateSuite(suite: Suite, env: NodeJS.ProcessEnv = process.env): string {
  const chosen = env[suite.variable];
  if (chosen && !existsSync(chosen)) throw new Error(`${suite.variable} names ${chosen}, which does not exist`);
  if (chosen) return chosen;
  if (existsSync(suite.offlineCopy)) return suite.offlineCopy;
  // vitest.config.ts moves XDG_CACHE_HOME into the checkout, and keeps the user's under the first name.
  const cacheHome = (env.USER_CACHE_HOME ?? env.XDG_CACHE_HOME) || join(homedir(), ".cache");
  const directory = join(cacheHome, "gyre", "suites", `${suite.name}-${suite.revision}`);
  try {
    if (!existsSync(directory)) fetchInto(directory, suite, env);
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    const [reason] = (stderr || message).trim().split("\n");
    throw new FetchError(`cannot fetch ${suite.repository}: ${reason}; set ${suite.variable} to a copy of it`);
  }
  return join(directory, suite.folder ?? "");
}

/** Test files run side by side, so the directory appears whole or not at all. */
function fetchInto(directory: string, { repository, revision }: Suite, outer: NodeJS.ProcessEnv): void {
  mkdirSync(join(directory, ".."), { recursive: true });
  const cwd = mkdtempSync(`${directory}.partial-`);
  const inherited = Object.entries(outer).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: "0" };
  const git = (...args: string[]): string =>
    execFileSync("git", args, { cwd, env, stdio: "pipe", encoding: "utf8", timeout: GIT_TIMEOUT_MILLISECONDS });
  try {
    git("init", "--quiet");
    git("fetch", "--quiet", "--depth=1", repository, revision);
    git("-c", "core.autocrlf=false", "checkout", "--quiet", "--detach", revision);
    renameSync(cwd, directory);
  } catch (error) {
    const anotherWasFirst = existsSync(directory);
    if (!anotherWasFirst) throw error;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
