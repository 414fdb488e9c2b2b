// Bundles the JavaScript command line. Node takes about a millisecond for each module that it loads, and a small build
// needs some thirty.

import { posix } from "node:path";
import { cached, digestOfFiles } from "./cache.mjs";

/** @import { Files } from "./files.mjs" */

const ENTRIES = ["cli/gyre", "workers/worker"];
/** These are large, or only Deno can parse them. */
const LEFT_APART = /^\/(explain\/viewer|deno\/(compiler|text-parser))\.js$/;
/** What a build on one thread needs. With their imports, they make one file. */
const ALWAYS_LOADED = /^\/(cli\/(build|engine|job)|command-line\/invocation|version)\.js$/;

/**
 * Importing one of Node's modules reads all its exports, and some of those load more, as `fs` does the streams.
 * @param {string} code @returns {string}
 */
function withLazyBuiltins(code) {
  return code.replace(/^import (?:\* as ([\w$]+)|(\{.*\})) from ("node:[\w/]+");$/gm, (_, whole, names, id) => {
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
      if (id === "/component/gyre.js") return "/bindings/index.js";
      return LEFT_APART.test(id) ? { id: `..${id}`, external: true } : id;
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
        codeSplitting: { groups: [{ name: "common", test: ALWAYS_LOADED }] },
        minifyInternalExports: false,
      },
    });
    const chunks = output.filter((file) => file.type === "chunk");
    return Object.fromEntries(chunks.map(({ fileName, code }) => [fileName, Buffer.from(withLazyBuiltins(code))]));
  });
}
