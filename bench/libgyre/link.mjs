// Builds C programs with the libgyre of the build that is being measured.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fromRoot, ROOT, writeTree } from "../../scripts/files.mjs";
import { buildLibgyre } from "../../scripts/libgyre.mjs";
import { buildDirectory } from "../contenders/gyre.mjs";

const DIRECTORY = fromRoot("build/bench-libgyre");

/** @type {import("../../scripts/files.mjs").Files | undefined} */
let library;

/** @param {string} name @param {string[]} sources From the project's root. @returns {Promise<string>} The program. */
export async function linkWithLibgyre(name, sources) {
  library ??= await buildLibgyre(buildDirectory(), process.arch, ["obj"]);
  writeTree(DIRECTORY, library);
  const program = join(DIRECTORY, name);
  execFileSync("cc", ["-O2", "-I", DIRECTORY, ...sources, join(DIRECTORY, "libgyre.a"), "-o", program], { cwd: ROOT });
  return program;
}
