// The text parser and printer of wasm-tools, as jco carries them, less the tools that no host calls.

import { readFileSync } from "node:fs";
import { cached } from "./cache.mjs";
import { fromRoot } from "./files.mjs";
import { loadModule, withExports } from "./pruning.mjs";

/** @import { Files } from "./files.mjs" */

const JCO = fromRoot("node_modules/@bytecodealliance/jco-transpile");
/** Those of host/text-parser.ts. */
const USED_TOOLS = ["parse", "print", "component-wit"];

/** @returns {Promise<Files>} */
export function textParser() {
  return cached("text parser", "", async () => {
    const module = await loadModule(readFileSync(`${JCO}/vendor/wasm-tools.core.wasm`));
    const isUsed = (/** @type {string} */ name) => !name.includes("#") || USED_TOOLS.includes(name.split("#")[1]);
    return {
      "component/wasm-tools.core.wasm": await withExports(module, isUsed),
      "component/wasm-tools.LICENSE": readFileSync(`${JCO}/LICENSE`),
    };
  });
}
