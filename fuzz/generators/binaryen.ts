// Modules from binaryen's generator, which comes with AssemblyScript.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Choices } from "#samples";
import { library } from "../../host/node/library.js";
import { fromRoot } from "../../scripts/files.mjs";
import { entropy, type Program } from "./program.js";

const FEATURES = ["sign-ext", "nontrapping-float-to-int", "bulk-memory", "bulk-memory-opt", "mutable-globals"];
const OPTIONAL_FEATURES = ["simd", "multivalue", "tail-call", "multimemory", "extended-const", "memory64"];
/** Binaryen mixes both encodings of exceptions, and no judge reads both. */
const EXCEPTIONS = ["--enable-reference-types", "--enable-exception-handling", "--translate-to-exnref"];
/** Passes that give the same program other shapes. */
const RESHAPINGS = [[], [], ["-O1"], ["--flatten"], ["--ssa", "--merge-blocks"]];

function generate(choices: Choices): Uint8Array {
  const directory = mkdtempSync(join(tmpdir(), "gyre-fuzz-"));
  const [input, output] = [join(directory, "entropy"), join(directory, "module.wasm")];
  try {
    // Starting binaryen costs more than a large module does.
    writeFileSync(input, entropy(choices, 30_000));
    const features = [...FEATURES, ...OPTIONAL_FEATURES.filter(() => !choices.oneIn(3))];
    const flags = [...features.map((name) => `--enable-${name}`), ...(choices.oneIn(4) ? [] : ["--no-fuzz-oob"])];
    flags.push(...(choices.oneIn(2) ? EXCEPTIONS : choices.pick(RESHAPINGS)));
    const command = [fromRoot("node_modules/binaryen/bin/wasm-opt"), input, "-ttf", "--denan", ...flags, "-o", output];
    execFileSync(process.execPath, command, { stdio: "pipe" });
    return readFileSync(output);
  } finally {
    rmSync(directory, { recursive: true });
  }
}

function zeroOf(type: string): string {
  if (type.endsWith("ref")) return `(ref.null ${type.slice(0, -"ref".length)})`;
  return type === "v128" ? "(v128.const i64x2 0 0)" : `(${type}.const 0)`;
}

/** Imports come first among their kind, so each can become a definition where it stands. */
function defineImport(module: string, kind: string, type: string): string {
  if (kind === "global") return `(global ${type} ${zeroOf(/[ifv]\d+|\w+ref/.exec(type)?.[0] ?? "")})`;
  const index = /\(type (\d+)\)/.exec(type)?.[1];
  const results = new RegExp(`\\(type \\(;${index};\\).*\\(result ([^)]*)`).exec(module)?.[1]?.split(" ") ?? [];
  return `(${kind} ${type} ${results.map(zeroOf).join(" ")})`;
}

export async function binaryenProgram(seed: number): Promise<Program> {
  const parser = await library.textParser();
  const text = parser.print(generate(new Choices(seed)));
  const closed = text.replace(/\(import ".*" \((\w+) (.*)\)\)$/gm, (_, kind, type) => defineImport(text, kind, type));
  return { binary: parser.parse(closed) };
}
