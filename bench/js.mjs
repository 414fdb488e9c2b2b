// Times the engine of examples/js beside its own interpreter and beside V8, on the programs in bench/js.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { pathToFileURL } from "node:url";
import { format } from "node:util";
import { buildEngine } from "../scripts/engine.mjs";
import { fromRoot } from "../scripts/files.mjs";
import { cpuSeconds } from "./contenders/usage.mjs";
import { geometricMean, table } from "./report.mjs";

const ROUNDS = 3;
/** Each program's work is in proportion to its `SIZE`. The interpreter gets this share of it, and its time is scaled. */
const INTERPRETED_SHARE = 1 / 1000;

/** Runs in a process of its own, so that V8 starts cold too. @param {string} tier @param {string} name */
async function runHere(tier, name) {
  const { runProgram } = await import(pathToFileURL(fromRoot("build/examples/js/engine.js")).href);
  const share = tier === "interpreter" ? INTERPRETED_SHARE : 1;
  const text = readFileSync(fromRoot(`bench/js/${name}`), "utf8");
  const source = text.replace(/(?<=const SIZE = )\d+/, (size) => `${Math.ceil(Number(size) * share)}`);
  const heat = tier === "interpreter" ? { hotCalls: Infinity, hotIterations: () => Infinity } : {};
  let output = "";
  const print = (/** @type {unknown[]} */ ...values) => {
    output += format(...values);
  };
  // The first program pays for loading the compiler, as Node's own start-up does for V8.
  if (tier !== "node") await runProgram("", { print }, {});
  const start = cpuSeconds();
  if (tier === "node") new Function("console", source)({ log: print });
  else await runProgram(source, { print, ...heat }, { compiles: 0, osr: 0, deopts: 0 });
  console.log(JSON.stringify({ seconds: (cpuSeconds() - start) / share, output }));
}

/** @param {string} tier @param {string} name @returns {{ seconds: number, output: string }} The quickest round. */
function measure(tier, name) {
  const rounds = Array.from({ length: tier === "interpreter" ? 1 : ROUNDS }, () => {
    const { stdout, stderr, status } = spawnSync(process.execPath, [process.argv[1], tier, name], { encoding: "utf8" });
    if (status !== 0) throw new Error(`${name} failed in ${tier}: ${stderr}`);
    return JSON.parse(stdout);
  });
  return rounds.sort((a, b) => a.seconds - b.seconds)[0];
}

function report() {
  const rows = readdirSync(fromRoot("bench/js")).map((name) => {
    const [engine, interpreter, node] = ["engine", "interpreter", "node"].map((tier) => measure(tier, name));
    if (engine.output !== node.output) throw new Error(`${name} prints ${engine.output}, not ${node.output}`);
    const figures = [engine.seconds, interpreter.seconds, node.seconds];
    return { name, figures: [...figures, interpreter.seconds / engine.seconds, engine.seconds / node.seconds] };
  });
  const means = rows[0].figures.map((_, i) => geometricMean(rows.map(({ figures }) => figures[i])));
  const lines = [...rows, { name: "Geometric mean", figures: means }].map(({ name, figures }) => [
    name.replace(".js", ""),
    ...figures.map((figure) => figure.toFixed(figure >= 10 ? 0 : 2)),
  ]);
  console.log(`CPU seconds on ${cpus()[0]?.model}, with Node ${process.versions.node}.\n`);
  console.log(table([["Program", "Engine", "Interpreter", "Node", "Interpreter / engine", "Engine / Node"], ...lines]));
}

if (process.argv.length > 2) await runHere(process.argv[2], process.argv[3]);
else await buildEngine().then(report);
