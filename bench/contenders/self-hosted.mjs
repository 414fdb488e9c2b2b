// Native Gyre: the WASI command, compiled by Gyre under Node with a profile, as `npm run build:native` does it.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { profileOfCommand } from "../../scripts/training.mjs";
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
  const words = ["build", command, "--dir", "/", "--profile-use", "-", "--quiet", "-o", path];
  execFileSync(process.execPath, [gyre, ...words], { input: profileOfCommand(buildDirectory(), process.arch) });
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
