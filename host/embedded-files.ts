// Hands the files of the `embed` option to the component.

import type { Options } from "./component/interfaces/gyre-compiler-compiler.js";
import { CHUNK_BYTES } from "./core.js";
import type { EmbeddedEntry, OptionValues } from "./option-values.js";

export type EmbeddedDirectory = OptionValues["Embedded"][number];

/** A `Map` or a list in the place of `files` would pass for an empty or a numbered directory. */
export function isEmbeddedDirectory(directory: EmbeddedDirectory): boolean {
  if (typeof directory?.guest !== "string") return false;
  const { files } = directory;
  return Object(files) === files && !(Symbol.iterator in files) && Object.values(files).every(isEntry);
}

function isEntry(entry: EmbeddedEntry): boolean {
  if (typeof entry === "string" || entry instanceof Uint8Array) return true;
  if (Object(entry) !== entry) return false;
  return "link" in entry ? typeof entry.link === "string" : entry.directory === true;
}

export function passEmbeddedFiles(files: EmbeddedDirectory["files"], resource: Options): void {
  for (const [path, entry] of Object.entries(files)) {
    if (typeof entry === "string") passFile(path, new TextEncoder().encode(entry), resource);
    else if (entry instanceof Uint8Array) passFile(path, entry, resource);
    else if ("link" in entry) resource.addEmbeddedLink(path, entry.link);
    else resource.addEmbeddedDirectory(path);
  }
}

function passFile(path: string, bytes: Uint8Array, resource: Options): void {
  resource.addEmbeddedFile(path, bytes.subarray(0, CHUNK_BYTES));
  for (let start = CHUNK_BYTES; start < bytes.length; start += CHUNK_BYTES)
    resource.extendEmbeddedFile(bytes.subarray(start, start + CHUNK_BYTES));
}
