// libgyre must link where a C library does, and write what the component that it was made of writes.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildDirectory } from "../../../bench/contenders/gyre.mjs";
import { installCorpus, listPrograms } from "../../../bench/corpus.mjs";
import { fromRoot, writeTree } from "../../../scripts/files.mjs";
import { buildLibgyre } from "../../../scripts/libgyre.mjs";
import { missingTool } from "../skip.mjs";
import { runGyre, toolchainFor } from "../toolchain.mjs";

/** @import { Check } from "../checks.mjs" */

const MOST_BYTES = 3_000_000;

/** Into `scratch`. @param {string} scratch @param {string} target @param {"obj" | "so"} kind @returns {Promise<string>} Its path. */
async function writeLibgyre(scratch, target, kind) {
  const name = kind === "so" ? "libgyre.so" : "libgyre.a";
  const files = await buildLibgyre(buildDirectory(), target, [kind]);
  if (files[name].length >= MOST_BYTES) throw new Error(`${name} has ${files[name].length} bytes`);
  writeTree(scratch, files);
  return join(scratch, name);
}

/** @param {"obj" | "so"} kind @param {() => Promise<{ path: string, emit: string }[]>} listInputs @returns {Check} */
function sameBytesCheck(kind, listInputs) {
  return async (_gyre, scratch, flags) => {
    const { machine, compiler, run } = toolchainFor(flags.target);
    const target = `${machine}-linux`;
    const [program, found, expected] = ["compile", "found", "expected"].map((name) => join(scratch, name));
    const library = await writeLibgyre(scratch, target, kind);
    execFileSync(compiler, ["-I", scratch, fromRoot("examples/libgyre/compile.c"), library, "-o", program]);
    const inputs = await listInputs();
    for (const { path, emit } of inputs) {
      run([program, path, found, target, emit]);
      runGyre(["build", path, "-q", "--target", target, "--emit", emit, "-o", expected]);
      if (!readFileSync(found).equals(readFileSync(expected))) throw new Error(`other bytes for ${path}`);
    }
    return `the same bytes as the component, for ${inputs.length === 1 ? "its input" : `${inputs.length} inputs`}`;
  };
}

async function listCorpus() {
  const corpus = await installCorpus();
  return listPrograms().map(({ path, workload }) => ({ path: join(corpus, path), emit: workload ? "exe" : "so" }));
}

async function listItself() {
  return [{ path: join(buildDirectory(), "gyre.wasm"), emit: "so" }];
}

/** @type {Check} */
async function rustCheck(_gyre, scratch, flags) {
  const { machine, compiler, run } = toolchainFor(flags.target);
  const target = ["--target", `${machine}-unknown-linux-gnu`];
  const { stdout } = spawnSync("rustc", ["--print", "target-libdir", ...target], { encoding: "utf8" });
  if (!stdout || !existsSync(stdout.trim())) throw missingTool(`Rust's target ${target[1]}`);
  await writeLibgyre(scratch, `${machine}-linux`, "obj");
  const [source, program] = [fromRoot("test/programs/libgyre/jit.rs"), join(scratch, "jit")];
  execFileSync("rustc", ["--edition=2021", ...target, `-Clinker=${compiler}`, "-L", scratch, source, "-o", program]);
  const printed = run([program]);
  if (printed !== "1 3 9 27 -81") throw new Error(`printed "${printed}"`);
  return "compiles, calls back and deoptimizes";
}

export const LIBGYRE_CHECKS = {
  "libgyre/corpus": sameBytesCheck("obj", listCorpus),
  "libgyre/itself": sameBytesCheck("so", listItself),
  "libgyre/rust": rustCheck,
};
