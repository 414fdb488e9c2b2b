// Gyre, through its command line.

import { execFileSync, spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { digest, fromRoot } from "../../scripts/files.mjs";
import { Refusal, textBytes } from "./contender.mjs";
import { runExecutable } from "./executable.mjs";

/** @import { Contender, Job } from "./contender.mjs" */

export const REPORT_USAGE = new URL("report-usage.mjs", import.meta.url).href;
/** The messages for a module that is valid but that Gyre cannot make an executable of. */
const REFUSALS = /which Gyre does not support|cannot meet the import|exports no function "_start"/;

/** @returns {string} The build of Gyre to use. */
export function buildDirectory() {
  return process.env.GYRE_BUILD ?? fromRoot("dist");
}

/** Node's arguments for building a job's module. @param {Job} job @param {string} path @param {string[]} flags @returns {string[]} */
export function buildArguments(job, path, flags) {
  const grants = [
    ...Object.entries(job.preopens).flatMap(([guest, host]) => ["--dir", `${host}::${guest}`]),
    ...Object.entries(job.env).flatMap(([name, value]) => ["--env", `${name}=${value}`]),
  ];
  return [
    join(buildDirectory(), "cli/gyre.js"),
    "build",
    job.module,
    "-o",
    path,
    "--quiet",
    "--jobs",
    "1",
    ...flags,
    ...grants,
  ];
}

/** @param {string[]} flags For `gyre build`. @returns {Contender} */
export function gyre(flags = []) {
  const directory = buildDirectory();
  const reply = execFileSync(process.execPath, [join(directory, "cli/gyre.js"), "--version"], { encoding: "utf8" });
  const version = reply.trim().split(" ")[1];
  return {
    name: "Gyre",
    version: [version, ...flags].join(" "),
    async compile(job) {
      const path = join(job.scratch, `executable-${digest(flags.join(" ")).slice(0, 12)}`);
      const command = buildArguments(job, path, flags);
      const { status, signal, stderr, output } = spawnSync(process.execPath, ["--import", REPORT_USAGE, ...command], {
        stdio: ["ignore", "ignore", "pipe", "pipe"],
        encoding: "utf8",
      });
      const message = stderr.replaceAll(`${job.module}: `, "").trim();
      if (status !== 0) throw REFUSALS.test(message) ? new Refusal(message) : new Error(message || `${signal}`);
      return {
        ...JSON.parse(String(output[3])),
        codeBytes: textBytes(path),
        run: async () => runExecutable(path, job),
        close: async () => rmSync(path, { force: true }),
      };
    },
  };
}
