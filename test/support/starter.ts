// Starts executables for Windows from a program of Windows: see starter.c.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { fromRoot } from "../../scripts/files.mjs";
import { findOnPath, requireTool } from "./prerequisites";
import { run } from "./process";
import { ALL_TARGETS, HAS_WINE, launcherFor, TARGETS, WINDOWS } from "./targets";

const COMPILER = "x86_64-w64-mingw32-gcc";
const SOURCE = fromRoot("test/support/starter.c");

export const HAS_STARTER = HAS_WINE && requireTool(COMPILER);
/** Those on which `pipedLauncherFor` works. */
export const PIPED_TARGETS = HAS_STARTER ? ALL_TARGETS : TARGETS;

/** What goes in front of an executable's command line. */
export function starter(way: "pipes" | "loop" | "unread" | "console" | "verbatim"): string[] {
  const path = fromRoot(`build/test-starter/${createHash("sha1").update(readFileSync(SOURCE)).digest("hex")}.exe`);
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true });
    // Test files run side by side, so it appears whole or not at all.
    const draft = `${path}.${process.pid}.exe`;
    const { status, stderr } = run(COMPILER, ["-municode", "-Wall", "-Werror", SOURCE, "-o", draft]);
    if (status !== 0) throw new Error(stderr);
    renameSync(draft, path);
  }
  return [findOnPath("wine")[0], path, way];
}

/** Like `launcherFor`, for a program that polls its standard input. */
export function pipedLauncherFor(target: string): string[] {
  return target === WINDOWS ? starter("pipes") : launcherFor(target);
}
