// Modules from `wasm-tools smith`, which cargo builds into the user's cache on first use.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Choices } from "#samples";
import { CACHE } from "../../bench/corpus.mjs";
import { entropy, type Program } from "./program.js";

const VERSION = "1.263.0";
const FUEL = 300;
/** Each call is followed by a hash of all memories. */
const MOST_MEMORY_BYTES = 3 << 16;

type Configuration = Record<string, number | boolean | string>;

function wasmTools(): string {
  const root = join(CACHE, `wasm-tools-${VERSION}`);
  const path = join(root, "bin/wasm-tools");
  if (!existsSync(path)) {
    const features = ["--no-default-features", "--features", "smith"];
    execFileSync("cargo", ["install", `wasm-tools@${VERSION}`, "--locked", "--root", root, ...features], {
      env: { ...process.env, CARGO_PROFILE_RELEASE_OPT_LEVEL: "0", CARGO_PROFILE_RELEASE_LTO: "false" },
      stdio: ["ignore", 2, 2],
    });
  }
  return path;
}

function smith(input: Uint8Array, configuration: Configuration, ...more: string[]): Uint8Array {
  const common = { "wide-arithmetic-enabled": false, "compact-imports-enabled": false, "max-memories": 3 };
  const flags = Object.entries({ ...common, ...configuration }).map(([name, value]) => `--${name}=${value}`);
  return execFileSync(wasmTools(), ["smith", ...flags, ...more], { input, maxBuffer: 1 << 26 });
}

export function smithProgram(seed: number): Program {
  const choices = new Choices(seed);
  // Typed function references come only with garbage collection, so Gyre refuses some of these modules.
  const hasTypedReferences = choices.oneIn(8);
  const kinds = ["numeric", "parametric", "variable", "control", "memory"].concat(
    ["vector", "reference", "table"].filter(() => !choices.oneIn(3)),
  );
  const configuration = {
    "allowed-instructions": kinds.join(),
    "canonicalize-nans": true,
    "disallow-traps": !choices.oneIn(3),
    "export-everything": true,
    "gc-enabled": hasTypedReferences,
    "threads-enabled": false,
    "relaxed-simd-enabled": false,
    "simd-enabled": kinds.includes("vector"),
    "exceptions-enabled": choices.oneIn(2),
    "allow-floats": !choices.oneIn(3),
    "allow-start-export": choices.oneIn(8),
    "max-imports": 0,
    "min-types": 3,
    "max-types": 12,
    "min-funcs": 4,
    "max-funcs": 12,
    "min-globals": 3,
    "max-globals": 12,
    "max-tags": 4,
    "min-memories": 1,
    "max-memories": choices.pick([1, 1, 1, 3]),
    "max-tables": 3,
    "max-data-segments": choices.pick([0, 0, 3]),
    "max-element-segments": choices.pick([0, 3]),
    "max-instructions": choices.pick([100, 400, 2000]),
    "memory-max-size-required": true,
    "max-memory32-bytes": MOST_MEMORY_BYTES,
    "max-memory64-bytes": MOST_MEMORY_BYTES,
    "table-max-size-required": true,
    "max-table-elements": 100,
  };
  const binary = smith(entropy(choices, 16_000), configuration, "--ensure-termination", `--fuel=${FUEL}`);
  return { binary, fuel: FUEL };
}

/** A small module with imports and every feature that `gyre check` accepts. It need not end. */
export function smithModule(seed: number): Uint8Array {
  const choices = new Choices(seed);
  const isRefused = choices.oneIn(3);
  return smith(entropy(choices, 2000), {
    "gc-enabled": isRefused,
    "threads-enabled": isRefused,
    "generate-custom-sections": true,
    "min-uleb-size": choices.pick([1, 1, 1, 5]),
    "min-types": 2,
    "min-funcs": 3,
    "max-imports": 4,
    "max-tables": 3,
  });
}
