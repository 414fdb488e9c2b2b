// Builds a copy of Gyre that holds every fault, each behind a test of one byte of its data. So one build serves for all,
// and only the fault whose number is written there is active.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fromRoot } from "../../scripts/files.mjs";

/** @import { Fault } from "./table.mjs" */

/** Not 0, which the optimizer would cut from the end of a segment. */
export const NO_FAULT = 255;
const BUILD_INPUTS = [
  "assembly",
  "host",
  "scripts",
  "web",
  "wit",
  "asconfig.json",
  "package.json",
  "package-lock.json",
];
const MARKER = Buffer.from("the planted fault:");
const SELECTOR = `const SELECTOR: usize = memory.data<u8>([${[...MARKER, NO_FAULT].join()}]);
export function isPlanted(fault: u8): bool { return load<u8>(SELECTOR + ${MARKER.length}) === fault; }`;

/** @param {string} source @param {Fault} fault @param {number} number @returns {string} */
export function plant(source, { name, file, right, wrong }, number) {
  const pieces = source.split(right);
  if (pieces.length !== 2) throw new Error(`"${name}" needs ${right} once in ${file}, not ${pieces.length - 1} times`);
  const selector = relative(dirname(file), "planted");
  const heading = source.includes("isPlanted") ? "" : `import { isPlanted } from "${selector}";\n`;
  return heading + pieces.join(`(isPlanted(${number}) ? (${wrong}) : (${right}))`);
}

/** Faults count from 1. @param {Fault[]} faults @param {string} scratch @returns {string} Where the package is. */
export function buildWithFaults(faults, scratch) {
  mkdirSync(scratch, { recursive: true });
  for (const name of BUILD_INPUTS) {
    rmSync(join(scratch, name), { recursive: true, force: true });
    cpSync(fromRoot(name), join(scratch, name), { recursive: true });
  }
  if (!existsSync(join(scratch, "node_modules"))) symlinkSync(fromRoot("node_modules"), join(scratch, "node_modules"));
  writeFileSync(join(scratch, "assembly/planted.ts"), SELECTOR);
  for (const [i, fault] of faults.entries()) {
    const path = join(scratch, "assembly", fault.file);
    writeFileSync(path, plant(readFileSync(path, "utf8"), fault, i + 1));
  }
  execFileSync(process.execPath, ["scripts/build.mjs", "debug"], { cwd: scratch, stdio: "inherit" });
  return join(scratch, "build/debug");
}

/** @param {string} built @param {number} number */
export function activate(built, number) {
  const path = join(built, "component/gyre.core.wasm");
  const module = readFileSync(path);
  if (!module.includes(MARKER)) throw new Error(`${path} holds no faults`);
  // The compiler has a selector, and so has the runtime that it carries.
  for (let at = module.indexOf(MARKER); at >= 0; at = module.indexOf(MARKER, at + 1)) {
    module[at + MARKER.length] = number;
  }
  writeFileSync(path, module);
}
