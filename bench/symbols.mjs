// Finds a module's functions in compiled code, by their indices.

import { execFileSync } from "node:child_process";

/** Gyre's symbol for a function with no name, or wasmtime's for any, which ends with the name if there is one. */
const FUNCTION_SYMBOL = /^(?:function_|wasm\[0\]::function\[)(\d+)(?:\](?:::(.*))?)?$/;
const HEADER_BYTES = 8;
const CUSTOM_SECTION = 0;

/** @param {string} program @param {string[]} args @returns {string[]} */
function linesOf(program, args) {
  return execFileSync(program, args, { encoding: "utf8", maxBuffer: Infinity }).split("\n");
}

/** Without its custom sections, so that Gyre's symbols give indices: names may repeat. @param {Buffer} module @returns {Buffer} */
export function withoutNames(module) {
  const kept = [module.subarray(0, HEADER_BYTES)];
  for (let start = HEADER_BYTES; start < module.length; ) {
    let [end, size, shift] = [start + 1, 0, 0];
    for (; shift === 0 || module[end - 1] & 0x80; shift += 7) size |= (module[end++] & 0x7f) << shift;
    if (module[start] !== CUSTOM_SECTION) kept.push(module.subarray(start, end + size));
    start = end + size;
  }
  return Buffer.concat(kept);
}

/** @param {string} path An ELF file. @returns {Map<number, { bytes: number, name?: string }>} By function index. */
export function readFunctions(path) {
  const functions = new Map();
  for (const line of linesOf("readelf", ["--syms", "--wide", path])) {
    const [, , size, , , , , ...words] = line.trim().split(/\s+/);
    const [, index, name] = FUNCTION_SYMBOL.exec(words.join(" ")) ?? [];
    if (index) functions.set(Number(index), { bytes: Number(size), name });
  }
  return functions;
}

/** @param {string} recording From `perf record`. @returns {{ index: number, percent: number }[]} The hottest first. */
export function readProfile(recording) {
  return linesOf("perf", ["report", "--input", recording, "--stdio", "--quiet", "--sort", "symbol"]).flatMap((line) => {
    const [percent, , symbol] = line.trim().split(/\s+/);
    const index = FUNCTION_SYMBOL.exec(symbol)?.[1];
    return index ? [{ index: Number(index), percent: Number.parseFloat(percent) }] : [];
  });
}
