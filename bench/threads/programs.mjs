// The threaded programs in programs/. Each takes a number of threads, a size and a directory, and prints one line that
// depends on the size alone.

import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fromRoot } from "../../scripts/files.mjs";

const SOURCES = fromRoot("bench/threads/programs");

export const RUST_TARGET = "wasm32-wasip1-threads";
export const THREADED_PROGRAMS = readdirSync(SOURCES).map((file) => basename(file, ".rs"));

/**
 * @param {string} name @param {string} scratch
 * @returns {{ module: string, native: string, directory: string }} The last is empty, for the program's files.
 */
export function buildThreaded(name, scratch) {
  const [module, native, directory] = [".wasm", "-native", "-files"].map((suffix) => join(scratch, name + suffix));
  const usual = ["--edition=2021", "-O", "-Cstrip=debuginfo", join(SOURCES, `${name}.rs`)];
  execFileSync("rustc", [...usual, "--target", RUST_TARGET, "-o", module]);
  execFileSync("rustc", [...usual, "-o", native]);
  mkdirSync(directory);
  return { module, native, directory };
}
