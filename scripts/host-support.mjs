// Asks the compiler that was just built for what the JavaScript hosts need before they load it, or without it: the names
// of the targets, the add-on through which Node and Deno load native code, and its own code for the command line.

import { cached, digestOfFiles } from "./cache.mjs";
import { importFiles } from "./files.mjs";

/** @import { Files } from "./files.mjs" */
/** @import { Interfaces } from "../host/bindings/index.js" */
/** @import { Manifest } from "../host/self-compiled/library.js" */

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
    // The other builds are for work on Gyre, where a fault in its code must not break the tool that shows it.
    const selfCompiled =
      profile === "release" ? ARCHITECTURES.map((name) => compileItself(compiler, coreModule, name)) : [];
    return Object.assign(Object.fromEntries(bridges), ...selfCompiled, { "targets.js": targets });
  });
}

/** @param {Interfaces["compiler"]} compiler @param {Uint8Array} coreModule @param {string} architecture @returns {Files} */
function compileItself(compiler, coreModule, architecture) {
  const options = new compiler.Options();
  options.setTarget(architecture);
  options.setEmit("raw");
  options.setGuardRegions(true);
  options.setStrip(true);
  options.setVerification(true);
  const compilation = new compiler.Compilation(options);
  compilation.feed(coreModule);
  compilation.analyze();
  compilation.link();
  /** @type {Manifest} */
  const manifest = { layout: compilation.rawLayout(), exports: compilation.rawExports() };
  const { codeSize, constantsSize } = manifest.layout;
  return {
    [`self-compiled/${architecture}.raw`]: Buffer.concat([compilation.read(codeSize), compilation.read(constantsSize)]),
    [`self-compiled/${architecture}.json`]: Buffer.from(JSON.stringify(manifest)),
  };
}
