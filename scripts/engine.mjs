// Turns the JavaScript engine of examples/js into JavaScript.

import { fromRoot, readTree, writeTree } from "./files.mjs";
import { transpile } from "./host.mjs";

/** Inside this package, so that `gyre` names it. @returns {Promise<string>} The directory. */
export async function buildEngine() {
  const sources = Object.entries(readTree(fromRoot("examples/js"))).filter(([name]) => name.endsWith(".ts"));
  writeTree(fromRoot("build/examples/js"), await transpile("engine", Object.fromEntries(sources)));
  return fromRoot("build/examples/js");
}
