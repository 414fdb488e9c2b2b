import { GyreError } from "../error.js";
import type { CompileOptions } from "../options.js";

const COMPILER_OPTIONS = [
  "optimizationLevel",
  "disable",
  "verify",
  "guardRegions",
  "interruptible",
  "unknownImports",
  "trustTrees",
] as const;

export interface ModuleOptions extends Pick<CompileOptions, (typeof COMPILER_OPTIONS)[number]> {
  /** Names the functions for `perf`, in /tmp/perf-PID.map. */
  perfMap?: boolean;
}

export const MODULE_OPTIONS: readonly string[] = [...COMPILER_OPTIONS, "perfMap"];

export function checkOptionNames(options: object, known: readonly string[]): void {
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new GyreError({ kind: "usage", message: `there is no option "${unknown}"; choose among ${known.join(", ")}` });
}

export function compilerOptions(options: ModuleOptions): CompileOptions {
  return Object.fromEntries(COMPILER_OPTIONS.map((name) => [name, options[name]]));
}
