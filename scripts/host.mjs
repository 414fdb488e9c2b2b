// Turns host/, and the parts of assembly/ that it shares, such as the command line's grammar, into JavaScript and declarations.
// Checking them is the lint's job.

import { readFileSync } from "node:fs";
import { cached, digestOfFiles } from "./cache.mjs";
import { fromRoot, readTree } from "./files.mjs";

/** @import { Files } from "./files.mjs" */

/** These parts of assembly/ are written so that both asc and tsc compile them. */
const SHARED = ["entry/command-line/", "support/text/", "support/list-limit.ts", "model/trees/"];

/** @type {string} */
export const VERSION = JSON.parse(readFileSync(fromRoot("package.json"), "utf8")).version;
export const VERSION_SOURCE = `export const VERSION: string = "${VERSION}";\n`;

/** @returns {Promise<Files>} */
export function buildHost() {
  return transpile("host", readTree(fromRoot("host")));
}

/** @returns {Promise<Files>} */
export function buildSharedSources() {
  const sources = Object.entries(readTree(fromRoot("assembly")))
    .filter(([name]) => SHARED.some((start) => name.startsWith(start)))
    .map(([name, source]) => [name, asTypeScript(source)]);
  return transpile("shared sources", { ...Object.fromEntries(sources), "version.ts": Buffer.from(VERSION_SOURCE) });
}

/** Gives imports the extension that JavaScript needs, numbers their type there, and enums an object. @param {Uint8Array} source */
function asTypeScript(source) {
  const text = Buffer.from(source).toString();
  const typed = text.replace(/\b(i32|u32|f64)\b/g, "number").replaceAll("const enum", "enum");
  return Buffer.from(typed.replace(/(from "\.[\w./-]+)"/g, '$1.js"'));
}

/** @param {string} name @param {Files} sources @returns {Promise<Files>} */
export function transpile(name, sources) {
  return cached(name, digestOfFiles(sources), async () => {
    const { default: ts } = await import("typescript");
    const compilerOptions = { target: ts.ScriptTarget.ES2023, module: ts.ModuleKind.ESNext };
    /** @type {Files} */
    const files = {};
    for (const [fileName, content] of Object.entries(sources)) {
      if (fileName.endsWith(".js")) files[fileName] = content;
      if (!fileName.endsWith(".ts") || fileName.endsWith(".d.ts")) continue;
      const source = Buffer.from(content).toString();
      const stem = fileName.slice(0, -".ts".length);
      files[`${stem}.js`] = Buffer.from(ts.transpileModule(source, { fileName, compilerOptions }).outputText);
      files[`${stem}.d.ts`] = Buffer.from(ts.transpileDeclaration(source, { fileName, compilerOptions }).outputText);
    }
    return files;
  });
}
