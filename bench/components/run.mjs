// Components beside wasmtime: compiling them, running the result, a call between two, and the size of a small one.

import { spawnSync } from "node:child_process";
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { fromRoot } from "../../scripts/files.mjs";
import { buildComponent } from "../../test/programs/components/build.mjs";
import { buildDirectory, versionOf } from "../contenders/gyre.mjs";
import { installWasmtime } from "../contenders/wasmtime.mjs";
import { withScratchDirectory } from "../corpus.mjs";
import { parseOrExit, parseRounds } from "../options.mjs";
import { format, table } from "../report.mjs";
import { CALL_COUNT, CALLS } from "./calls.mjs";

/** @typedef {{ cpu: number, wall: number, stdout: string }} Timing */

const HELP = `Usage: npm run bench:components -- [--compile-rounds N] [--rounds N] [COMPONENT...]

By default it takes a program in Python and one in JavaScript, compiles each 2 times and runs each 15 times.
A COMPONENT is a command that needs no more than an empty input and a directory /data.`;

const { values, positionals } = parseOrExit(() =>
  parseArgs({
    allowPositionals: true,
    options: {
      "compile-rounds": { type: "string", default: "2" },
      rounds: { type: "string", default: "15" },
      help: { type: "boolean", short: "h" },
    },
  }),
);
if (values.help) {
  console.log(HELP);
  process.exit(0);
}
const [compileRounds, rounds] = [values["compile-rounds"], values.rounds].map(parseRounds);
const wasmtime = installWasmtime();
const gyre = [process.execPath, join(buildDirectory(), "cli/gyre.js")];

/** @param {string} cwd @param {string[]} words For timer.py. @returns {Timing} */
function time(cwd, words) {
  const { status, stdout, stderr, output } = spawnSync("python3", [fromRoot("bench/components/timer.py"), ...words], {
    cwd,
    env: wasmtime.env,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`${words.join(" ")}: ${stderr}`);
  return { ...JSON.parse(String(output[3])), stdout };
}

/** The two take turns, and must print the same. @param {string} cwd @param {number} count @param {string[][]} pair */
function compare(cwd, count, pair) {
  const all = Array.from({ length: count }, () => pair.map((words) => time(cwd, words)));
  if (new Set(all.flat().map(({ stdout }) => stdout)).size > 1) throw new Error(`${pair[0].join(" ")}: wrong output`);
  const least = (/** @type {"cpu" | "wall"} */ clock) =>
    pair.map((_, i) => Math.min(...all.map((round) => round[i][clock])));
  return { cpu: least("cpu"), wall: least("wall") };
}

/** @param {string} name @param {string} what @param {number[]} seconds */
const rowOf = (name, what, [own, peer]) => [name, what, format(1000 * own), format(1000 * peer), format(own / peer)];

/** @param {string} scratch @param {string} name @param {string} component @param {string[][]} argumentLists */
function measureProgram(scratch, name, component, argumentLists) {
  const [executable, precompiled, cwd] = ["executable", "cwasm", "data"].map((part) =>
    join(scratch, `${name}.${part}`),
  );
  mkdirSync(cwd);
  const compile = (/** @type {number} */ threads) =>
    compare(cwd, compileRounds, [
      ["spawn", ...gyre, "build", component, "-q", "-o", executable, "--dir", ".::/data", "--jobs", `${threads}`],
      ["compile", component, precompiled, `${threads}`],
    ]);
  const threads = availableParallelism();
  return [
    rowOf(name, "compile on one thread, CPU", compile(1).cpu),
    rowOf(name, `compile on ${threads} threads, wall`, compile(threads).wall),
    ...argumentLists.flatMap((args) => {
      const { cpu, wall } = compare(cwd, rounds, [
        ["spawn", executable, ...args],
        ["run", precompiled, ...args],
      ]);
      const what = args.length > 0 ? "only start" : "run";
      return [rowOf(name, `${what}, CPU`, cpu), rowOf(name, `${what}, wall`, wall)];
    }),
  ];
}

/** @param {string} scratch @returns {Promise<string>} */
async function measureCalls(scratch) {
  const { compile } = await import(pathToFileURL(join(buildDirectory(), "node/index.js")).href);
  const paths = ["between", "plain"].map((name) => join(scratch, name));
  for (const path of paths)
    writeFileSync(path, await compile(CALLS, { invoke: { name: `${basename(path)}(${CALL_COUNT})` } }), {
      mode: 0o755,
    });
  const { cpu } = compare(
    scratch,
    rounds,
    paths.map((path) => ["spawn", path]),
  );
  const [between, plain] = cpu.map((seconds) => (seconds * 1e9) / CALL_COUNT);
  return `A call with two integers: ${format(between)} ns between components, ${format(plain)} ns in a module; ratio ${format(between / plain)}`;
}

/** @param {string} scratch @returns {Promise<string>} */
async function measureHello(scratch) {
  const [hello, output] = [await buildComponent("hello"), join(scratch, "hello")];
  time(scratch, ["spawn", ...gyre, "build", hello, "-q", "-o", output]);
  return `Rust's hello world: ${statSync(output).size} bytes, from a component of ${statSync(hello).size}`;
}

await withScratchDirectory(async (scratch) => {
  console.log(`Gyre ${versionOf([])} and wasmtime ${wasmtime.version}\n`);
  const rows = positionals.flatMap((path) => measureProgram(scratch, basename(path), resolve(path), [[]]));
  for (const name of positionals.length > 0 ? [] : ["python", "javascript"])
    rows.push(...measureProgram(scratch, name, await buildComponent(`${name}-work`), [[], ["nothing"]]));
  console.log(`${table([["Component", "Least milliseconds", "Gyre", "wasmtime", "Gyre / wasmtime"], ...rows])}\n`);
  console.log(await measureCalls(scratch));
  console.log(await measureHello(scratch));
});
