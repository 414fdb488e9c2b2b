// The targets whose executables can run here, natively or under qemu-user or Wine.

import { findOnPath, requireTool } from "./prerequisites";
import { type RunOptions, run } from "./process";
import { WINE_ENVIRONMENT } from "./wine";

const EMULATORS: Record<string, string> = { x64: "qemu-x86_64", arm64: "qemu-aarch64" };

export const HOST: string = process.arch;
export const TARGETS = Object.keys(EMULATORS).filter((target) => target === HOST || requireTool(EMULATORS[target]));

export const WINDOWS = "x86_64-windows";
export const HAS_WINE = HOST === "x64" && requireTool("wine");

/** `npm run test:sweep` repeats some tests at the levels and on the targets that `npm test` has no time for. */
export const IS_SWEEP = process.env.GYRE_SWEEP !== undefined;
/** `npm run test:long` is a sweep of every test in every way, for which CI has no time either. */
export const IS_LONG = process.env.GYRE_SWEEP === "long";

/** `TARGETS`, which are those of Linux, and in a sweep Windows. */
export const ALL_TARGETS = HAS_WINE && IS_SWEEP ? [...TARGETS, WINDOWS] : TARGETS;

/** What goes in front of an executable's command line. */
export function launcherFor(target: string): string[] {
  if (target === WINDOWS) return ["wine"];
  return target === HOST ? [] : [EMULATORS[target]];
}

/** A test that gives a whole environment should not have to know what Wine needs. */
export function environmentOn(target: string, env: RunOptions["env"]) {
  if (target !== WINDOWS) return env;
  // Wine's names are UTF-8 only by the locale, and it hands a program no PWD but this one.
  return { LC_ALL: "C.UTF-8", WINEPWD: env?.PWD, ...(env ?? process.env), ...WINE_ENVIRONMENT };
}

export function runOn(target: string, executable: string, args: string[] = [], options: RunOptions = {}) {
  const [program, ...rest] = [...launcherFor(target), executable, ...args];
  const env = environmentOn(target, options.env);
  return run(target === WINDOWS ? findOnPath(program)[0] : program, rest, { ...options, env });
}

/** The modes or targets of this run: all in a long one, and else those of `npm test` or those of the sweep. */
export function chooseForRun(all: string[], usual: string[], swept: string[]): string[] {
  return IS_LONG ? all : IS_SWEEP ? swept : usual;
}
