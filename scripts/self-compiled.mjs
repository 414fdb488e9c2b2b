// Has the compiler make the native code that the command line runs in its place, guided by a profile of its own work.

import { TRAINING_PROFILE, trainOnItself } from "./training.mjs";

/** @import { Files } from "./files.mjs" */
/** @import { Interfaces } from "../host/bindings/index.js" */
/** @import { Manifest } from "../host/self-compiled/library.js" */
/** @typedef {Interfaces["compiler"]} Compiler */

/** As `process.arch` names them. */
export const ARCHITECTURES = ["x64", "arm64"];

/**
 * @param {Compiler} compiler
 * @param {Uint8Array} whole Has both the library's exports and the WASI command's. Only a command can make a profile, and
 *   that serves only the same code.
 * @param {string} architecture @returns {Files}
 */
export function compileItself(compiler, whole, architecture) {
  const options = new compiler.Options();
  options.setTarget(architecture);
  options.setEmit("raw");
  options.setGuardRegions(true);
  options.setStrip(true);
  options.setVerification(true);
  // No other system runs this code, so a package that is built there does without the profile.
  if (process.platform === "linux" && ARCHITECTURES.includes(process.arch))
    options.setProfileUse(profileOf(compiler, whole, architecture));
  const compilation = analyze(compiler, whole, options);
  compilation.link();
  /** @type {Manifest} */
  const manifest = { layout: compilation.rawLayout(), exports: compilation.rawExports() };
  const { codeSize, constantsSize } = manifest.layout;
  return {
    [`self-compiled/${architecture}.raw`]: Buffer.concat([compilation.read(codeSize), compilation.read(constantsSize)]),
    [`self-compiled/${architecture}.json`]: Buffer.from(JSON.stringify(manifest)),
  };
}

/** @param {Compiler} compiler @param {Uint8Array} whole @param {string} target */
function profileOf(compiler, whole, target) {
  const options = new compiler.Options();
  options.setTarget(process.arch);
  options.setTrapUnknownImports(true);
  options.addDirectory(".", ".");
  options.setProfileGenerate(TRAINING_PROFILE);
  const compilation = analyze(compiler, whole, options);
  return trainOnItself(compilation.read(Number(compilation.link())), whole, target);
}

/** @param {Compiler} compiler @param {Uint8Array} module @param {InstanceType<Compiler["Options"]>} options */
function analyze(compiler, module, options) {
  const compilation = new compiler.Compilation(options);
  compilation.feed(module);
  compilation.analyze();
  return compilation;
}
