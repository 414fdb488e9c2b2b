// Times `gyre build` of a tiny module under Node, in turns with a Node that does nothing.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "@bytecodealliance/jco-transpile/wasm-tools";
import { fromRoot } from "../scripts/files.mjs";
import { buildDirectory } from "./contenders/gyre.mjs";
import { withScratchDirectory } from "./corpus.mjs";
import { table } from "./report.mjs";

const TINY_TEXT = fromRoot("examples/mandelbrot.wat");
/** A round takes a third of a second. */
const ROUNDS = 30;

/** @param {string[]} args For Node. @returns {number} */
function wallMilliseconds(args) {
  const start = performance.now();
  execFileSync(process.execPath, args, { stdio: "pipe" });
  return performance.now() - start;
}

/** @param {string[]} flags For `gyre build`. @returns {Promise<string>} A table. */
export function reportStartUp(flags) {
  return withScratchDirectory(async (scratch) => {
    const [binary, output] = [join(scratch, "tiny.wasm"), join(scratch, "tiny")];
    writeFileSync(binary, await parse(readFileSync(TINY_TEXT, "utf8")));
    const build = [join(buildDirectory(), "cli/gyre.js"), "build", "-o", output, ...flags];
    const commands = [
      { name: "node -e 0", args: ["-e", "0"] },
      { name: "gyre build mandelbrot.wasm", args: [...build, binary] },
      { name: "gyre build mandelbrot.wat", args: [...build, TINY_TEXT] },
    ];
    const rounds = Array.from({ length: ROUNDS }, () => commands.map(({ args }) => wallMilliseconds(args)));
    const times = commands.map((_, i) => rounds.map((round) => round[i]).sort((a, b) => a - b));
    const body = commands.map(({ name }, i) => [
      name,
      ...[0, ROUNDS >> 1].flatMap((rank) => [times[i][rank], times[i][rank] - times[0][rank]].map((t) => t.toFixed(1))),
    ]);
    const head = ["Command", "Least", "over Node's", "Median", "over Node's"];
    return `Start-up: milliseconds of wall time, in ${ROUNDS} rounds\n\n${table([head, ...body])}\n`;
  });
}
