// Installs the development dependencies unless the pinned versions are there, so that a fresh clone needs no first step.

import { spawnSync } from "node:child_process";
import { fromRoot, ROOT, readIfPresent } from "./files.mjs";

/** @param {string} directory @returns {{ version?: string, devDependencies?: Record<string, string> }} */
function manifestOf(directory) {
  return JSON.parse(readIfPresent(fromRoot(`${directory}/package.json`))?.toString() ?? "{}");
}

const wanted = Object.entries(manifestOf(".").devDependencies ?? {});
if (wanted.some(([name, version]) => manifestOf(`node_modules/${name}`).version !== version)) {
  const command = [
    "ci",
    "--include=dev",
    "--ignore-scripts",
    "--global=false",
    "--dry-run=false",
    "--no-audit",
    "--no-fund",
  ];
  // On Windows, npm is a batch file, which only a shell starts.
  process.exitCode = spawnSync(`npm ${command.join(" ")}`, { cwd: ROOT, stdio: "inherit", shell: true }).status ?? 1;
}
