// The targets whose executables can run here, natively or under qemu-user.

import { requireTool } from "./prerequisites";
import { type RunOptions, run } from "./process";

const EMULATORS: Record<string, string> = { x64: "qemu-x86_64", arm64: "qemu-aarch64" };

export const HOST: string = process.arch;
export const TARGETS = Object.keys(EMULATORS).filter((target) => target === HOST || requireTool(EMULATORS[target]));

/** What goes in front of an executable's command line. */
export function launcherFor(target: string): string[] {
  return target === HOST ? [] : [EMULATORS[target]];
}

export function runOn(target: string, executable: string, args: string[] = [], options: RunOptions = {}) {
  const [program, ...rest] = [...launcherFor(target), executable, ...args];
  return run(program, rest, options);
}

/** `npm run test:sweep` repeats some tests at the levels and on the targets that `npm test` has no time for. */
export const IS_SWEEP = process.env.GYRE_SWEEP !== undefined;
