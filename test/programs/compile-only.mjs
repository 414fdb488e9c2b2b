// Compiles a module whose imports no executable can meet, as `gyre wast` would, in an open world.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildDirectory } from "../../bench/contenders/gyre.mjs";

/**
 * The verifier and the checker are always on: with no output to compare, they are the test.
 * @param {string} path @param {{ target?: string, level?: string }} flags
 * @returns {Promise<number>} The bytes of the linked executable.
 */
export async function compileVerified(path, { target, level }) {
  const { library } = await import(pathToFileURL(join(buildDirectory(), "node/library.js")).href);
  const core = await library.core();
  const options = { target, optimizationLevel: level === undefined ? undefined : Number(level), verify: true };
  const runner = library.withOptions(core, options, (/** @type {unknown} */ chosen) => new core.scripts.Runner(chosen));
  const module = readFileSync(path);
  try {
    core.call(() => runner.addModule(module, false));
    return core.call(() => runner.link());
  } finally {
    core.drop(runner);
  }
}
