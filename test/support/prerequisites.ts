// System tools and data from outside the repository. Without one a test is skipped, except in CI, where it fails.
//
//   describe.skipIf(!requireTool("llvm-mc"))("the encoder", ...)

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { FetchError, locateSuite, SPECIFICATION, type Suite } from "./suites";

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

/** The suite's directory, if there is a copy or git can fetch one. */
export function requireSuite(suite: Suite): string | undefined {
  try {
    return locateSuite(suite);
  } catch (error) {
    if (!(error instanceof FetchError)) throw error;
    demand(false, `${suite.name} (${error.message})`);
    return undefined;
  }
}

export function requireSpecTests(): string | undefined {
  return requireSuite(SPECIFICATION);
}
