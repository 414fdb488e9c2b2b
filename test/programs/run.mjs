// Builds real programs with Gyre and checks what they do. This takes minutes, and so is not part of `npm test`.

import { parseArgs } from "node:util";
import { gyre } from "../../bench/contenders/gyre.mjs";
import { withScratchDirectory } from "../../bench/corpus.mjs";
import { BUILD_OPTIONS, buildFlags, choose, parseOrExit } from "../../bench/options.mjs";
import { CHECKS } from "./checks.mjs";
import { Skip } from "./skip.mjs";

const HELP = `Usage: npm run test:programs -- [--programs A,B] [--target T] [-O0|-O1|-O2] [--verify]

The programs: ${Object.keys(CHECKS).join(", ")}.
The other flags go to \`gyre build\`. A foreign target runs under qemu-user or Wine.
A module with no workload is built to a shared library, always with --verify, and loaded.`;

const { values } = parseOrExit(() =>
  parseArgs({ options: { ...BUILD_OPTIONS, programs: { type: "string" }, help: { type: "boolean", short: "h" } } }),
);
if (values.help) {
  console.log(HELP);
  process.exit();
}

const counts = { passed: 0, failed: 0, skipped: 0 };
const compiler = gyre(buildFlags(values));
for (const name of choose(values.programs, Object.keys(CHECKS))) {
  const [verdict, detail] = await withScratchDirectory((scratch) => CHECKS[name](compiler, scratch, values)).then(
    (summary) => /** @type {const} */ (["passed", summary]),
    (error) => /** @type {const} */ ([error instanceof Skip ? "skipped" : "failed", error.message]),
  );
  counts[verdict]++;
  console.log(`${verdict.padEnd(8)}${name}: ${detail}`);
}
console.log(`${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`);
process.exitCode = counts.failed === 0 ? 0 : 1;
