// Installs the tools that the benchmarks and the fuzzers need, outside the checkout.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CACHE } from "./corpus.mjs";

/** The first whose V8 reads all of WebAssembly 3.0 with no flag. */
const RECENT_NODE = 24;

/** @param {string} name @param {(directory: string) => unknown} install Fills an empty directory. @returns {string} */
export function installOnce(name, install) {
  const directory = join(CACHE, name);
  const receipt = join(directory, "installed");
  if (existsSync(receipt)) return directory;
  console.error(`Installing ${directory}`);
  rmSync(directory, { recursive: true, force: true });
  mkdirSync(directory, { recursive: true });
  install(directory);
  writeFileSync(receipt, "");
  return directory;
}

/** @returns {string | undefined} The path of a Node that runs garbage-collected modules, if there is one to be had. */
export function findRecentNode() {
  if (process.env.GYRE_NODE) return process.env.GYRE_NODE;
  if (Number.parseInt(process.versions.node, 10) >= RECENT_NODE) return process.execPath;
  const path = join(CACHE, `node-${RECENT_NODE}/bin/node`);
  return existsSync(path) ? path : undefined;
}

/** @returns {string} The same, installed from conda-forge if need be. */
export function installRecentNode() {
  const found = findRecentNode();
  if (found) return found;
  const directory = join(CACHE, `node-${RECENT_NODE}`);
  try {
    const words = ["create", "-qy", "-p", directory, "-c", "conda-forge", `nodejs=${RECENT_NODE}`];
    execFileSync("micromamba", words, { stdio: ["ignore", 2, 2] });
  } catch {
    throw new Error(
      `this needs Node ${RECENT_NODE} or later: run it with one, name one in GYRE_NODE, or get micromamba`,
    );
  }
  return join(directory, "bin/node");
}
