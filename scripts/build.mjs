// Builds Gyre: node scripts/build.mjs PROFILE [--out DIR]
//
//   release     optimized, with the WASI command, into dist/
//   profile     optimized, with function names, for profilers, into build/profile/
//   debug       assertions, verifiers and names, into build/debug/
//   generated   only what the other sources import: the runtime's module, and what generated.mjs writes
//
// Each of the first three is a whole package. Its command line is DIR/cli/gyre.js, for example:
//
//   npm run build:debug && build/debug/cli/gyre.js wast script.wast
//
// Steps whose inputs have not changed are skipped, and builds may run side by side.

import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { BuildError } from "./errors.mjs";
import { generateSources } from "./generated.mjs";
import { build, PROFILES } from "./package.mjs";
import { generateRuntimeModule } from "./runtime.mjs";

const { positionals, values } = parseArgs({ allowPositionals: true, options: { out: { type: "string" } } });
const [profile] = positionals;
try {
  if (profile in PROFILES) await build(profile, values.out && resolve(values.out));
  else if (profile === "generated") await generateRuntimeModule().then(generateSources);
  else throw new BuildError("usage: node scripts/build.mjs release|profile|debug|generated [--out DIR]");
} catch (error) {
  if (!(error instanceof BuildError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
