// Wraps the compiler's core module as a component, and derives from the WIT what the JavaScript hosts need.

import { readFileSync } from "node:fs";
import { cached, digestOfFiles } from "./cache.mjs";
import { digest, fromRoot, readTree, writeTree } from "./files.mjs";

/** @import { Files } from "./files.mjs" */

const WIT = fromRoot("wit");
const JCO = fromRoot("node_modules/@bytecodealliance/jco-transpile");
const BINDINGS = { name: "gyre", outDir: "component" };
const GLUE = "component/gyre.js";

/** The glue reads this variable on every call, which is slow, and under Deno needs a permission. */
const DEBUG_SWITCH = "globalThis?.process?.env?.JCO_DEBUG";

/** The glue tries this function and drops the result. Where it is missing, V8 parses all the glue again to word each error. */
const TRIAL_OF_PROMISING = /(try\s*\{\s*[\w$]+\.promising)\(/g;

/** @param {Uint8Array} glue @returns {Uint8Array} */
function withoutSlowSpots(glue) {
  const text = Buffer.from(glue).toString();
  return Buffer.from(text.replaceAll(DEBUG_SWITCH, "false").replace(TRIAL_OF_PROMISING, "$1?.("));
}

/** Writes the types against which host/ is checked. */
export async function generateHostTypes() {
  const types = await cached("host types", digestOfFiles(readTree(WIT)), async () => {
    const jco = await import("@bytecodealliance/jco-transpile");
    return jco.generateHostTypes(WIT, { ...BINDINGS, instantiation: { tag: "sync" } });
  });
  writeTree(fromRoot("build/generated"), types);
  return types;
}

/**
 * The component, and the same as JavaScript glue with core modules.
 * @param {string} profile @param {Uint8Array} coreModule @returns {Promise<Files>}
 */
export function buildComponent(profile, coreModule) {
  return cached(`${profile} component`, digest(coreModule) + digestOfFiles(readTree(WIT)), async () => {
    const { transpileBytes } = await import("@bytecodealliance/jco-transpile");
    const { componentEmbed, componentNew } = await import("@bytecodealliance/jco-transpile/wasm-tools");
    const component = await componentNew(await componentEmbed({ binary: coreModule, witPath: WIT }));
    const { files } = await transpileBytes(component, {
      ...BINDINGS,
      instantiation: "sync",
      nodejsCompat: false,
      emitTypescriptDeclarations: false,
      minify: profile !== "debug",
    });
    return { "gyre.wasm": component, ...files, [GLUE]: withoutSlowSpots(files[GLUE]) };
  });
}

/** The text parser of wasm-tools, as jco carries it. @returns {Files} */
export function textParser() {
  return {
    "component/wasm-tools.core.wasm": readFileSync(`${JCO}/vendor/wasm-tools.core.wasm`),
    "component/wasm-tools.LICENSE": readFileSync(`${JCO}/LICENSE`),
  };
}
