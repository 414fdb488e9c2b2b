// Native Gyre: the WASI command, compiled by Gyre under Node.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runExecutable } from "./executable.mjs";
import { buildDirectory, buildWords, describeOutput, failureOf, versionOf } from "./gyre.mjs";

/** @type {string | undefined} */
let executable;

/** Made once, and removed when this process ends. @returns {string} */
function nativeGyre() {
  if (executable) return executable;
  const directory = mkdtempSync(join(tmpdir(), "gyre-self-hosted-"));
  process.on("exit", () => rmSync(directory, { recursive: true, force: true }));
  const path = join(directory, "gyre");
  const [gyre, command] = ["cli/gyre.js", "gyre-cli.core.wasm"].map((name) => join(buildDirectory(), name));
  execFileSync(process.execPath, [gyre, "build", command, "--dir", "/", "--quiet", "-o", path]);
  executable = path;
  return path;
}

/** @param {string[]} flags For `gyre build`. @returns {import("./contender.mjs").Contender} */
export function selfHosted(flags = []) {
  const compiler = nativeGyre();
  return {
    name: "Native Gyre",
    version: versionOf(flags),
    async compile(job) {
      const path = join(job.scratch, "executable-of-native-gyre");
      const args = ["gyre", ...buildWords(job, path, flags)];
      const { status, seconds } = runExecutable(compiler, { ...job, args });
      if (status !== 0) throw failureOf(job, readFileSync(job.stderr, "utf8") || `exited with ${status}`);
      return { seconds, ...describeOutput(job, path) };
    },
  };
}
