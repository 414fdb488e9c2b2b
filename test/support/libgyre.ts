// libgyre for the tests that link it, made once for each target from the release build.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cached } from "../../scripts/cache.mjs";
import { digest, fromRoot, writeWhole } from "../../scripts/files.mjs";
import { buildLibgyre } from "../../scripts/libgyre.mjs";
import { packageDirectory } from "./gyre";

/** Gives the directory of `gyre.h`, `libgyre.a` and `libgyre.so`. */
export async function libgyreFor(target: string): Promise<string> {
  const built = await packageDirectory("release");
  const files = await cached(`libgyre ${target}`, digest(readFileSync(join(built, "gyre.wasm"))), (read) => {
    read("assembly/runtime/jit/c/jit.h");
    return buildLibgyre(built, target);
  });
  const directory = fromRoot(`build/test-libgyre/${target}`);
  for (const [name, content] of Object.entries(files)) writeWhole(join(directory, name), content);
  return directory;
}
