// Makes libgyre: Gyre's component, compiled by Gyre into a library for C.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { archive } from "./archive.mjs";

/** @import { Files } from "./files.mjs" */

/**
 * Its code checks bounds itself, since guard regions would need a handler for signals. The component has no names to lose
 * by stripping. asc has inlined what pays: more, and copies of loops, would add an eighth to the size and gain no time.
 */
const OPTIONS = { prefix: "gyre", strip: true, disable: ["inlining", "peeling", "unrolling"] };

/**
 * @param {string} packageDirectory What `build.mjs` has made.
 * @param {string} target
 * @param {("obj" | "so")[]} [kinds]
 * @returns {Promise<Files>} `gyre.h`, and `libgyre.a` or `libgyre.so` for each kind.
 */
export async function buildLibgyre(packageDirectory, target, kinds = ["obj", "so"]) {
  const { compileLibrary } = await import(pathToFileURL(join(packageDirectory, "node/index.js")).href);
  const component = readFileSync(join(packageDirectory, "gyre.wasm"));
  /** @type {Files} */
  const files = {};
  for (const emit of kinds) {
    const { code, header } = await compileLibrary(component, { emit, target, ...OPTIONS });
    files["gyre.h"] = Buffer.from(header);
    if (emit === "so") files["libgyre.so"] = Buffer.from(code);
    else files["libgyre.a"] = archive("gyre.o", Buffer.from(code));
  }
  return files;
}
