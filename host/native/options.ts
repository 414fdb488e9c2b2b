import { GyreError } from "../error.js";
import type { CompileOptions } from "../options.js";
import { toDictionary } from "./idl.js";

const COMPILER_OPTIONS = [
  "optimizationLevel",
  "disable",
  "verify",
  "strip",
  "guardRegions",
  "compactMemories",
  "interruptible",
  "gcStress",
  "unknownImports",
  "trustTrees",
] as const;

export interface ModuleOptions extends Pick<CompileOptions, (typeof COMPILER_OPTIONS)[number]> {
  /** Names the functions for `perf`, in /tmp/perf-PID.map. */
  perfMap?: boolean;
  /** The standard's sets of imports: `js-string`. */
  builtins?: Iterable<string>;
  /** The module name under which each imported global is its own name, as a string. */
  importedStringConstants?: string | null;
}

export const MODULE_OPTIONS: readonly string[] = [
  ...COMPILER_OPTIONS,
  "perfMap",
  "builtins",
  "importedStringConstants",
];

export function checkOptionNames(options: object, known: readonly string[]): void {
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new GyreError({ kind: "usage", message: `there is no option "${unknown}"; choose among ${known.join(", ")}` });
}

/** Gives a copy, which later changes do not reach. */
export function readOptions<T extends object>(given: T | undefined, known: readonly string[]): Partial<T> {
  // As in V8, so that `list.map(compile)` works although it passes an index.
  if (given === undefined || typeof given === "number") return {};
  const options = toDictionary(given, "the options");
  checkOptionNames(options, known);
  const entries = known.map((name) => [name, Reflect.get(options, name)]);
  const present = entries.filter(([, value]) => value !== undefined);
  return Object.fromEntries(present.map(([name, value]) => [name, Array.isArray(value) ? [...value] : value]));
}

export function compilerOptions(options: ModuleOptions): CompileOptions {
  return Object.fromEntries(COMPILER_OPTIONS.map((name) => [name, options[name]]));
}
