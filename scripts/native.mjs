// Makes native Gyre and libgyre, and checks that the former is a fixed point: node scripts/native.mjs [TARGET...]
//
// Gyre under Node compiles the WASI command to build/native/TARGET/gyre, with a profile of its own work. That executable
// then compiles the same module, under qemu or Wine if it is for another target, and has to write its own bytes.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { machine } from "node:os";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { fromRoot, ROOT, writeTree } from "./files.mjs";
import { buildLibgyre } from "./libgyre.mjs";
import { profileOfCommand } from "./training.mjs";

/** @import { ChildProcess, StdioOptions } from "node:child_process" */
/** @import { Readable } from "node:stream" */

const BUILD = ["build", "dist/gyre-cli.core.wasm", "--dir", "."];
const WINDOWS = "x86_64-windows";

/** Ends this process too if it fails. @param {ChildProcess} child */
async function finish(child) {
  const [[status], errors] = await Promise.all([once(child, "close"), text(/** @type {Readable} */ (child.stderr))]);
  if (status === 0) return;
  console.error(`${child.spawnargs.join(" ")} failed:\n${errors}`);
  process.exit(1);
}

/** @param {string} target @returns {Promise<boolean>} Whether it is a fixed point. */
async function bootstrap(target) {
  /** @type {typeof import("../host/cli/launch.js")} */
  const { launch } = await import(pathToFileURL(fromRoot("dist/cli/launch.js")).href);
  const extension = target === WINDOWS ? ".exe" : "";
  const first = `build/native/${target}/gyre${extension}`;
  const second = `build/native/${target}/gyre-by-itself${extension}`;
  const profile = `build/native/${target}/gyre.profile`;
  const flags = [
    "--target",
    target,
    "--profile-use",
    profile,
    ...(target === WINDOWS ? ["--env", `GYRE_HOST=${target}`] : []),
  ];
  /** @type {StdioOptions} */
  const stdio = ["ignore", "ignore", "pipe"];
  mkdirSync(fromRoot(`build/native/${target}`), { recursive: true });
  writeFileSync(fromRoot(profile), profileOfCommand(fromRoot("dist"), target));
  await finish(spawn(process.execPath, ["dist/cli/gyre.js", ...BUILD, ...flags, "-o", first], { stdio }));
  await finish(await launch(fromRoot(first), { target, argv: ["gyre", ...BUILD, ...flags, "-o", second], stdio }));

  const bytes = readFileSync(fromRoot(first));
  if (!bytes.equals(readFileSync(fromRoot(second)))) {
    console.error(`${first} does not build itself to the same bytes; compare it with ${second}`);
    return false;
  }
  for (const path of [second, profile]) rmSync(fromRoot(path));
  console.log(`${first}: ${bytes.length} bytes; it builds itself to the same bytes`);
  return true;
}

/** @param {string} target */
async function writeLibgyre(target) {
  const files = await buildLibgyre(fromRoot("dist"), target);
  writeTree(fromRoot(`build/native/${target}`), files);
  for (const [name, bytes] of Object.entries(files))
    console.log(`build/native/${target}/${name}: ${bytes.length} bytes`);
}

const TARGETS = process.platform === "win32" ? [WINDOWS] : ["x86_64-linux", "aarch64-linux", WINDOWS];
const own = process.platform === "win32" ? WINDOWS : `${machine()}-linux`;
const targets = process.argv.length > 2 ? process.argv.slice(2) : [own];
if (!["linux", "win32"].includes(process.platform) || !targets.every((target) => TARGETS.includes(target))) {
  console.error(`usage, on Linux or Windows: npm run build:native -- [${TARGETS.join("] [")}]`);
  process.exitCode = 2;
} else {
  process.chdir(ROOT);
  for (const target of targets) await writeLibgyre(target);
  for (const target of targets) if (!(await bootstrap(target))) process.exitCode = 1;
}
