// Builds the tests' own helpers for Windows, once for each version of their sources.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { fromRoot } from "../../scripts/files.mjs";
import { run } from "./process";

export const MINGW_COMPILER = "x86_64-w64-mingw32-gcc";

/** Gives the path of the program, or with the extension `dll` of the library. */
export function buildHelper(sources: string[], extension: "exe" | "dll" = "exe"): string {
  const digest = createHash("sha1").update(sources.map((source) => readFileSync(source)).join());
  const path = fromRoot(`build/test-helpers/${digest.digest("hex")}.${extension}`);
  if (existsSync(path)) return path;
  mkdirSync(dirname(path), { recursive: true });
  // Test files run side by side, so it appears whole or not at all.
  const draft = `${path}.${process.pid}.${extension}`;
  const kind = extension === "dll" ? "-shared" : "-municode";
  const { status, stderr } = run(MINGW_COMPILER, [kind, "-Wall", "-Werror", ...sources, "-o", draft]);
  if (status !== 0) throw new Error(stderr);
  renameSync(draft, path);
  return path;
}
