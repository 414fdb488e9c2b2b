// Makes libgyre: Gyre's component, compiled by Gyre into a library for C.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { archive } from "./archive.mjs";
import { fromRoot } from "./files.mjs";
import { operatorDeclarations } from "./tree-operators.mjs";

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
 * @returns {Promise<Files>} `gyre.h`, and `libgyre.a` or `libgyre.so` for each kind. For Windows those are
 * `gyre_static.lib`, and `gyre.dll` with its import library `gyre.lib`.
 */
export async function buildLibgyre(packageDirectory, target, kinds = ["obj", "so"]) {
  const { library } = await import(pathToFileURL(join(packageDirectory, "node/library.js")).href);
  const { hosts } = await library.core();
  const layer = readFileSync(fromRoot("assembly/runtime/jit/c/jit.h"), "utf8").replace(
    "/* OPERATORS */",
    await operatorDeclarations(),
  );
  const component = readFileSync(join(packageDirectory, "gyre.wasm"));
  const isWindows = target.endsWith("-windows");
  /** @type {Files} */
  const files = {};
  for (const emit of kinds) {
    const { core, compilation } = await library.link(
      component,
      { emit, target, ...OPTIONS },
      { adjust: hosts.addJitLayer },
    );
    const code = Buffer.concat([...core.output(compilation)]);
    files["gyre.h"] = Buffer.concat([...core.header(compilation), Buffer.from(`\n${layer}`)]);
    if (emit === "so") files[isWindows ? "gyre.dll" : "libgyre.so"] = code;
    else files[isWindows ? "gyre_static.lib" : "libgyre.a"] = archive(isWindows ? "gyre.obj" : "gyre.o", code);
    if (emit === "so" && isWindows) files["gyre.lib"] = Buffer.concat([...core.importLibrary(compilation)]);
    core.drop(compilation);
  }
  return files;
}
