// The corpus: real programs as their makers publish them, each with a workload and the digests of its right output.

import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { digestOfFiles } from "../scripts/cache.mjs";
import { digest, fromRoot, readIfPresent, readTree } from "../scripts/files.mjs";
import { LAST_FILE, prepare } from "./prepare.mjs";

/**
 * @typedef {object} Module
 * @property {string} name
 * @property {string} path
 * @property {number} codeBytes The size of the code section.
 * @property {string[]} features
 *
 * @typedef {object} Workload
 * @property {string[]} args With `argv[0]`.
 * @property {Record<string, string>} preopens The host's directory for each of the guest's.
 * @property {Record<string, string>} env
 * @property {string} [stdin]
 * @property {string} stdoutSha256
 * @property {string} [outputFile]
 * @property {string} [outputFileSha256]
 *
 * @typedef {object} Use
 * @property {Workload} [workload] A program with none serves only to be compiled.
 * @property {Workload} [training] Another input, for making a profile.
 * @property {boolean} [isSelfContained] It needs no files, and so no corpus.
 * @property {string} [native] The path of the same source compiled for this machine.
 *
 * @typedef {Module & Use} Program
 * @typedef {import("./contenders/contender.mjs").Job} Job
 */

export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "gyre");
const SOURCE = fromRoot("bench/corpus");

/** @param {string[]} [names] By default, all. @returns {Program[]} Paths are relative to the installed corpus. */
export function listPrograms(names) {
  /** @type {{ programs: (Module & Workload)[], compileOnly: Module[] }} */
  const { programs, compileOnly } = JSON.parse(readFileSync(join(SOURCE, "corpus.json"), "utf8"));
  const all = [...programs.map((program) => ({ ...program, workload: program })), ...compileOnly];
  return all.filter(({ name }) => !names || names.includes(name));
}

/** Installs the corpus unless it is there. @returns {Promise<string>} Its directory. */
export async function installCorpus() {
  const version = digestOfFiles(readTree(SOURCE)).slice(0, 12);
  const directory = resolve(process.env.GYRE_CORPUS || join(CACHE, `corpus-${version}`));
  if (!existsSync(join(directory, LAST_FILE))) await prepare(SOURCE, directory);
  return directory;
}

/** @template T @param {(directory: string) => Promise<T>} use @returns {Promise<T>} */
export async function withScratchDirectory(use) {
  const directory = mkdtempSync(join(tmpdir(), "gyre-programs-"));
  try {
    return await use(directory);
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

/**
 * Copies a program's workload to `scratch`, so that a run writes nothing into the corpus.
 * @param {string} corpus @param {Program} program @param {string} scratch @returns {Job}
 */
export function stageJob(corpus, { name, path, workload, training, native, isSelfContained }, scratch) {
  const own = `workloads/${name}`;
  if (workload && !isSelfContained) cpSync(join(corpus, own), join(scratch, own), { recursive: true });
  const locate = (/** @type {string} */ file) => resolve(file.startsWith(own) ? scratch : corpus, file);
  return {
    module: locate(path),
    native,
    training,
    isLibrary: !workload,
    args: workload?.args ?? [],
    env: workload?.env ?? {},
    preopens: Object.fromEntries(
      Object.entries(workload?.preopens ?? {}).map(([guest, host]) => [guest, locate(host)]),
    ),
    stdin: workload?.stdin ? locate(workload.stdin) : "/dev/null",
    stdout: join(scratch, "stdout"),
    stderr: join(scratch, "stderr"),
    scratch,
  };
}

/**
 * Runs a workload, and throws unless it ends well with the right output.
 * @param {Pick<import("./contenders/contender.mjs").Compiled, "run">} compiled @param {Workload} workload @param {Job} job
 * @returns {Promise<import("./contenders/contender.mjs").Outcome>}
 */
export async function runChecked(compiled, workload, job) {
  const outputFile = workload.outputFile && join(job.scratch, workload.outputFile);
  if (outputFile) rmSync(outputFile, { force: true });
  const outcome = await compiled.run();
  const { status } = outcome;
  if (status !== 0) throw new Error(`exited with ${status}\n${readFileSync(job.stderr, "utf8").slice(-2000)}`.trim());
  if (digest(readFileSync(job.stdout)) !== workload.stdoutSha256) throw new Error("wrong standard output");
  if (outputFile && digest(readIfPresent(outputFile) ?? "") !== workload.outputFileSha256) {
    throw new Error(`wrong ${workload.outputFile}`);
  }
  return outcome;
}
