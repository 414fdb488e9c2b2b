// Gyre's command line, and the C compiler for a check's target.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { buildDirectory } from "../../bench/contenders/gyre.mjs";

/** @param {string[]} args */
export function runGyre(args) {
  execFileSync(process.execPath, [join(buildDirectory(), "cli/gyre.js"), ...args]);
}

/** @param {string} [target] By default, this machine. */
export function toolchainFor(target) {
  const isArm64 = /^(arm|aarch)64/.test(target ?? process.arch);
  const machine = isArm64 ? "aarch64" : "x86_64";
  const isNative = isArm64 === (process.arch === "arm64");
  const launcher = isNative ? [] : [`qemu-${machine}`, "-L", `/usr/${machine}-linux-gnu`];
  return {
    machine,
    isNative,
    compiler: `${machine}-linux-gnu-gcc`,
    /** Gives what it printed. @param {string[]} command @param {string} [cwd] */
    run(command, cwd) {
      const [program, ...args] = [...launcher, ...command];
      return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
    },
  };
}
