// wasmtime with Cranelift, through its makers' Python package.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CACHE } from "../corpus.mjs";
import { compileInWorker, textBytes } from "./contender.mjs";

const WORKER = fileURLToPath(new URL("wasmtime-worker.py", import.meta.url));
/** Installed if Python has no wasmtime of its own. */
export const VERSION = "51.0.0";

/** @param {NodeJS.ProcessEnv} env @returns {string | undefined} */
function installedVersion(env) {
  const script = "import importlib.metadata, wasmtime; print(importlib.metadata.version('wasmtime'))";
  return spawnSync("python3", ["-c", script], { env, encoding: "utf8" }).stdout?.trim() || undefined;
}

/** @returns {{ env: NodeJS.ProcessEnv, version: string }} With the environment in which Python finds it. */
export function installWasmtime() {
  const directory = join(CACHE, `wasmtime-${VERSION}`);
  const env = installedVersion(process.env) ? process.env : { ...process.env, PYTHONPATH: directory };
  if (!installedVersion(env)) {
    const command = ["-m", "pip", "install", "--quiet", "--target", directory, `wasmtime==${VERSION}`];
    spawnSync("python3", command, { stdio: ["ignore", 2, 2] });
  }
  const version = installedVersion(env);
  if (!version) throw new Error("cannot install wasmtime, which needs python3 with pip");
  return { env, version };
}

/** @returns {string} The path of the C API's shared library, which the package carries. */
export function wasmtimeLibrary() {
  const script = "import wasmtime._ffi as ffi; print(ffi.filename)";
  return spawnSync("python3", ["-c", script], { env: installWasmtime().env, encoding: "utf8" }).stdout.trim();
}

/** Where compiling leaves the job's native code. @param {import("./contender.mjs").Job} job @returns {string} */
export function imageOf(job) {
  return join(job.scratch, "wasmtime.elf");
}

/** @returns {import("./contender.mjs").Contender} */
export function wasmtime() {
  const { env, version } = installWasmtime();
  return {
    name: "wasmtime",
    version,
    async compile(job) {
      const image = imageOf(job);
      return { ...(await compileInWorker(["python3", WORKER, image], job, env)), codeBytes: textBytes(image) };
    },
  };
}
