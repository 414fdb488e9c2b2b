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
const OPTIONAL_FEATURES = ["simd", "multivalue", "tail-call", "multimemory", "extended-const"];

function generate(choices: Choices): Uint8Array {
  const directory = mkdtempSync(join(tmpdir(), "gyre-fuzz-"));
  const [input, output] = [join(directory, "entropy"), join(directory, "module.wasm")];
  try {
    // Starting binaryen costs more than a large module does.
    writeFileSync(input, entropy(choices, 30_000));
    const features = [...FEATURES, ...OPTIONAL_FEATURES.filter(() => !choices.oneIn(3))];
    const flags = [...features.map((name) => `--enable-${name}`), ...(choices.oneIn(4) ? [] : ["--no-fuzz-oob"])];
    const command = [fromRoot("node_modules/binaryen/bin/wasm-opt"), input, "-ttf", "--denan", ...flags, "-o", output];
    execFileSync(process.execPath, command, { stdio: "pipe" });
    return readFileSync(output);
  } finally {
    rmSync(directory, { recursive: true });
  }
}

/** Imports come first among their kind, so each can become a definition where it stands. */
function defineImport(module: string, kind: string, type: string): string {
  const zeroOf = (name: string): string => `(${name}.const ${name === "v128" ? "i64x2 0 " : ""}0)`;
  if (kind === "global") return `(global ${type} ${zeroOf(/[ifv]\d+/.exec(type)?.[0] ?? "")})`;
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
