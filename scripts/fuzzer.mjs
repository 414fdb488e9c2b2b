// Bundles fuzz/ against the debug build, whose assertions and verifiers find faults that no result would show.

import { dirname, isAbsolute, join, relative } from "node:path";
import { build as bundle } from "rolldown";
import { fromRoot } from "./files.mjs";
import { build } from "./package.mjs";

/** @returns {Promise<string>} The fuzzer's entry. */
export async function buildFuzzer() {
  return bundleFuzzer(process.env.GYRE_BUILD ?? (await build("debug")), fromRoot("build/fuzzer/main.js"));
}

/** @param {string} built The package to fuzz. @param {string} file @returns {Promise<string>} That file. */
export async function bundleFuzzer(built, file) {
  /** @param {string} source @param {string} [importer] @returns {string | { id: string, external: "absolute" | true } | undefined} */
  const resolveId = (source, importer = "") => {
    if (source === "#samples") return fromRoot("test/fuzz/samples.ts");
    if (isAbsolute(source)) return undefined;
    if (!source.startsWith(".")) return { id: source, external: true };
    const path = join(dirname(importer), source);
    // Scripts find their files by their own place, so they stay there.
    if (path.endsWith(".mjs")) return { id: path, external: "absolute" };
    const inHost = relative(fromRoot("host"), path);
    // Only the build has what the hosts share with the compiler.
    if (inHost.startsWith("..") || !(importer.startsWith(fromRoot("fuzz")) || inHost.startsWith("model/")))
      return undefined;
    return { id: join(built, inHost), external: "absolute" };
  };
  await bundle({
    input: fromRoot("fuzz/main.ts"),
    platform: "node",
    plugins: [{ name: "built files", resolveId }],
    output: { file },
  });
  return file;
}
