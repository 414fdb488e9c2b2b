// The executables that `run` has built, named by a digest of all that decides their bytes. The least recently run go
// first. A cache that cannot be used is no error: the caller builds elsewhere.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { isAbsolute, join } from "node:path";
import { BUILD_DIGEST } from "../build-digest.js";
import type { CompileOptions } from "../options.js";
import { environmentVariable } from "./terminal.js";

const MOST_BYTES = 1 << 30;
const MOST_ENTRIES = 256;
/** An executable holds the values of its variables, which may be secrets. */
const PRIVATE_MODE = 0o700;
/** Ends the name of one whose guest can open files and has no directory. */
const LACKS_DIRECTORY = "-no-directory";
/** The cache's own files, and those that a killed build has left. */
const OWN_NAME = /^([0-9a-f]{64}|\.gyre-)/;

export interface Executable {
  path: string;
  lacksDirectory: boolean;
}

export class CacheEntry {
  private constructor(
    private readonly directory: string,
    private readonly key: string,
  ) {}

  static open(chunks: readonly Uint8Array[], options: CompileOptions): CacheEntry | undefined {
    const hash = createHash("sha256").update(JSON.stringify([BUILD_DIGEST, options], digestBytes));
    for (const chunk of chunks) hash.update(chunk);
    const directory = cacheDirectory();
    try {
      if (!directory) return undefined;
      fs.mkdirSync(directory, { recursive: true, mode: PRIVATE_MODE });
      fs.accessSync(directory, fs.constants.W_OK);
      return new CacheEntry(directory, hash.digest("hex"));
    } catch {
      return undefined;
    }
  }

  executable(lacksDirectory: boolean): Executable {
    return { path: join(this.directory, this.key + (lacksDirectory ? LACKS_DIRECTORY : "")), lacksDirectory };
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
      if (isSurplus && !name.startsWith(this.key)) fs.rmSync(join(this.directory, name), { force: true });
    }
  }
}

/** A preloaded module or an embedded file counts by its content. */
function digestBytes(_key: string, value: unknown): unknown {
  return value instanceof Uint8Array ? createHash("sha256").update(value).digest("hex") : value;
}

/** By the XDG base directory specification, which ignores a relative path. */
function cacheDirectory(): string | undefined {
  const [base, home] = [environmentVariable("XDG_CACHE_HOME"), environmentVariable("HOME")];
  if (base && isAbsolute(base)) return join(base, "gyre");
  return home && join(home, ".cache/gyre");
}
