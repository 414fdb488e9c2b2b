// Asks the compiler that was just built for what the JavaScript hosts need before they load it, or without it: the names
// of the targets, and the add-on through which Node and Deno load native code.

import { cached, digestOfFiles } from "./cache.mjs";
import { importFiles } from "./files.mjs";

/** @import { Files } from "./files.mjs" */

/** As `process.arch` names them. */
const ARCHITECTURES = ["x64", "arm64"];

/** @param {string} profile @param {Uint8Array} coreModule @param {Files} modules The hosts. @returns {Promise<Files>} */
export function buildHostSupport(profile, coreModule, modules) {
  const bindings = Object.fromEntries(Object.entries(modules).filter(([name]) => name.startsWith("bindings/")));
  return cached(`${profile} bridges`, digestOfFiles({ coreModule, ...bindings }), async () => {
    const { Component } = /** @type {typeof import("../host/bindings/index.js")} */ (
      await importFiles(bindings, "bindings/index.js")
    );
    const module = new WebAssembly.Module(Buffer.from(coreModule));
    const { compiler, hosts } = new Component((imports) => new WebAssembly.Instance(module, imports)).interfaces;
    const bridges = ARCHITECTURES.map((architecture) => {
      const options = new compiler.Options();
      options.setTarget(architecture);
      options.setVerification(true);
      return [`native/bridge-${architecture}.node`, hosts.nodeBridge(options)];
    });
    const targets = Buffer.from(`export const TARGETS = ${JSON.stringify(hosts.targets())};\n`);
    return { ...Object.fromEntries(bridges), "targets.js": targets };
  });
}
