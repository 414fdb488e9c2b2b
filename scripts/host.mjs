// Turns host/ into JavaScript and declarations. Checking it is the lint's job.

import { cached, digestOfFiles } from "./cache.mjs";
import { fromRoot, readTree } from "./files.mjs";

/** @import { Files } from "./files.mjs" */

/** @returns {Promise<Files>} */
export function buildHost() {
  const sources = readTree(fromRoot("host"));
  return cached("host", digestOfFiles(sources), async () => {
    const { default: ts } = await import("typescript");
    const compilerOptions = { target: ts.ScriptTarget.ES2023, module: ts.ModuleKind.ESNext };
    /** @type {Files} */
    const files = {};
    for (const [fileName, content] of Object.entries(sources)) {
      if (!fileName.endsWith(".ts")) continue;
      const source = Buffer.from(content).toString();
      const stem = fileName.slice(0, -".ts".length);
      files[`${stem}.js`] = Buffer.from(ts.transpileModule(source, { fileName, compilerOptions }).outputText);
      files[`${stem}.d.ts`] = Buffer.from(ts.transpileDeclaration(source, { fileName, compilerOptions }).outputText);
    }
    return files;
  });
}
