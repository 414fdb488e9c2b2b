// Writes into build/generated/ all that the sources import and that follows from the WIT, the table of flags and the
// package's version.

import { generateHostTypes } from "./component.mjs";
import { componentExports, recordClasses } from "./component-exports.mjs";
import { fromRoot, importFiles, writeTree } from "./files.mjs";
import { buildSharedSources, VERSION_SOURCE } from "./host.mjs";
import { optionDeclarations, optionSetters } from "./option-sources.mjs";
import { describeWit } from "./wit.mjs";

/** @import { Files } from "./files.mjs" */

/** @param {Record<string, string>} sources @returns {Files} */
function asFiles(sources) {
  const notice = "// The build writes this file: see scripts/generated.mjs.\n\n";
  return Object.fromEntries(Object.entries(sources).map(([name, text]) => [name, Buffer.from(notice + text)]));
}

/** @returns {Promise<Files>} What the package has of it. */
export async function generateSources() {
  const wit = await describeWit();
  const shared = await buildSharedSources();
  const { allFlags, Kind } = /** @type {typeof import("../host/entry/command-line/flags.js")} */ (
    await importFiles(shared, "entry/command-line/flags.js")
  );
  const flags = allFlags(false, []);
  const packaged = {
    ...shared,
    ...(await generateHostTypes()),
    ...asFiles({
      "compile-options.d.ts": optionDeclarations(flags, Kind),
      "bindings/description.js": `export const DESCRIPTION = ${JSON.stringify(wit)};\n`,
    }),
  };
  writeTree(fromRoot("build/generated"), {
    ...Object.fromEntries(
      Object.entries(packaged).filter(([name]) => name.endsWith(".d.ts") && name !== "version.d.ts"),
    ),
    ...asFiles({
      "version.ts": VERSION_SOURCE,
      "component-exports.ts": componentExports(wit),
      "wit-records.ts": recordClasses(wit),
      "option-setters.ts": optionSetters(flags, wit),
    }),
  });
  return packaged;
}
