// Gyre, through its command line.

import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync, rmSync } from "node:fs";
import { machine } from "node:os";
import { join } from "node:path";
import { fromRoot } from "../../scripts/files.mjs";
import { Refusal, textBytes } from "./contender.mjs";

/** @import { Contender, Job, Outcome } from "./contender.mjs" */

const REPORT_USAGE = new URL("report-usage.mjs", import.meta.url).href;
/** The messages for a module that is valid but that Gyre cannot make an executable of. */
const REFUSALS = /which Gyre does not support|cannot meet the import|exports no function "_start"/;
/** Node cannot tell a child's CPU time, and bash can. A run that hangs is ended by the limit on that time. */
const TIMED_RUN = 'ulimit -t 900; (exec -a "$0" "$@" 3>&-); status=$?; times >&3; exit $status';

/** @param {string[]} flags For `gyre build`. @returns {Contender} */
export function gyre(flags = []) {
  const directory = process.env.GYRE_BUILD ?? fromRoot("dist");
  const { version } = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
  return {
    name: "Gyre",
    version: [version, ...flags].join(" "),
    async compile(job) {
      const path = join(job.scratch, "executable");
      const grants = [
        ...Object.entries(job.preopens).flatMap(([guest, host]) => ["--dir", `${host}::${guest}`]),
        ...Object.entries(job.env).flatMap(([name, value]) => ["--env", `${name}=${value}`]),
      ];
      const command = [join(directory, "cli/gyre.js"), "build", job.module, "-o", path, ...flags, ...grants];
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

/** @param {string} path @returns {string} */
function architectureOf(path) {
  const EM_AARCH64 = 183;
  return readFileSync(path).readUInt16LE(18) === EM_AARCH64 ? "aarch64" : "x86_64";
}

/** @param {string} path @param {Job} job @returns {Outcome} */
function runExecutable(path, { args: [name, ...args], stdin, stdout, stderr }) {
  const architecture = architectureOf(path);
  const emulator = architecture === machine() ? [] : [`qemu-${architecture}`, "-0", name];
  const streams = [openSync(stdin, "r"), openSync(stdout, "w"), openSync(stderr, "w")];
  const { status, output, error } = spawnSync("bash", ["-c", TIMED_RUN, name, ...emulator, path, ...args], {
    stdio: [...streams, "pipe"],
    env: { PATH: process.env.PATH },
    encoding: "utf8",
  });
  for (const stream of streams) closeSync(stream);
  if (status === null) throw error ?? new Error("the run was killed");
  const childTimes = [...String(output[3]).matchAll(/(\d+)m([\d.]+)s/g)].slice(2);
  return {
    status,
    seconds: childTimes.reduce((sum, [, minutes, rest]) => sum + 60 * Number(minutes) + Number(rest), 0),
  };
}
