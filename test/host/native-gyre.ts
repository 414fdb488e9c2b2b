import { writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { importBuilt, packageDirectory, temporaryDirectory } from "../support";

/** Builds the WASI command as an executable that is granted its working directory, and returns its path. */
export async function nativeGyre(options = {}): Promise<string> {
  const { compile } = await importBuilt(undefined, "release");
  const module = await readFile(join(await packageDirectory("release"), "gyre-cli.core.wasm"));
  const path = join(temporaryDirectory(), "gyre");
  writeFileSync(path, await compile(module, { directories: [{ host: "." }], ...options }), { mode: 0o755 });
  return path;
}
