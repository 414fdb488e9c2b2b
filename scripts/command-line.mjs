// Bundles the JavaScript command line. Node takes about a millisecond for each module that it loads, and a small build
// needs some thirty.

import { posix } from "node:path";
import { cached, digestOfFiles } from "./cache.mjs";
import { demandPatchSite, patch } from "./patch.mjs";

/** @import { Files } from "./files.mjs" */

const ENTRIES = ["cli/gyre", "workers/worker"];
/** These are large, or only Deno can parse them. */
const LEFT_APART = ["/explain/viewer.js", "/deno/core-module.js", "/deno/text-parser.js"];
/** What a build on one thread needs. With their imports, they make one file. */
const ALWAYS_LOADED = ["cli/build", "cli/engine", "cli/job", "entry/command-line/invocation", "version", "targets"].map(
  (name) => `/${name}.js`,
);
const BUILTIN_IMPORT = /^import (?:\* as ([\w$]+)|(\{.*\})) from ("node:[\w/]+");$/gm;

/**
 * Importing one of Node's modules reads all its exports, and some of those load more, as `fs` does the streams.
 * @param {{ fileName: string, code: string, imports: string[] }} chunk @returns {string}
 */
function withLazyBuiltins({ fileName, code, imports }) {
  if (!imports.some((id) => id.startsWith("node:"))) return code;
  return patch(`Rolldown's ${fileName}`, code, BUILTIN_IMPORT, (_, whole, names, id) => {
    return `const ${whole ?? names.replaceAll(" as ", ": ")} = process.getBuiltinModule(${id});`;
  });
}

/**
 * Every file of the bundle lies one directory deep, as its sources do, so their relative URLs hold.
 * @param {string} profile @param {Files} modules The package's JavaScript. @returns {Promise<Files>}
 */
export function bundleCommandLine(profile, modules) {
  return cached(`${profile} command line`, digestOfFiles(modules), async () => {
    const { build } = await import("rolldown");
    /** @param {string} source @param {string} [importer] */
    const resolveId = (source, importer = "/") => {
      if (source.startsWith("node:")) return { id: source, external: true, moduleSideEffects: false };
      const id = posix.resolve(posix.dirname(importer), source);
      return LEFT_APART.includes(id) ? { id: `..${id}`, external: true } : id;
    };
    const load = (/** @type {string} */ id) => modules[id.slice(1)]?.toString();
    const { output } = await build({
      input: Object.fromEntries(ENTRIES.map((name) => [name, `/${name}.js`])),
      cwd: "/",
      plugins: [{ name: "built files", resolveId, load }],
      makeAbsoluteExternalsRelative: false,
      write: false,
      output: {
        chunkFileNames: "bundle/[name].js",
        codeSplitting: { groups: [{ name: "common", test: (id) => ALWAYS_LOADED.includes(id) }] },
        minifyInternalExports: false,
      },
    });
    const chunks = output.filter((file) => file.type === "chunk");
    const bundled = chunks.flatMap((chunk) => chunk.moduleIds);
    for (const id of ALWAYS_LOADED) demandPatchSite(bundled.includes(id), "the command line's bundle", id);
    return Object.fromEntries(chunks.map((chunk) => [chunk.fileName, Buffer.from(withLazyBuiltins(chunk))]));
  });
}
