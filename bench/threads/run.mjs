// Threaded programs beside Wasmer and beside the same source compiled natively: node bench/threads/run.mjs [--rounds N]

import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildDirectory } from "../contenders/gyre.mjs";
import { installWasmer } from "../contenders/wasmer.mjs";
import { withScratchDirectory } from "../corpus.mjs";
import { parseRounds } from "../options.mjs";
import { format, geometricMean, table } from "../report.mjs";
import { buildThreaded, THREADED_PROGRAMS } from "./programs.mjs";

/** About a second for one thread. */
const SIZE = "80";
const PATIENCE_MILLISECONDS = 15_000;
const GUEST_DIRECTORY = "/files";

const { values } = parseArgs({ options: { rounds: { type: "string", default: "5" } } });
const wasmer = installWasmer();

/** @param {string} name @param {string} scratch @returns {number[]} The least wall seconds of each command, or NaN if Wasmer fails. */
function measure(name, scratch) {
  const { module, native, directory } = buildThreaded(name, scratch);
  const [executable, compiled] = [join(scratch, name), join(scratch, `${name}.wasmu`)];
  const cli = join(buildDirectory(), "cli/gyre.js");
  execFileSync(process.execPath, [
    cli,
    "build",
    module,
    "-q",
    "--dir",
    `${directory}::${GUEST_DIRECTORY}`,
    "-o",
    executable,
  ]);
  execFileSync(wasmer, ["compile", "--llvm", module, "-o", compiled], { stdio: "pipe" });
  const commands = [
    [native, "2", SIZE, directory],
    [
      wasmer,
      "run",
      "--llvm",
      "--volume",
      `${directory}:${GUEST_DIRECTORY}`,
      compiled,
      "--",
      "2",
      SIZE,
      GUEST_DIRECTORY,
    ],
    [executable, "2", SIZE, GUEST_DIRECTORY],
    [executable, "1", SIZE, GUEST_DIRECTORY],
  ];
  const least = commands.map(() => Infinity);
  const outputs = new Set();
  for (let round = 0; round < parseRounds(values.rounds); round++) {
    for (const [at, [program, ...args]] of commands.entries()) {
      if (Number.isNaN(least[at])) continue;
      const start = performance.now();
      const { status, stdout, stderr } = spawnSync(program, args, { encoding: "utf8", timeout: PATIENCE_MILLISECONDS });
      const seconds = (performance.now() - start) / 1000;
      if (status === 0) outputs.add(stdout);
      else if (program !== wasmer) throw new Error(`${program} has failed:\n${stderr}`);
      least[at] = status === 0 ? Math.min(least[at], seconds) : Number.NaN;
    }
  }
  if (outputs.size !== 1) throw new Error(`${name} has printed different things:\n${[...outputs].join("")}`);
  return least;
}

await withScratchDirectory(async (scratch) => {
  const rows = THREADED_PROGRAMS.map((name) => {
    const [native, peer, gyre, alone] = measure(name, scratch);
    return [gyre, peer, native, gyre / peer, gyre / native, alone / gyre];
  });
  const means = rows[0].map((_, column) => geometricMean(rows.map((row) => row[column]).filter(Number.isFinite)));
  const titles = [...THREADED_PROGRAMS, "Geometric mean"];
  const head = ["Program", "Gyre", "Wasmer", "native", "Gyre / Wasmer", "Gyre / native", "One thread / two"];
  console.log(
    table([
      head,
      ...[...rows, means].map((row, at) => [
        titles[at],
        ...row.map((value) => (Number.isNaN(value) ? "fails" : format(value))),
      ]),
    ]),
  );
});
