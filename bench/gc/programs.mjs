// Builds the garbage-collected programs from their sources. What V8 prints is the right output.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, parse } from "node:path";
import { digestOfFiles } from "../../scripts/cache.mjs";
import { digest, fromRoot, readTree, writeWhole } from "../../scripts/files.mjs";
import { turbofan } from "../contenders/turbofan.mjs";
import { CACHE, stageJob, withScratchDirectory } from "../corpus.mjs";
import { installRecentNode } from "../install.mjs";
import { compileKotlin } from "./toolchains/kotlin.mjs";
import { compileOcaml } from "./toolchains/ocaml.mjs";

/**
 * @import { Program } from "../corpus.mjs"
 * @typedef {(sources: string[], scratch: string) => Promise<Uint8Array[]>} Compiler Gives a module for each source.
 */

/** @type {Record<string, Compiler>} */
const COMPILERS = { ".kt": compileKotlin, ".ml": compileOcaml };
const DIRECTORY = fromRoot("bench/gc/programs");

/** The path of each program's source, by its name. */
export const SOURCES = Object.fromEntries(
  readdirSync(DIRECTORY).map((file) => [parse(file).name, join(DIRECTORY, file)]),
);
export const HELLO = fromRoot("bench/gc/probes/hello.kt");

/** @param {string} name @param {string} path @param {string | Uint8Array} output @returns {Program} */
export function programOf(name, path, output) {
  const workload = { args: [name], preopens: {}, env: {}, stdoutSha256: digest(output) };
  return { name, path, codeBytes: statSync(path).size, features: [], workload, isSelfContained: true };
}

/** @param {string} source @returns {string} */
function moduleOf(source) {
  const version = digestOfFiles({ ...readTree(fromRoot("bench/gc/toolchains")), source: readFileSync(source) });
  return join(CACHE, "gc", `${parse(source).name}-${version.slice(0, 12)}.wasm`);
}

/** @param {string} name @param {string} path @returns {Promise<Buffer>} */
function outputUnderV8(name, path) {
  return withScratchDirectory(async (scratch) => {
    const job = stageJob("", programOf(name, path, ""), scratch);
    const compiled = await turbofan({ isEager: false, node: installRecentNode() }).compile(job);
    const { status } = await compiled.run().finally(compiled.close);
    if (status !== 0) throw new Error(`${name} exited with ${status}: ${readFileSync(job.stderr, "utf8")}`);
    return readFileSync(job.stdout);
  });
}

/** Builds those that are not up to date. @param {string[]} sources @returns {Promise<Program[]>} */
export async function buildPrograms(sources) {
  for (const [extension, compile] of Object.entries(COMPILERS)) {
    const missing = sources.filter((source) => source.endsWith(extension) && !existsSync(moduleOf(source)));
    if (missing.length === 0) continue;
    console.error(`Building ${missing.map((source) => parse(source).base).join(", ")}`);
    const modules = await withScratchDirectory((scratch) => compile(missing, scratch));
    for (const [i, source] of missing.entries()) writeWhole(moduleOf(source), modules[i]);
  }
  const programs = [];
  for (const source of sources) {
    const [name, path] = [parse(source).name, moduleOf(source)];
    const output = `${path}.stdout`;
    if (!existsSync(output)) writeWhole(output, await outputUnderV8(name, path));
    programs.push(programOf(name, path, readFileSync(output)));
  }
  return programs;
}
