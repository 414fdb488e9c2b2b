// Modules from `wasm-tools smith`.

import { Choices } from "#samples";
import { entropy, type Program } from "./program.js";
import { runWasmTools } from "./wasm-tools.js";

const FUEL = 300;
/** Each call is followed by a hash of all memories. */
const MOST_MEMORY_BYTES = 3 << 16;

type Configuration = Record<string, number | boolean | string>;

function smith(input: Uint8Array, configuration: Configuration, ...more: string[]): Promise<Uint8Array> {
  const common = { "compact-imports-enabled": false, "max-memories": 3 };
  const flags = Object.entries({ ...common, ...configuration }).map(([name, value]) => `--${name}=${value}`);
  return runWasmTools(["smith", ...flags, ...more], input);
}

export async function smithProgram(seed: number): Promise<Program> {
  const choices = new Choices(seed);
  // The others keep to what the quicker judge reads.
  const isModern = choices.oneIn(3);
  const collects = isModern && choices.oneIn(2);
  const kinds = ["numeric", "parametric", "variable", "control", "memory"].concat(
    ["vector", "reference", "table"].filter(() => !choices.oneIn(3)),
    collects ? ["aggregate", "reference"] : [],
  );
  const configuration = {
    "allowed-instructions": kinds.join(),
    "canonicalize-nans": true,
    "disallow-traps": !choices.oneIn(3),
    "export-everything": true,
    "gc-enabled": collects,
    "threads-enabled": isModern,
    "wide-arithmetic-enabled": isModern,
    "custom-page-sizes-enabled": isModern,
    "relaxed-simd-enabled": false,
    "simd-enabled": kinds.includes("vector"),
    "exceptions-enabled": isModern && !choices.oneIn(3),
    "memory64-enabled": isModern,
    "extended-const-enabled": isModern,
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
    "max-memories": isModern ? choices.pick([1, 3]) : 1,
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
  const binary = await smith(
    entropy(choices, choices.pick([4000, 8000, 16_000])),
    configuration,
    "--ensure-termination",
    `--fuel=${FUEL}`,
  );
  // Only wasmtime can be told to refuse an array of gigabytes.
  return collects ? { binary, fuel: FUEL, judges: "wasmtime" } : { binary, fuel: FUEL };
}

/** A small module with imports and every feature that `gyre check` accepts. It need not end. */
export function smithModule(seed: number): Promise<Uint8Array> {
  const choices = new Choices(seed);
  return smith(entropy(choices, 2000), {
    "gc-enabled": choices.oneIn(2),
    "threads-enabled": choices.oneIn(4),
    "wide-arithmetic-enabled": true,
    "custom-page-sizes-enabled": true,
    "generate-custom-sections": true,
    "min-uleb-size": choices.pick([1, 1, 1, 5]),
    "min-types": 2,
    "min-funcs": 3,
    "max-imports": 4,
    "max-tables": 3,
  });
}
