// Starts executables for Windows from a program of Windows: see starter.c.

import { fromRoot } from "../../scripts/files.mjs";
import { buildHelper, MINGW_COMPILER } from "./mingw";
import { findOnPath, requireTool } from "./prerequisites";
import { HAS_WINE, launcherFor, TARGETS, WINDOWS } from "./targets";

const SOURCE = fromRoot("test/support/starter.c");

export const HAS_STARTER = HAS_WINE && requireTool(MINGW_COMPILER);
/** Those on which `pipedLauncherFor` works. */
export const PIPED_TARGETS = HAS_STARTER ? [...TARGETS, WINDOWS] : TARGETS;

/** What goes in front of an executable's command line. */
export function starter(way: "pipes" | "loop" | "unread" | "console" | "verbatim"): string[] {
  return [findOnPath("wine")[0], buildHelper([SOURCE]), way];
}

/** Like `launcherFor`, for a program that polls its standard input. */
export function pipedLauncherFor(target: string): string[] {
  return target === WINDOWS ? starter("pipes") : launcherFor(target);
}
