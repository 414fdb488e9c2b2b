// wasmtime's arm64 code. Its package for x64 has no arm64 back end, so the package for arm64 runs under qemu.

import { execFileSync } from "node:child_process";
import { closeSync, existsSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { digest, writeWhole } from "../../scripts/files.mjs";
import { CACHE } from "../corpus.mjs";
import { VERSION } from "./wasmtime.mjs";

const SOURCE = fileURLToPath(new URL("wasmtime-arm64.c", import.meta.url));
const DIRECTORY = join(CACHE, `wasmtime-${VERSION}-arm64`);
const LIBRARY = join(DIRECTORY, "wasmtime/linux-aarch64/_libwasmtime.so");
const EMULATOR_FLAGS = ["-cpu", "cortex-a53", "-L", "/usr/aarch64-linux-gnu"];

/** @param {string} scratch @returns {string} The path of a program that compiles a module. */
function buildCompiler(scratch) {
  if (!existsSync(LIBRARY)) {
    const flags = ["--quiet", "--target", DIRECTORY, "--platform", "manylinux2014_aarch64", "--only-binary", ":all:"];
    execFileSync("python3", ["-m", "pip", "install", ...flags, `wasmtime==${VERSION}`]);
  }
  const compiler = join(scratch, "wasmtime-arm64");
  execFileSync("aarch64-linux-gnu-gcc", [SOURCE, LIBRARY, "-o", compiler]);
  return compiler;
}

/** It takes minutes, so the result is kept. @param {string} module @param {string} scratch @returns {string} The ELF image's path. */
export function compileForArm64(module, scratch) {
  const image = join(DIRECTORY, `${digest(Buffer.concat([readFileSync(SOURCE), readFileSync(module)]))}.elf`);
  if (existsSync(image)) return image;
  const command = [...EMULATOR_FLAGS, buildCompiler(scratch)];
  const input = openSync(module, "r");
  writeWhole(image, execFileSync("qemu-aarch64", command, { stdio: [input, "pipe", "inherit"], maxBuffer: Infinity }));
  closeSync(input);
  return image;
}
