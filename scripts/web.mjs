// Bundles web/: the viewer that `gyre explain` puts into its pages, and the playground's site.

import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { cached, digestOfFiles } from "./cache.mjs";
import { fromRoot, readTree } from "./files.mjs";

/** @import { Files } from "./files.mjs" */

const BUNDLED_LIBRARIES = ["@dagrejs/dagre", "@dagrejs/graphlib"];
const VIEWER_STYLES = ["theme", "layout", "rows", "graph", "allocation"].map((name) => `web/viewer/styles/${name}.css`);
/** What host/ imports, but only a built package has. */
const MADE_BY_THE_BUILD = /^(entry|support)[/\\]|^bindings[/\\]description/;
const SITE_COMPONENTS = /^(gyre\.core\.wasm|wasm-tools\..*)$/;

/** @param {string} path @returns {string} */
function text(path) {
  return readFileSync(fromRoot(path), "utf8");
}

/** @returns {string} */
function licences() {
  return BUNDLED_LIBRARIES.map((name) => `${name}\n\n${text(`node_modules/${name}/LICENSE`)}`).join("\n");
}

/** @param {string} input @param {"iife" | "esm"} format @param {string} [built] @returns {Promise<string>} */
async function bundle(input, format, built = "") {
  const { build } = await import("rolldown");
  /** @param {string} source @param {string} [importer] @returns {string | undefined} */
  const resolveId = (source, importer = "") => {
    const path = relative(fromRoot("host"), join(dirname(importer), source));
    return MADE_BY_THE_BUILD.test(path) ? join(built, path) : undefined;
  };
  const { output } = await build({
    input: fromRoot(input),
    platform: "browser",
    moduleTypes: { ".wat": "text" },
    plugins: [{ name: "built files", resolveId }],
    write: false,
    output: { format, minify: true },
  });
  // HTML does not keep control characters, which a string may hold, as Dagre's do.
  return output[0].code.replace(
    /[^\P{Cc}\n]/gu,
    (letter) => `\\x${letter.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

/** A page travels alone, so its script carries the licences too. @returns {Promise<Files>} */
export function buildViewer() {
  const sources = { ...readTree(fromRoot("web/viewer")), ...readTree(fromRoot("host/explain")) };
  return cached("viewer", digestOfFiles(sources), async () => {
    const script = `/*\n${licences()}*/\n${await bundle("web/viewer/page.ts", "iife")}`;
    const exports = { SCRIPT: script, STYLE: VIEWER_STYLES.map(text).join("\n") };
    const module = Object.entries(exports).map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`);
    return { "explain/viewer.js": Buffer.from(module.join("")), "explain/viewer.LICENSE": Buffer.from(licences()) };
  });
}

/** @param {string} built The directory of a built package. @returns {Promise<Files>} */
export async function buildPlayground(built) {
  const components = Object.entries(readTree(join(built, "component"))).filter(([name]) => SITE_COMPONENTS.test(name));
  const texts = {
    "index.html": text("web/playground/index.html"),
    "style.css": [...VIEWER_STYLES, "web/playground/playground.css"].map(text).join("\n"),
    "scripts/main.js": await bundle("web/playground/main.ts", "esm"),
    "scripts/main.LICENSE": licences(),
    "scripts/worker.js": await bundle("web/playground/worker.ts", "esm", built),
  };
  return Object.fromEntries([
    ...Object.entries(texts).map(([path, content]) => [path, Buffer.from(content)]),
    ...components.map(([name, content]) => [`component/${name}`, content]),
  ]);
}
