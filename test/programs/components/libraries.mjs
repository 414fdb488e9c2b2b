// Real components must work as libraries for C, and leak nothing.

import { execFileSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildFlags } from "../../../bench/options.mjs";
import { fromRoot } from "../../../scripts/files.mjs";
import { runGyre, toolchainFor } from "../toolchain.mjs";
import { buildComponent } from "./build.mjs";

const HOST_PROGRAM = fromRoot("test/programs/components/sources/ledger.c");
const ENTRIES = "bank -5000000000 home größe\ncafé 1\nrent 4999999999 home\n";

/** @param {string} name @returns {import("../checks.mjs").Check} */
function ledgerCheck(name) {
  return async (_gyre, scratch, flags) => {
    const [object, program] = [join(scratch, "ledger.o"), join(scratch, "program")];
    const library = ["--emit", "obj", "--prefix", "ledger", "-o", object];
    runGyre(["build", await buildComponent(name), "-q", ...library, ...buildFlags(flags)]);
    const { compiler, isNative, run } = toolchainFor(flags.target);
    // The search for leaks does not work under qemu-user.
    const sanitizers = isNative ? ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] : [];
    execFileSync(compiler, [
      "-g",
      "-Wall",
      "-Werror",
      ...sanitizers,
      "-I",
      scratch,
      HOST_PROGRAM,
      object,
      "-o",
      program,
    ]);
    writeFileSync(join(scratch, "entries"), ENTRIES);
    run([program], scratch);
    return `works from C${isNative ? " under AddressSanitizer" : ""}, with no leak; ${statSync(object).size} bytes`;
  };
}

export const LIBRARY_CHECKS = {
  "library/rust": ledgerCheck("rust-ledger"),
  "library/python": ledgerCheck("python-ledger"),
};
