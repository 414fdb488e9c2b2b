// Runs a native executable and times it.

import { spawnSync } from "node:child_process";
import { closeSync, mkdirSync, openSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { homedir, machine } from "node:os";
import { basename, dirname, join } from "node:path";

/** @import { Job, Outcome } from "./contender.mjs" */

/** Node cannot tell a child's CPU time, and bash can. A run that hangs is ended by the limit on that time. */
export const TIMED_RUN = 'ulimit -t 900; (exec -a "$0" "$@" 3>&-); status=$?; times >&3; exit $status';

/** The child's seconds, from what `TIMED_RUN` wrote. @param {string} report @returns {{ user: number, system: number }} */
export function readTimes(report) {
  const times = [...report.matchAll(/(\d+)m([\d.]+)s/g)].map(
    ([, minutes, rest]) => 60 * Number(minutes) + Number(rest),
  );
  return { user: times[2], system: times[3] };
}

/** As `gyre run` has it, so that there is one prefix. */
const WINE = [
  "env",
  `WINEPREFIX=${process.env.WINEPREFIX || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "gyre/wine")}`,
  "WINEDEBUG=-all",
  "WINEDLLOVERRIDES=mscoree,mshtml,winedbg.exe,winemenubuilder.exe=",
  "LC_ALL=C.UTF-8",
  "wine",
];

/** What starts an executable. @param {string} path @param {string} name Its `argv[0]`. @returns {string[]} */
export function commandFor(path, name = path) {
  const EM_AARCH64 = 183;
  if (path.endsWith(".exe")) return [...WINE, name === path ? path : linkAs(path, name)];
  const architecture = readFileSync(path).readUInt16LE(18) === EM_AARCH64 ? "aarch64" : "x86_64";
  return architecture === machine() ? [path] : [`qemu-${architecture}`, "-0", name, path];
}

/** Wine takes a program's name from its file. @param {string} path @param {string} name @returns {string} */
function linkAs(path, name) {
  const link = join(`${path}.names`, `${basename(name)}.exe`);
  mkdirSync(dirname(link), { recursive: true });
  rmSync(link, { force: true });
  symlinkSync(path, link);
  return link;
}

/** What `gyre build` puts behind an executable's name. @param {string[]} flags @returns {string} */
export function extensionFor(flags) {
  return flags.some((flag) => flag.includes("-windows")) ? ".exe" : "";
}

/** @param {string} path @param {Job} job @param {string[]} observer A command to run it under. @returns {Outcome} */
export function runExecutable(path, { args: [name, ...args], stdin, stdout, stderr }, observer = []) {
  const streams = [openSync(stdin, "r"), openSync(stdout, "w"), openSync(stderr, "w")];
  const [program, ...words] = [...observer, "bash", "-c", TIMED_RUN, name, ...commandFor(path, name), ...args];
  const { status, output, error } = spawnSync(program, words, {
    stdio: [...streams, "pipe"],
    env: { PATH: process.env.PATH },
    encoding: "utf8",
  });
  for (const stream of streams) closeSync(stream);
  if (status === null) throw error ?? new Error("the run was killed");
  const { user, system } = readTimes(String(output[3]));
  return { status, seconds: user + system };
}
