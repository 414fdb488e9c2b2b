// What every contender offers, and what their implementations share. `seconds` are CPU seconds, user and system.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

/**
 * @typedef {object} Job A module and how to run it, with absolute paths. The standard streams are files.
 * @property {string} module
 * @property {string} [native] The same program, compiled for this machine by clang or rustc.
 * @property {import("../corpus.mjs").Workload} [training] Another input, for making a profile.
 * @property {string} [build] The build of Gyre to use, if not the usual one.
 * @property {boolean} [isLibrary] The module is no WASI command, and is not to be run.
 * @property {string[]} args
 * @property {Record<string, string>} env
 * @property {Record<string, string>} preopens
 * @property {string} stdin
 * @property {string} stdout
 * @property {string} stderr
 * @property {string} scratch A directory for the contenders' own files.
 *
 * @typedef {{ seconds: number, peakBytes: number }} Usage Of the whole process that compiled, start-up included.
 * @typedef {{ status: number, seconds: number, peakBytes?: number }} Outcome
 * @typedef {{ codeBytes: number, outputDigest?: string, run: () => Promise<Outcome>, close: () => Promise<void> }} Output
 * @typedef {Output & { seconds: number, wallSeconds?: number, peakBytes?: number }} Compiled
 *
 * @typedef {object} Contender
 * @property {string} name
 * @property {string} version
 * @property {(job: Job) => Promise<Compiled>} compile
 * @property {number} [mostCompileRounds]
 * @property {boolean} [compilesOnly]
 * @property {string} [twin] The name of a contender whose output this one's has to equal.
 */

/** The contender does not take this module, and says why. */
export class Refusal extends Error {}

/**
 * Starts a peer's worker, which speaks in lines of JSON. It compiles the job's module and answers with its `Usage` or
 * a `refusal`; then for each line that it reads, it runs a new instance and answers with the `Outcome`.
 * @param {string[]} command @param {Job} job @param {NodeJS.ProcessEnv} [env] @returns {Promise<Compiled>}
 */
export async function compileInWorker([program, ...args], job, env) {
  const worker = spawn(program, [...args, JSON.stringify(job)], { env, stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(worker, "close");
  const lines = createInterface(worker.stdout)[Symbol.asyncIterator]();
  async function answer() {
    const { done, value } = await lines.next();
    if (done) throw new Error(`the worker ended with ${(await ended).join("")}`);
    return JSON.parse(value);
  }
  function run() {
    worker.stdin.write("\n");
    return answer();
  }
  async function close() {
    worker.stdin.end();
    await ended;
  }
  const report = await answer();
  if (report.refusal === undefined) return { ...report, run, close };
  await close();
  throw new Refusal(report.refusal);
}

/** The size of the `.text` section of a 64-bit ELF file. @param {string} path @returns {number} */
export function textBytes(path) {
  const file = readFileSync(path);
  const word = (/** @type {number} */ offset) => Number(file.readBigUInt64LE(offset));
  const headers = Array.from({ length: file.readUInt16LE(60) }, (_, i) => word(40) + i * file.readUInt16LE(58));
  const names = word(headers[file.readUInt16LE(62)] + 24);
  const text = headers.find((header) => {
    const name = names + file.readUInt32LE(header);
    return file.toString("latin1", name, file.indexOf(0, name)) === ".text";
  });
  if (text === undefined) throw new Error(`${path} has no .text section`);
  return word(text + 32);
}
