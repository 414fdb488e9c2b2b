// File helpers for the build. Several builds may run at once in one checkout, so every write is a rename.

import { createHash, randomUUID } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

/** @typedef {Record<string, Uint8Array>} Files Contents by relative path. */

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** @param {string} path @returns {string} */
export function fromRoot(path) {
  return resolve(ROOT, path);
}

/** The way back, with `/` on any system. @param {string} path @returns {string} */
export function withinRoot(path) {
  return relative(ROOT, path).replaceAll(sep, "/");
}

/** @param {string | Uint8Array} content @returns {string} */
export function digest(content) {
  return createHash("sha256").update(content).digest("hex");
}

/** @param {string} path @returns {Buffer | null} */
export function readIfPresent(path) {
  return existsSync(path) ? readFileSync(path) : null;
}

/** Every file below a directory, by relative path with `/`. @param {string} directory @returns {Files} */
export function readTree(directory) {
  const paths = readdirSync(directory, { recursive: true, encoding: "utf8" }).sort();
  const files = paths.filter((path) => statSync(join(directory, path)).isFile());
  return Object.fromEntries(files.map((path) => [path.replaceAll(sep, "/"), readFileSync(join(directory, path))]));
}

/** Leaves an unchanged file alone, and makes a script executable. @param {string} path @param {Uint8Array} content */
export function writeWhole(path, content) {
  if (readIfPresent(path)?.equals(content)) return;
  const isScript = Buffer.from(content.subarray(0, 2)).toString() === "#!";
  const temporary = `${path}.${randomUUID()}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(temporary, content, { mode: isScript ? 0o755 : 0o644 });
  renameSync(temporary, path);
}

/** @param {string} directory @param {Files} files */
export function writeTree(directory, files) {
  for (const [path, content] of Object.entries(files)) writeWhole(join(directory, path), content);
}

/** Loads JavaScript that the build has made but not yet installed. @param {Files} files @param {string} entry @returns {Promise<unknown>} */
export async function importFiles(files, entry) {
  const directory = mkdtempSync(join(tmpdir(), "gyre-build-"));
  try {
    writeTree(directory, { ...files, "package.json": Buffer.from('{ "type": "module" }') });
    return await import(pathToFileURL(join(directory, entry)).href);
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
