// Gyre, through its command line.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { digest, fromRoot } from "../../scripts/files.mjs";
import { Refusal, textBytes } from "./contender.mjs";
import { extensionFor, runExecutable } from "./executable.mjs";

/** @import { Contender, Job, Output } from "./contender.mjs" */

export const REPORT_USAGE = new URL("report-usage.mjs", import.meta.url).href;
/** The messages for a module that is valid but that Gyre cannot make an executable of. */
const REFUSALS = /which Gyre does not support|cannot meet the import|exports no function "_start"/;
/** Guard regions, as the peers have. */
const LIBRARY_FLAGS = ["--emit", "so", "--guard-regions"];

/** @returns {string} The build of Gyre to use. */
export function buildDirectory() {
  return process.env.GYRE_BUILD ?? fromRoot("dist");
}

/** Gyre's arguments for building a job's module. @param {Job} job @param {string} path @param {string[]} flags @returns {string[]} */
export function buildWords(job, path, flags) {
  const grants = [
    ...Object.entries(job.preopens).flatMap(([guest, host]) => ["--dir", `${host}::${guest}`]),
    ...Object.entries(job.env).flatMap(([name, value]) => ["--env", `${name}=${value}`]),
  ];
  return ["build", job.module, "-o", path, "--quiet", ...flags, ...(job.isLibrary ? LIBRARY_FLAGS : grants)];
}

/** Node's arguments for the same. @param {Job} job @param {string} path @param {string[]} flags @returns {string[]} */
export function buildArguments(job, path, flags, threads = 1) {
  return [
    join(job.build ?? buildDirectory(), "cli/gyre.js"),
    ...buildWords(job, path, ["--jobs", `${threads}`, ...flags]),
  ];
}

/** @param {string[]} flags @returns {string} */
export function versionOf(flags) {
  const command = [join(buildDirectory(), "cli/gyre.js"), "--version"];
  return [execFileSync(process.execPath, command, { encoding: "utf8" }).trim().split(" ")[1], ...flags].join(" ");
}

/** @param {Job} job @param {string} complaint What a build that failed has printed. @returns {Error} */
export function failureOf(job, complaint) {
  const message = complaint.replaceAll(`${job.module}: `, "").trim();
  return REFUSALS.test(message) ? new Refusal(message) : new Error(message);
}

/** @param {Job} job @param {string} path What was built. @returns {Output} */
export function describeOutput(job, path) {
  return {
    codeBytes: path.endsWith(".exe") ? Number.NaN : textBytes(path),
    outputDigest: digest(readFileSync(path)),
    run: async () => runExecutable(path, job),
    close: async () => rmSync(path, { force: true }),
  };
}

/** Where `gyre` builds the job. @param {Job} job @param {string[]} flags @returns {string} */
export function executableOf(job, flags, threads = 1) {
  return join(job.scratch, `executable-${digest([threads, ...flags].join(" ")).slice(0, 12)}${extensionFor(flags)}`);
}

/** @param {string[]} flags For `gyre build`. @returns {Contender} */
export function gyre(flags = [], threads = 1) {
  return {
    name: "Gyre",
    version: versionOf(flags),
    async compile(job) {
      const path = executableOf(job, flags, threads);
      const command = buildArguments(job, path, flags, threads);
      const start = performance.now();
      const { status, signal, stderr, output } = spawnSync(process.execPath, ["--import", REPORT_USAGE, ...command], {
        stdio: ["ignore", "ignore", "pipe", "pipe"],
        encoding: "utf8",
      });
      const wallSeconds = (performance.now() - start) / 1000;
      if (status !== 0) throw failureOf(job, stderr || `${signal}`);
      return { ...JSON.parse(String(output[3])), wallSeconds, ...describeOutput(job, path) };
    },
  };
}
