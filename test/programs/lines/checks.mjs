// The traps of programs from other producers than clang must lie where llvm-symbolizer puts them.

import { deepStrictEqual } from "node:assert";
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { commandFor } from "../../../bench/contenders/executable.mjs";
import { buildDirectory } from "../../../bench/contenders/gyre.mjs";
import { buildFlags } from "../../../bench/options.mjs";
import { fromRoot } from "../../../scripts/files.mjs";
import { complaintsOfVerifier, expectedPositions, framesOf } from "../../link/lines/symbolizer.mjs";
import { pythonTool, rustCompiler } from "../components/build.mjs";
import { missingTool } from "../skip.mjs";

const HERE = fromRoot("test/programs/lines");
const ZIG = "0.15.2";

/** @param {string[]} flags @returns {(module: string) => void} */
function rust(...flags) {
  return (module) =>
    void execFileSync(rustCompiler(), ["--edition=2021", "-g", ...flags, join(HERE, "lines.rs"), "-o", module]);
}

/** @param {string} module */
function zig(module) {
  const program = join(pythonTool("ziglang", ZIG, "ziglang/zig"), "ziglang/zig");
  const flags = ["-target", "wasm32-wasi", "-OReleaseFast", "-fno-strip", `-femit-bin=${module}`];
  execFileSync(program, ["build-exe", join(HERE, "lines.zig"), ...flags]);
}

/**
 * @param {(module: string) => void} produce @param {string[][]} runs The arguments of each, which must trap.
 * @returns {(gyre: unknown, scratch: string, flags: Parameters<typeof buildFlags>[0]) => Promise<string>}
 */
function linesCheck(produce, runs) {
  return async (_gyre, scratch, flags) => {
    if (spawnSync("llvm-symbolizer-19", ["--version"]).status !== 0) throw missingTool("llvm-symbolizer-19");
    const [module, executable] = [join(scratch, "lines.wasm"), join(scratch, "lines")];
    produce(module);
    execFileSync(process.execPath, [
      join(buildDirectory(), "cli/gyre.js"),
      "build",
      module,
      "-q",
      "-o",
      executable,
      ...buildFlags(flags),
    ]);
    deepStrictEqual(complaintsOfVerifier(executable), []);
    let count = 0;
    for (const args of runs) {
      const [program, ...rest] = [...commandFor(executable), ...args];
      const { stderr } = spawnSync(program, rest, { encoding: "utf8" });
      const all = framesOf(stderr);
      // Behind the last offset come frames that Gyre has written, or whose function is past the backtrace's end.
      const frames = all.slice(0, all.map(({ offset }) => offset !== undefined).lastIndexOf(true) + 1);
      if (!frames.some(({ position }) => position?.startsWith(HERE)))
        throw new Error(`no frame is the program's\n${stderr}`);
      if (frames.some(({ name }) => /^_[RZ]/.test(name ?? ""))) throw new Error(`a name is mangled\n${stderr}`);
      deepStrictEqual(
        frames.map(({ position }) => position),
        expectedPositions(module, frames),
      );
      count += frames.length;
    }
    return `${count} frames, where llvm-symbolizer puts them`;
  };
}

const RUST_RUNS = [["access"], ["panic", "too"]];

export const LINES_CHECKS = {
  "lines/rust": linesCheck(rust("--target=wasm32-wasip1", "-Csymbol-mangling-version=v0"), RUST_RUNS),
  "lines/rust-component": linesCheck(rust("--target=wasm32-wasip2", "-O"), RUST_RUNS),
  "lines/zig": linesCheck(zig, [[]]),
};
