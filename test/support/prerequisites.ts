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

/** Whether a program is on the PATH. */
export function requireTool(name: string): boolean {
  const directories = (process.env.PATH ?? "").split(delimiter);
  return demand(
    directories.some((directory) => existsSync(join(directory, name))),
    name,
  );
}

/** A checkout of github.com/WebAssembly/testsuite. */
export const SPEC_TESTS = process.env.GYRE_SPEC_TESTS ?? fromRoot("../shared/spec-tests");

export function requireSpecTests(): boolean {
  return demand(existsSync(SPEC_TESTS), `The specification's test suite (${SPEC_TESTS}, or set GYRE_SPEC_TESTS)`);
}
