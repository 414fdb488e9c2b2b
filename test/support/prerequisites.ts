// System tools and data from outside the repository. Without one a test is skipped, except in CI, where it fails.
//
//   describe.skipIf(!requireTool("llvm-mc"))("the encoder", ...)

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fromRoot } from "../../scripts/files.mjs";

export function demand(isPresent: boolean, what: string): boolean {
  if (isPresent) return true;
  if (process.env.CI) throw new Error(`${what} is missing, and CI may not skip the tests that need it`);
  console.warn(`${what} is missing: skipping the tests that need it`);
  return false;
}

/** Every program of that name on the PATH, in its order. */
export function findOnPath(name: string): string[] {
  const directories = (process.env.PATH ?? "").split(delimiter);
  return directories.map((directory) => join(directory, name)).filter(existsSync);
}

export function requireTool(name: string): boolean {
  return demand(findOnPath(name).length > 0, name);
}

/** A checkout of github.com/WebAssembly/testsuite. */
export const SPEC_TESTS = process.env.GYRE_SPEC_TESTS ?? fromRoot("../shared/spec-tests");

export function requireSpecTests(): boolean {
  return demand(existsSync(SPEC_TESTS), `The specification's test suite (${SPEC_TESTS}, or set GYRE_SPEC_TESTS)`);
}
