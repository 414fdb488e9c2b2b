// Gyre as its users reach it, built on first use. Tests run the debug build, with assertions and verifiers on, unless
// they ask for the release; GYRE_BUILD names a directory that `scripts/build.mjs --out` made, to test that instead.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "@bytecodealliance/jco-transpile/wasm-tools";
import { build } from "../../scripts/package.mjs";
import { temporaryDirectory, temporaryFile } from "./files";
import { type RunOptions, run } from "./process";
import { HOST, runOn, WINDOWS } from "./targets";

export type Profile = "debug" | "release";

const builds: Partial<Record<Profile, Promise<string>>> = {};

export async function packageDirectory(profile: Profile = "debug"): Promise<string> {
  if (process.env.GYRE_BUILD) return process.env.GYRE_BUILD;
  builds[profile] ??= build(profile);
  return builds[profile];
}

export async function commandLinePath(profile?: Profile): Promise<string> {
  return join(await packageDirectory(profile), "cli/gyre.js");
}

/** A module of the built package; by default, what `import "gyre"` gives. */
export async function importBuilt(path = "node/index.js", profile?: Profile) {
  return import(pathToFileURL(join(await packageDirectory(profile), path)).href);
}

export async function gyre(args: string[], { profile, ...options }: RunOptions & { profile?: Profile } = {}) {
  return run(process.execPath, [await commandLinePath(profile), ...args], options);
}

export const watToWasm: (text: string) => Promise<Uint8Array> = parse;

/** Builds a module, given as text or bytes, and returns the executable's path. */
export async function buildExecutable(module: string | Uint8Array, flags: string[] = []): Promise<string> {
  const path = join(temporaryDirectory(), flags.includes(WINDOWS) ? "program.exe" : "program");
  const { status, stderr } = await gyre(["build", "-", "-o", path, ...flags], { input: module });
  if (status !== 0) throw new Error(`gyre build exited with ${status}: ${stderr}`);
  return path;
}

export async function buildAndRun(
  module: string | Uint8Array,
  { flags = [], args, ...options }: RunOptions & { flags?: string[]; args?: string[] } = {},
) {
  const target = flags.includes("--target") ? flags[flags.indexOf("--target") + 1] : HOST;
  return runOn(target, await buildExecutable(module, flags), args, options);
}

/** Runs `gyre wast` on a script's text, or on files. `report` is all that it printed. */
export async function runWast(script: string | string[], flags: string[] = []) {
  const paths = typeof script === "string" ? [temporaryFile("script.wast", script)] : script;
  const { status, stdout, stderr } = await gyre(["wast", ...flags, ...paths]);
  const counts = /(\d+) passed, (\d+) failed, (\d+) skipped\n$/.exec(stdout);
  if (!counts) throw new Error(`gyre wast exited with ${status}: ${stdout}${stderr}`);
  const [passed, failed, skipped] = counts.slice(1).map(Number);
  return { status, passed, failed, skipped, report: stdout + stderr };
}
