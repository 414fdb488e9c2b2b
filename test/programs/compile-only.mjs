// Builds a module whose imports no executable can meet to a shared library, and has the dynamic loader load that.

import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { buildDirectory } from "../../bench/contenders/gyre.mjs";
import { buildFlags } from "../../bench/options.mjs";
import { fromRoot } from "../../scripts/files.mjs";

/**
 * The verifier and the checker are always on: with no output to compare, they are the test.
 * @param {string} path @param {string} scratch @param {{ target?: string, level?: string }} flags
 * @returns {string} What it saw.
 */
export function buildAndLoad(path, scratch, flags) {
  const [library, loader] = [join(scratch, "guest.so"), join(scratch, "load")];
  const build = ["build", path, "--emit", "so", "-o", library, ...buildFlags({ ...flags, verify: true })];
  execFileSync(process.execPath, [join(buildDirectory(), "cli/gyre.js"), ...build]);
  execFileSync("eu-elflint", ["--strict", "--quiet", library]);

  const isArm64 = /^(arm|aarch)64/.test(flags.target ?? process.arch);
  const machine = isArm64 ? "aarch64" : "x86_64";
  const launcher = isArm64 === (process.arch === "arm64") ? [] : [`qemu-${machine}`, "-L", `/usr/${machine}-linux-gnu`];
  execFileSync(`${machine}-linux-gnu-gcc`, ["-I", scratch, fromRoot("test/programs/load.c"), "-o", loader]);
  const [program, ...args] = [...launcher, loader, library];
  return `verified; a library of ${statSync(library).size} bytes, with ${execFileSync(program, args)}`;
}
