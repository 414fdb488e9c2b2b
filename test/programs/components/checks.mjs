// Real components must do what they do under wasmtime.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, statSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { commandFor, extensionFor } from "../../../bench/contenders/executable.mjs";
import { buildDirectory } from "../../../bench/contenders/gyre.mjs";
import { buildFlags } from "../../../bench/options.mjs";
import { fromRoot, writeTree } from "../../../scripts/files.mjs";
import { buildComponent, wasmtimeEnvironment } from "./build.mjs";

/** @import { ChildProcessWithoutNullStreams as Child } from "node:child_process" */
/** @typedef {{ status: number | null, stdout: string, stderr: string }} Outcome */
/** @typedef {{ args: string[], play: (child: Child) => Promise<Outcome> }} Scene */

const FLAGS = ["--env", "WHO=gyre", "--dir", "data::/data", "--read-only-dir", "shelf::/shelf", "--net", "127.0.0.1"];
/** The same for wasmtime. */
const SETTINGS = {
  env: { WHO: "gyre" },
  directories: [
    { host: "data", guest: "/data" },
    { host: "shelf", guest: "/shelf", readOnly: true },
  ],
  inheritNetwork: true,
};
const WORDS = ["the", "größer", "compiler", "a", "компонент", "stream", "of"];
const INPUT =
  Array.from({ length: 60_000 }, (_, i) => WORDS[((i * i) % 11) % 7] + (i % 9 === 8 ? "\n" : " ")).join("") +
  "the end\n";
/** The adapter that older Rust links has room for only 128 descriptors. */
const CLIENTS = 120;
const MOST_HELLO_BYTES = 200_000;
const TIMEOUT_MILLISECONDS = 600_000;

/** @param {Child} child @returns {Promise<Outcome>} */
async function outcomeOf(child) {
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}

/** @type {Scene} */
const TOUR = {
  args: ["one", "twö words"],
  play(child) {
    // Not every program reads it.
    child.stdin.on("error", () => {}).end(INPUT);
    return outcomeOf(child);
  },
};

/** All clients connect before any sends. @param {number} port */
async function demandEchoes(port) {
  const clients = Array.from({ length: CLIENTS }, () => connect(port, "127.0.0.1"));
  await Promise.all(clients.map((client) => once(client, "connect")));
  const echoes = clients.map(async (client, i) => {
    const message = `from client ${i}, `.repeat(i === 0 ? 200_000 : i);
    let echo = "";
    client.write(message);
    for await (const bytes of client) {
      echo += bytes;
      if (echo.length >= message.length) break;
    }
    if (echo !== message.toUpperCase()) throw new Error(`client ${i} has a wrong echo`);
  });
  await Promise.all(echoes);
}

/** The server tells its port on standard error. @type {Scene} */
const SERVER = {
  args: ["serve", `${CLIENTS}`],
  async play(child) {
    const [line] = await once(child.stderr, "data");
    const outcome = outcomeOf(child);
    if (!Number(line)) throw new Error(`the server does not start: ${line}${(await outcome).stderr}`);
    await demandEchoes(Number(line)).catch(async (error) => {
      child.kill();
      throw new Error(`${error.message}, from ${child.spawnfile}\n${(await outcome).stderr}`);
    });
    return outcome;
  },
};

/** @param {string[]} command @param {Scene} scene @param {string} scratch @param {NodeJS.ProcessEnv} [env] */
async function perform([program, ...rest], { args, play }, scratch, env) {
  const cwd = mkdtempSync(join(scratch, "run-"));
  writeTree(cwd, { "data/present": Buffer.alloc(0), "shelf/book": Buffer.from("a book") });
  const child = spawn(program, [...rest, ...args], { cwd, env, timeout: TIMEOUT_MILLISECONDS });
  return play(child).finally(() => child.kill());
}

/** @param {Outcome} found @param {Outcome} expected */
function compare(found, expected) {
  if (expected.status !== 0) throw new Error(`exited with ${expected.status} under wasmtime\n${expected.stderr}`);
  if (found.status !== 0) throw new Error(`exited with ${found.status}\n${found.stderr}`);
  const [lines, wanted] = [found, expected].map(({ stdout, stderr }) => `${stdout}\0${stderr.trim()}\0`.split("\n"));
  const wrong = wanted.findIndex((line, i) => line !== lines[i]);
  if (wrong >= 0) throw new Error(`printed "${lines[wrong]}" for "${wanted[wrong]}"`);
}

/** @param {string} name @param {Scene[]} scenes @param {number} [mostBytes] @returns {import("../checks.mjs").Check} */
function componentCheck(name, scenes, mostBytes = Number.POSITIVE_INFINITY) {
  return async (_gyre, scratch, flags) => {
    const component = await buildComponent(name);
    const executable = join(scratch, `program${extensionFor(buildFlags(flags))}`);
    const build = ["build", component, "-q", "-o", executable, ...FLAGS, ...buildFlags(flags)];
    execFileSync(process.execPath, [join(buildDirectory(), "cli/gyre.js"), ...build]);
    const { size } = statSync(executable);
    if (size > mostBytes) throw new Error(`the executable has ${size} bytes`);
    const wasmtime = [
      "python3",
      fromRoot("test/programs/components/run-with-wasmtime.py"),
      component,
      JSON.stringify(SETTINGS),
    ];
    for (const scene of scenes) {
      const expected = await perform(wasmtime, scene, scratch, wasmtimeEnvironment());
      compare(await perform(commandFor(executable), scene, scratch), expected);
    }
    return `as under wasmtime${scenes.includes(SERVER) ? `, also with ${CLIENTS} clients` : ""}; ${size} bytes`;
  };
}

export const COMPONENT_CHECKS = {
  "component/hello": componentCheck("hello", [TOUR], MOST_HELLO_BYTES),
  "component/rust": componentCheck("rust", [TOUR, SERVER]),
  "component/python": componentCheck("python", [TOUR, SERVER]),
  "component/javascript": componentCheck("javascript", [TOUR, SERVER]),
  "component/composition": componentCheck("composition", [TOUR]),
};
