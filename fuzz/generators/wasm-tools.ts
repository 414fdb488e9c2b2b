// Runs wasm-tools, which cargo builds into the user's cache on first use. To fork the fuzzer costs more than a module
// does, so the commands that are asked for together share one shell.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CACHE } from "../../bench/corpus.mjs";

const VERSION = "1.263.0";

interface Command {
  /** None needs quoting. */
  words: string[];
  input: Uint8Array;
}

function wasmTools(): string {
  const root = join(CACHE, `wasm-tools-${VERSION}`);
  const path = join(root, "bin/wasm-tools");
  if (!existsSync(path)) {
    const features = ["--no-default-features", "--features", "smith"];
    execFileSync("cargo", ["install", `wasm-tools@${VERSION}`, "--locked", "--root", root, ...features], {
      env: { ...process.env, CARGO_PROFILE_RELEASE_OPT_LEVEL: "1", CARGO_PROFILE_RELEASE_LTO: "false" },
      stdio: ["ignore", 2, 2],
    });
  }
  return path;
}

function runAll(commands: Command[]): Uint8Array[] {
  const directory = mkdtempSync(join(tmpdir(), "gyre-fuzz-"));
  try {
    for (const [i, { input }] of commands.entries()) writeFileSync(join(directory, `${i}`), input);
    const script = commands.map(({ words }, i) => `"$1" ${words.join(" ")} <${i} >${i}.wasm\n`).join("");
    execFileSync("sh", ["-es", wasmTools()], { cwd: directory, input: script });
    return commands.map((_, i) => readFileSync(join(directory, `${i}.wasm`)));
  } finally {
    rmSync(directory, { recursive: true });
  }
}

const waiting: Command[] = [];
let outputs: Promise<Uint8Array[]>;

export async function runWasmTools(words: string[], input: Uint8Array): Promise<Uint8Array> {
  const index = waiting.push({ words, input }) - 1;
  if (index === 0) outputs = Promise.resolve().then(() => runAll(waiting.splice(0)));
  return (await outputs)[index] as Uint8Array;
}
