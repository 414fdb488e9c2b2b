// Makes a profile of the WASI command compiling itself, which guides the native builds of Gyre.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fromRoot } from "./files.mjs";

export const TRAINING_PROFILE = "gyre.profile";

/**
 * @param {Uint8Array} executable For this machine. It is granted its working directory, and counts into `TRAINING_PROFILE`.
 * @param {Uint8Array} module What that was made of. @param {string} target Its back end is the one that gets to run.
 * @returns {Buffer}
 */
export function trainOnItself(executable, module, target) {
  const directory = mkdtempSync(fromRoot("build/training-"));
  try {
    // Windows needs the extension, and Linux does not mind it.
    const path = join(directory, "gyre.exe");
    writeFileSync(path, executable, { mode: 0o755 });
    writeFileSync(join(directory, "gyre.wasm"), module);
    const flags = ["--target", target, "--unknown-imports", "trap", "--quiet", "-o", "out"];
    execFileSync(path, ["build", "gyre.wasm", ...flags], { cwd: directory });
    return readFileSync(join(directory, TRAINING_PROFILE));
  } finally {
    rmSync(directory, { recursive: true });
  }
}

/** @param {string} build A package's directory. @param {string} target @returns {Buffer} For its `gyre-cli.core.wasm`. */
export function profileOfCommand(build, target) {
  const module = join(build, "gyre-cli.core.wasm");
  const words = ["build", module, "--dir", ".", "--profile-generate", TRAINING_PROFILE, "--quiet", "-o", "-"];
  const executable = execFileSync(process.execPath, [join(build, "cli/gyre.js"), ...words], { maxBuffer: Infinity });
  return trainOnItself(executable, readFileSync(module), target);
}
