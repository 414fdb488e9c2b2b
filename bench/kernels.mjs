// The kernels. One in C is compiled for WASI and for this machine, and the latter says what the former must print.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, parse, relative } from "node:path";
import { parse as parseText } from "@bytecodealliance/jco-transpile/wasm-tools";
import { compileAssemblyScript } from "../scripts/assemblyscript.mjs";
import { digest, fromRoot, ROOT, writeWhole } from "../scripts/files.mjs";

const SOURCES = fromRoot("bench/kernels");
/** Wasm has no fused multiply-add, so the checksums agree only without it. */
const FLAGS = ["-O2", "-ffp-contract=off", "-fno-math-errno", "-Wall", "-Werror"];
const ASSEMBLYSCRIPT_FLAGS = ["--target", "kernel"];

export const KERNEL_NAMES = readdirSync(SOURCES)
  .filter((file) => /\.(c|ts|wat)$/.test(file))
  .map((file) => parse(file).name);

/** The kernels that are not in C. @type {Record<string, Uint8Array>} */
const MODULES = {};
for (const file of readdirSync(SOURCES)) {
  const { name, ext } = parse(file);
  const path = join(SOURCES, file);
  if (ext === ".wat") MODULES[name] = await parseText(readFileSync(path, "utf8"));
  if (ext === ".ts") MODULES[name] = await compileAssemblyScript(relative(ROOT, path), ASSEMBLYSCRIPT_FLAGS);
}

/** @param {string} text A kernel's source. @param {"wasm" | "native"} build @returns {string[]} */
function ownFlags(text, build) {
  return new RegExp(`^// ${build} flags: (.+)$`, "m").exec(text)?.[1].split(" ") ?? [];
}

/** It prints nothing. @param {string} name @returns {import("./corpus.mjs").Program} */
function buildSelfCheckingKernel(name) {
  const path = fromRoot(`build/kernels/${name}.wasm`);
  writeWhole(path, MODULES[name]);
  const workload = { args: [name], preopens: {}, env: {}, stdoutSha256: digest("") };
  return { name, path, codeBytes: statSync(path).size, features: [], workload, isSelfContained: true };
}

/** Builds a kernel unless it is up to date. @param {string} name @returns {import("./corpus.mjs").Program} */
export function buildKernel(name) {
  const source = join(SOURCES, `${name}.c`);
  if (!existsSync(source)) return buildSelfCheckingKernel(name);
  const text = readFileSync(source, "utf8");
  const version = digest([FLAGS, text, readFileSync(join(SOURCES, "kernel.h"))].join("\n")).slice(0, 12);
  const directory = fromRoot(`build/kernels/${name}-${version}`);
  const [path, native, output] = [`${name}.wasm`, name, "output"].map((file) => join(directory, file));
  if (!existsSync(output)) {
    mkdirSync(directory, { recursive: true });
    execFileSync("clang-19", ["--target=wasm32-wasi", ...FLAGS, ...ownFlags(text, "wasm"), source, "-o", path]);
    execFileSync("clang-19", [...FLAGS, ...ownFlags(text, "native"), source, "-o", native, "-lm"]);
    writeWhole(output, execFileSync(native));
  }
  const workload = { args: [name], preopens: {}, env: {}, stdoutSha256: digest(readFileSync(output)) };
  return { name, path, native, codeBytes: statSync(path).size, features: [], workload, isSelfContained: true };
}
