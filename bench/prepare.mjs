// Installs the corpus in a directory: its packages, what has to be unpacked from them, and the generated inputs.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { brotliDecompressSync } from "node:zlib";
import { writeWhole } from "../scripts/files.mjs";
import { turbofan } from "./contenders/turbofan.mjs";
import { generateInputs } from "./inputs.mjs";

/** @typedef {URL | string | Uint8Array | { [name: string]: Resource }} Resource */

/** Written last, so an installation that has it is whole. */
export const LAST_FILE = "workloads/nextpnr/top.json";

/** @param {string} source @param {string} directory */
export async function prepare(source, directory) {
  console.error(`Installing the corpus in ${directory}`);
  cpSync(source, directory, { recursive: true });
  const flags = ["--prefix", directory, "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...flags], { cwd: directory, stdio: ["ignore", 2, 2] });

  const load = (/** @type {string} */ name) => import(pathToFileURL(join(directory, "node_modules", name)).href);
  const ripgrep = await load("ripgrep/lib/_rg.wasm.mjs");
  const yosys = await load("@yowasp/yosys/gen/resources-yosys.js");
  unpack(join(directory, "extracted"), {
    "rg.wasm": brotliDecompressSync(ripgrep.getCompressedBytes()),
    "yosys-share": yosys.filesystem.share,
  });
  unpack(join(directory, "workloads"), generateInputs());
  unpack(join(directory, LAST_FILE), await synthesizeNetlist(directory));
}

/** @param {string} path @param {Resource} resource */
function unpack(path, resource) {
  if (resource instanceof URL) writeWhole(path, readFileSync(resource));
  else if (typeof resource === "string") writeWhole(path, Buffer.from(resource));
  else if (resource instanceof Uint8Array) writeWhole(path, resource);
  else for (const [name, child] of Object.entries(resource)) unpack(join(path, name), child);
}

/** nextpnr's input is what the corpus's yosys makes of a design. @param {string} directory @returns {Promise<Buffer>} */
async function synthesizeNetlist(directory) {
  const scratch = join(directory, "synthesis");
  cpSync(join(directory, "workloads/nextpnr"), join(scratch, "nextpnr"), { recursive: true });
  const job = {
    module: join(directory, "node_modules/@yowasp/yosys/gen/yosys.core.wasm"),
    args: ["yosys", "-q", "-p", "read_verilog /w/nextpnr/top.v; synth_ice40 -top top -json /w/top.json"],
    env: {},
    preopens: { "/w": scratch, "/tmp": scratch, "/share": join(directory, "extracted/yosys-share") },
    stdin: "/dev/null",
    stdout: join(scratch, "stdout"),
    stderr: join(scratch, "stderr"),
    scratch,
  };
  const yosys = await turbofan({ isEager: false }).compile(job);
  const { status } = await yosys.run().finally(yosys.close);
  if (status !== 0) throw new Error(`yosys exited with ${status}: ${readFileSync(job.stderr, "utf8")}`);
  return readFileSync(join(scratch, "top.json"));
}
