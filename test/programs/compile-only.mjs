// Builds a module whose imports no executable can meet to a shared library, and has the dynamic loader load that.

import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { buildFlags } from "../../bench/options.mjs";
import { fromRoot } from "../../scripts/files.mjs";
import { runGyre, toolchainFor } from "./toolchain.mjs";

/**
 * The verifier and the checker are always on: with no output to compare, they are the test.
 * @param {string} path @param {string} scratch @param {{ target?: string, level?: string }} flags
 * @returns {string} What it saw.
 */
export function buildAndLoad(path, scratch, flags) {
  const [library, loader] = [join(scratch, "guest.so"), join(scratch, "load")];
  runGyre(["build", path, "--emit", "so", "-o", library, ...buildFlags({ ...flags, verify: true })]);
  execFileSync("eu-elflint", ["--strict", "--quiet", library]);

  const { compiler, run } = toolchainFor(flags.target);
  execFileSync(compiler, ["-I", scratch, fromRoot("test/programs/load.c"), "-o", loader]);
  return `verified; a library of ${statSync(library).size} bytes, with ${run([loader, library])}`;
}
