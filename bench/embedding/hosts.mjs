// Builds the C programs that run the benchmark's modules as libraries.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "@bytecodealliance/jco-transpile/wasm-tools";
import { fromRoot } from "../../scripts/files.mjs";
import { buildDirectory } from "../contenders/gyre.mjs";

const SOURCES = fromRoot("bench/embedding");

/** @param {string} module @param {string} output @param {string[]} flags @returns {string} */
export function build(module, output, flags) {
  execFileSync(process.execPath, [
    join(buildDirectory(), "cli/gyre.js"),
    "build",
    module,
    "-q",
    "-o",
    output,
    ...flags,
  ]);
  return output;
}

/** @param {string} name @param {string} library @param {string} scratch @returns {string} */
export function buildHost(name, library, scratch) {
  const host = join(scratch, name);
  execFileSync("cc", ["-O2", "-I", scratch, join(SOURCES, `${name}.c`), library, "-o", host]);
  return host;
}

/**
 * The host times the calls of `module`, or else runs the kernel in the shared library that it is given.
 * @param {string} scratch @returns {Promise<{ host: string, module: string }>}
 */
export async function buildGyreHost(scratch) {
  const module = join(scratch, "calls.wasm");
  writeFileSync(module, await parse(readFileSync(join(SOURCES, "calls.wat"), "utf8")));
  const object = build(module, join(scratch, "calls.o"), ["--emit", "obj", "--prefix", "calls"]);
  return { host: buildHost("gyre-host", object, scratch), module };
}
