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
  process.exitCode = spawnSync("npm", command, { cwd: ROOT, stdio: "inherit" }).status ?? 1;
}
