// Asks the compiler that was just built for what the JavaScript hosts need before they load it, or without it: the names
// of the targets, the add-on through which Node and Deno load native code, and its own code for the command line.

import { cached, digestOfFiles } from "./cache.mjs";
import { importFiles } from "./files.mjs";
import { ARCHITECTURES, compileItself } from "./self-compiled.mjs";

/** @import { Files } from "./files.mjs" */

/**
 * @param {string} profile @param {Uint8Array} coreModule @param {Uint8Array} whole As `compileItself` takes it.
 * @param {Files} modules The hosts. @returns {Promise<Files>}
 */
export function buildHostSupport(profile, coreModule, whole, modules) {
  const bindings = Object.fromEntries(Object.entries(modules).filter(([name]) => name.startsWith("bindings/")));
  return cached(`${profile} bridges`, digestOfFiles({ coreModule, whole, ...bindings }), async () => {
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
    // The other builds are for work on Gyre, where a fault in its code must not break the tool that shows it.
    const selfCompiled = profile === "release" ? ARCHITECTURES.map((name) => compileItself(compiler, whole, name)) : [];
    return Object.assign(Object.fromEntries(bridges), ...selfCompiled, { "targets.js": targets });
  });
}
