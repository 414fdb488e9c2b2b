// What it costs to have a module in one's own process, beside wasmtime's C API and V8's own `WebAssembly`.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { digest } from "../../scripts/files.mjs";
import { buildDirectory } from "../contenders/gyre.mjs";
import { wasmtime, wasmtimeLibrary } from "../contenders/wasmtime.mjs";
import { withScratchDirectory } from "../corpus.mjs";
import { buildKernel, KERNEL_NAMES } from "../kernels.mjs";
import { choose, parseOrExit, parseRounds } from "../options.mjs";
import { format, geometricMean, table } from "../report.mjs";
import { build, buildGyreHost, buildHost } from "./hosts.mjs";
import { measureFromJavaScript } from "./javascript.mjs";

const HELP = `Usage: npm run bench:embedding -- [--kernels A,B] [--rounds N]

The kernels: ${KERNEL_NAMES.join(", ")}. Each is run N times, 3 by default.`;
const COSTS = {
  plain: "A C function, by pointer",
  guest: "Host calls guest",
  host: "Guest calls host",
  instance: "Create and destroy",
};

/** @param {string[]} command @param {string} outputDigest @returns {Record<string, number>} */
function figuresOf([program, ...args], outputDigest = digest("")) {
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: "utf8" });
  if (status !== 0 || digest(stdout) !== outputDigest)
    throw new Error(`${program} ${args.join(" ")} went wrong: ${stderr}`);
  return Object.fromEntries([...stderr.matchAll(/^(\w+) (.*)$/gm)].map(([, name, value]) => [name, Number(value)]));
}

/** @param {string} gyreHost @param {string} wasmtimeHost @param {string} module */
async function reportCosts(gyreHost, wasmtimeHost, module) {
  const native = await import(pathToFileURL(join(buildDirectory(), "native/index.js")).href);
  const bytes = new Uint8Array(readFileSync(module));
  const columns = {
    "Gyre from C": figuresOf([gyreHost]),
    "wasmtime from C": figuresOf([wasmtimeHost, "calls", module]),
    "Gyre from Node": measureFromJavaScript(native, bytes),
    "V8 from Node": measureFromJavaScript(WebAssembly, bytes),
  };
  const rows = Object.entries(COSTS).map(([name, title]) => [
    title,
    ...Object.values(columns).map((column) => format(column[name])),
  ]);
  console.log(`${table([["Nanoseconds", ...Object.keys(columns)], ...rows])}\n`);
}

/** The least seconds with Gyre's checks and guard regions, then with wasmtime's.
 * @param {string} name @param {string} gyreHost @param {string} wasmtimeHost @param {string} scratch @param {number} rounds
 */
function measureKernel(name, gyreHost, wasmtimeHost, scratch, rounds) {
  console.error(`Measuring ${name}`);
  const { path, workload } = buildKernel(name);
  const commands = [
    [gyreHost, build(path, join(scratch, "checks.so"), ["--emit", "so"])],
    [gyreHost, build(path, join(scratch, "guards.so"), ["--emit", "so", "--guard-regions"])],
    [wasmtimeHost, "checks", path],
    [wasmtimeHost, "guards", path],
  ];
  const turns = Array.from({ length: rounds }, () =>
    commands.map((command) => figuresOf(command, workload?.stdoutSha256).kernel),
  );
  return commands.map((_, i) => Math.min(...turns.map((turn) => turn[i])) / 1e9);
}

/** @param {string[]} names @param {number[][]} seconds */
function reportKernels(names, seconds) {
  const rows = seconds.map(([checks, guards, theirChecks, theirGuards]) => [
    checks,
    guards,
    checks / guards,
    theirChecks,
    theirGuards,
    theirChecks / theirGuards,
  ]);
  const means = rows[0].map((_, i) => geometricMean(rows.map((row) => row[i])));
  const head = ["Seconds", "Gyre, checks", "guards", "ratio", "wasmtime, checks", "guards", "ratio"];
  console.log(
    table([head, ...rows.map((row, i) => [names[i], ...row.map(format)]), ["Geometric mean", ...means.map(format)]]),
  );
}

const { values } = parseOrExit(() =>
  parseArgs({
    options: {
      kernels: { type: "string" },
      rounds: { type: "string", default: "3" },
      help: { type: "boolean", short: "h" },
    },
  }),
);
if (values.help) {
  console.log(HELP);
  process.exit();
}
const [names, rounds] = [choose(values.kernels, KERNEL_NAMES), parseRounds(values.rounds)];

await withScratchDirectory(async (scratch) => {
  const { host: gyreHost, module } = await buildGyreHost(scratch);
  const wasmtimeHost = buildHost("wasmtime-host", wasmtimeLibrary(), scratch);
  console.log(`wasmtime ${wasmtime().version}, Node ${process.versions.node}\n`);
  await reportCosts(gyreHost, wasmtimeHost, module);
  reportKernels(
    names,
    names.map((name) => measureKernel(name, gyreHost, wasmtimeHost, scratch, rounds)),
  );
});
