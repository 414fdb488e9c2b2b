// Runs a build step only when something that it read last time has changed.

import { deserialize, serialize } from "node:v8";
import { digest, fromRoot, readIfPresent, readTree, writeWhole } from "./files.mjs";

/** @import { Files } from "./files.mjs" */
/** @typedef {(path: string) => Buffer | null} Read Reads a file, and makes the step depend on it. */
/** @typedef {{ key: string, inputs: Record<string, string | null>, files: Files }} Entry */

/** @param {Files} files @returns {string} */
export function digestOfFiles(files) {
  return digest(JSON.stringify(Object.entries(files).map(([path, content]) => [path, digest(content)])));
}

/** @param {Uint8Array | null} content @returns {string | null} */
function fingerprint(content) {
  return content && digest(content);
}

/** Every step depends on the build's own code and on the versions of its tools. @returns {string} */
function toolsDigest() {
  return digestOfFiles(readTree(fromRoot("scripts"))) + fingerprint(readIfPresent(fromRoot("package-lock.json")));
}

/** @param {Entry} entry @param {string} key @returns {boolean} */
function isFresh(entry, key) {
  const isUnchanged = (/** @type {string} */ path) => fingerprint(readIfPresent(fromRoot(path))) === entry.inputs[path];
  return entry.key === key && Object.keys(entry.inputs).every(isUnchanged);
}

/**
 * @param {string} name Names the step; only its latest result is kept.
 * @param {string} settings Whatever the result depends on besides the files read.
 * @param {(read: Read) => Promise<Files>} produce
 * @returns {Promise<Files>}
 */
export async function cached(name, settings, produce) {
  const entryPath = fromRoot(`build/cache/${digest(name)}`);
  const key = digest(toolsDigest() + settings);
  const stored = readIfPresent(entryPath);
  /** @type {Entry | null} */
  const entry = stored && deserialize(stored);
  if (entry && isFresh(entry, key)) return entry.files;

  /** @type {Entry["inputs"]} */
  const inputs = {};
  const files = await produce((path) => {
    const content = readIfPresent(fromRoot(path));
    inputs[path] = fingerprint(content);
    return content;
  });
  writeWhole(entryPath, serialize({ key, inputs, files }));
  return files;
}
