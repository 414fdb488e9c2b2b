// Links libraries into C programs, for each target that has a compiler here and can run.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { HAS_WINE, HOST, importBuilt, requireTool, run, runOn, TARGETS, WINDOWS, watToWasm } from "../../support";

const CROSS_COMPILERS: Record<string, string> = {
  x64: "x86_64-linux-gnu-gcc",
  arm64: "aarch64-linux-gnu-gcc",
  [WINDOWS]: "x86_64-w64-mingw32-gcc",
};

export const STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"];
export const SILENT_SUCCESS = { status: 0, stdout: "", stderr: "" };

export function compilerFor(target: string): string {
  return target === HOST ? "gcc" : CROSS_COMPILERS[target];
}

export const C_TARGETS = TARGETS.filter((target) => requireTool(compilerFor(target)));

export const HAS_MINGW = HAS_WINE && requireTool(compilerFor(WINDOWS));
/** `C_TARGETS`, which are those of Linux, and Windows. */
export const ALL_C_TARGETS = HAS_MINGW ? [...C_TARGETS, WINDOWS] : C_TARGETS;

/** MinGW's linker does not read an object's own list of them. `-static` is for its library of threads, and the stack is as on Linux. */
const WINDOWS_FLAGS = [
  "-static",
  "-Wl,--stack,8388608",
  "-lntdll",
  "-lws2_32",
  "-liphlpapi",
  "-lbcrypt",
  "-lsynchronization",
];

/** Writes PREFIX.o and PREFIX.h, and returns the former's path. */
export async function writeLibrary(directory: string, module: string | Uint8Array, options): Promise<string> {
  const { compileLibrary } = await importBuilt();
  const bytes = typeof module === "string" ? await watToWasm(module) : module;
  const { code, header } = await compileLibrary(bytes, { emit: "obj", ...options });
  writeFileSync(join(directory, `${options.prefix}.h`), header);
  writeFileSync(join(directory, `${options.prefix}.o`), code);
  return join(directory, `${options.prefix}.o`);
}

/** The headers are in `directory`, and the program goes there. */
export function linkProgram(target: string, directory: string, inputs: string[]): string {
  const program = join(directory, target === WINDOWS ? "program.exe" : "program");
  const flags = ["-std=c11", "-D_GNU_SOURCE", "-O1", ...STRICT, "-pthread", `-I${directory}`];
  const libraries = target === WINDOWS ? WINDOWS_FLAGS : [];
  expect(run(compilerFor(target), [...flags, ...inputs, ...libraries, "-o", program])).toMatchObject(SILENT_SUCCESS);
  return program;
}

export function runLinked(target: string, program: string, args: string[] = [], options = {}) {
  const libraries = target === HOST ? {} : { QEMU_LD_PREFIX: `/usr/${compilerFor(target).replace("-gcc", "")}` };
  return runOn(target, program, args, { timeout: 120_000, env: { ...process.env, ...libraries }, ...options });
}

/** The titles of a program that uses support/cases.h. */
export function casesOf(path: string, target: string = HOST): string[] {
  const source = readFileSync(path, "utf8");
  const others = target === WINDOWS ? /^#ifndef _WIN32$.*?^#endif$/gms : /^#ifdef _WIN32$.*?^#endif$/gms;
  const compiled = source.replace(others, "");
  return [...compiled.matchAll(/^CASE\("(.*)"\)/gm)].map(([, title]) => title);
}
