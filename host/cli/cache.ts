// The executables that `run` has built, named by a digest of all that decides their bytes. The least recently run go
// first. A cache that cannot be used is no error: the caller builds elsewhere.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { BUILD_DIGEST } from "../build-digest.js";
import { executableExtension } from "../entry/command-line/outputs.js";
import type { CompileOptions } from "../options.js";
import { cacheDirectory, PRIVATE_MODE } from "./cache-directory.js";

const MOST_BYTES = 1 << 30;
const MOST_ENTRIES = 256;
/** Ends the name of one whose guest can open files and has no directory. */
const LACKS_DIRECTORY = "-no-directory";
/** The cache's own files, and those that a killed build has left. */
const OWN_NAME = /^([0-9a-f]{64}|\.gyre-)/;
const IN_USE: unknown[] = ["EBUSY", "EPERM"];

export interface Executable {
  path: string;
  lacksDirectory: boolean;
}

export class CacheEntry {
  private constructor(
    private readonly directory: string,
    private readonly key: string,
    private readonly extension: string,
  ) {}

  static open(chunks: readonly Uint8Array[], options: CompileOptions & { target: string }): CacheEntry | undefined {
    const hash = createHash("sha256").update(JSON.stringify([BUILD_DIGEST, options], digestBytes));
    for (const chunk of chunks) hash.update(chunk);
    const directory = cacheDirectory();
    try {
      if (!directory) return undefined;
      fs.mkdirSync(directory, { recursive: true, mode: PRIVATE_MODE });
      fs.accessSync(directory, fs.constants.W_OK);
      return new CacheEntry(directory, hash.digest("hex"), executableExtension(options.target));
    } catch {
      return undefined;
    }
  }

  executable(lacksDirectory: boolean): Executable {
    const name = this.key + (lacksDirectory ? LACKS_DIRECTORY : "") + this.extension;
    return { path: join(this.directory, name), lacksDirectory };
  }

  find(): Executable | undefined {
    const found = [this.executable(false), this.executable(true)].find(({ path }) => fs.existsSync(path));
    if (found) fs.utimesSync(found.path, new Date(), new Date());
    return found;
  }

  /** Keeps this entry, whatever its size. */
  evictOthers(): void {
    const files = fs.readdirSync(this.directory).flatMap((name) => {
      const stats = OWN_NAME.test(name) && fs.statSync(join(this.directory, name), { throwIfNoEntry: false });
      return stats ? [{ name, size: stats.size, time: stats.mtimeMs }] : [];
    });
    let bytes = 0;
    for (const [index, { name, size }] of files.sort((a, b) => b.time - a.time).entries()) {
      bytes += size;
      const isSurplus = bytes > MOST_BYTES || index >= MOST_ENTRIES;
      if (isSurplus && !name.startsWith(this.key)) removeUnlessInUse(join(this.directory, name));
    }
  }
}

/** Windows keeps a file that is running, which a later `run` can then remove. */
function removeUnlessInUse(path: string): void {
  try {
    fs.rmSync(path, { force: true });
  } catch (error) {
    if (!IN_USE.includes((error as NodeJS.ErrnoException).code)) throw error;
  }
}

/** A preloaded module, a profile or an embedded file counts by its content. */
function digestBytes(_key: string, value: unknown): unknown {
  return value instanceof Uint8Array ? createHash("sha256").update(value).digest("hex") : value;
}
