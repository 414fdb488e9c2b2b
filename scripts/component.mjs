// Wraps the compiler's core module as a component, and derives the hosts' types from the WIT.

import { readFileSync } from "node:fs";
import { cached, digestOfFiles } from "./cache.mjs";
import { digest, fromRoot, readTree } from "./files.mjs";
import { WIT } from "./wit.mjs";

/** @import { Files } from "./files.mjs" */

const JCO = fromRoot("node_modules/@bytecodealliance/jco-transpile");

/** @returns {Promise<Files>} */
export function generateHostTypes() {
  return cached("host types", digestOfFiles(readTree(WIT)), async () => {
    const jco = await import("@bytecodealliance/jco-transpile");
    return jco.generateHostTypes(WIT, { name: "gyre", outDir: "component", instantiation: { tag: "sync" } });
  });
}

/**
 * The component, and its core modules. The hosts load only the first. The others are two shims of some 200 bytes, which
 * users' configurations of workerd name, and workerd does not start if one is missing.
 * @param {string} profile @param {Uint8Array} coreModule @returns {Promise<Files>}
 */
export function buildComponent(profile, coreModule) {
  return cached(`${profile} component`, digest(coreModule) + digestOfFiles(readTree(WIT)), async () => {
    const { componentEmbed, componentNew, metadataShow } = await import("@bytecodealliance/jco-transpile/wasm-tools");
    const component = await componentNew(await componentEmbed({ binary: coreModule, witPath: WIT }));
    const modules = (await metadataShow(component))
      .filter(({ metaType }) => metaType.tag === "module")
      .map(({ range }, i) => [`component/gyre.core${i > 0 ? i + 1 : ""}.wasm`, component.slice(...range)]);
    return { "gyre.wasm": component, ...Object.fromEntries(modules) };
  });
}

/** The text parser of wasm-tools, as jco carries it. @returns {Files} */
export function textParser() {
  return {
    "component/wasm-tools.core.wasm": readFileSync(`${JCO}/vendor/wasm-tools.core.wasm`),
    "component/wasm-tools.LICENSE": readFileSync(`${JCO}/LICENSE`),
  };
}
