// Wraps the compiler's core module as a component, and derives the hosts' types from the WIT.

import { cached, digestOfFiles } from "./cache.mjs";
import { digest, readTree } from "./files.mjs";
import { WIT } from "./wit.mjs";

/** @import { Files } from "./files.mjs" */

/** @returns {Promise<Files>} */
export function generateHostTypes() {
  return cached("host types", digestOfFiles(readTree(WIT)), async () => {
    const jco = await import("@bytecodealliance/jco-transpile");
    return jco.generateHostTypes(WIT, { name: "gyre", outDir: "component", instantiation: { tag: "sync" } });
  });
}

/**
 * The component, and what jco makes of it: core modules, of which the hosts load the first, and bindings. The hosts have
 * faster ones, and these are for whoever wants the WIT itself in JavaScript.
 * @param {string} profile @param {Uint8Array} coreModule @returns {Promise<Files>}
 */
export function buildComponent(profile, coreModule) {
  return cached(`${profile} component`, digest(coreModule) + digestOfFiles(readTree(WIT)), async () => {
    const { transpileBytes } = await import("@bytecodealliance/jco-transpile");
    const { componentEmbed, componentNew } = await import("@bytecodealliance/jco-transpile/wasm-tools");
    const component = await componentNew(await componentEmbed({ binary: coreModule, witPath: WIT }));
    const { files } = await transpileBytes(component, {
      name: "gyre",
      outDir: "component",
      instantiation: "sync",
      nodejsCompat: false,
      emitTypescriptDeclarations: false,
      minify: profile !== "debug",
    });
    return { "gyre.wasm": component, ...files };
  });
}
