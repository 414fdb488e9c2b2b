// Makes native Gyre and libgyre, and checks that the former is a fixed point: node scripts/native.mjs [TARGET...]
//
// Gyre under Node compiles the WASI command to build/native/TARGET/gyre. That executable then compiles the same module,
// under qemu if it is for another architecture, and has to write its own bytes.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { machine } from "node:os";
import { fromRoot, ROOT, writeTree } from "./files.mjs";
import { buildLibgyre } from "./libgyre.mjs";

const BUILD = ["build", "dist/gyre-cli.core.wasm", "--dir", "."];

/** @param {string[]} command */
function execute([program, ...args]) {
  try {
    execFileSync(program, args, { cwd: ROOT, stdio: "pipe" });
  } catch (error) {
    console.error(/** @type {Error} */ (error).message);
    process.exit(1);
  }
}

/** @param {string} target @returns {boolean} Whether it is a fixed point. */
function bootstrap(target) {
  const [architecture] = target.split("-");
  const emulator = architecture === machine() ? [] : [`qemu-${architecture}`];
  const first = `build/native/${target}/gyre`;
  const second = `${first}-by-itself`;
  mkdirSync(fromRoot(`build/native/${target}`), { recursive: true });
  execute([process.execPath, "dist/cli/gyre.js", ...BUILD, "--target", target, "-o", first]);
  execute([...emulator, first, ...BUILD, "--target", target, "-o", second]);

  const bytes = readFileSync(fromRoot(first));
  if (!bytes.equals(readFileSync(fromRoot(second)))) {
    console.error(`${first} does not build itself to the same bytes; compare it with ${second}`);
    return false;
  }
  rmSync(fromRoot(second));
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

const TARGETS = ["x86_64-linux", "aarch64-linux"];
const targets = process.argv.length > 2 ? process.argv.slice(2) : [`${machine()}-linux`];
if (process.platform !== "linux" || !targets.every((target) => TARGETS.includes(target))) {
  console.error(`usage, on Linux: npm run build:native -- [${TARGETS.join("] [")}]`);
  process.exitCode = 2;
} else {
  for (const target of targets) await writeLibgyre(target);
  if (!targets.map(bootstrap).every(Boolean)) process.exitCode = 1;
}
