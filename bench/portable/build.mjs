// Builds a portable program for WASI and for this machine, outside the checkout. The latter says what the former must print.

import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { machine } from "node:os";
import { dirname, join } from "node:path";
import { digest, fromRoot } from "../../scripts/files.mjs";
import { CACHE } from "../corpus.mjs";
import { installOnce } from "../install.mjs";
import { RECIPES } from "./programs.mjs";

/**
 * @import { Recipe } from "./programs.mjs"
 * @typedef {{ file: string, clangFlags: string[], rustTarget: string, rustFlags: string[] }} Side
 */

const HOME = fromRoot("bench/portable");
const DRIVERS = join(HOME, "drivers");
const CARGO_FLAGS = ["--quiet", "--locked", "--manifest-path", join(HOME, "Cargo.toml")];
/** Wasm has no fused multiply-add, so the checksums agree only without it. */
const CLANG_FLAGS = ["-O2", "-DNDEBUG", "-ffp-contract=off", "-fno-math-errno", "-fno-exceptions", "-w"];
/** Left alone, curve25519-dalek takes intrinsics for x64 and narrower limbs for wasm. */
const RUST_FLAGS = ['--cfg=curve25519_dalek_backend="serial"', '--cfg=curve25519_dalek_bits="64"'];
const PROCESSOR = machine() === "x86_64" ? ["x86-64-v3"] : [];

/** @type {Side} */
const NATIVE = {
  file: "native",
  clangFlags: [...PROCESSOR.map((name) => `-march=${name}`), "-lm"],
  rustTarget: `${machine()}-unknown-linux-gnu`,
  rustFlags: PROCESSOR.map((name) => `-Ctarget-cpu=${name}`),
};
/** @type {Side} */
const WASM = {
  file: "module.wasm",
  clangFlags: [
    ...["--target=wasm32-wasi", "-msimd128", "-mbulk-memory", "-mnontrapping-fptoint"],
    ...["-D_WASI_EMULATED_SIGNAL", "-Wl,-z,stack-size=1048576,--strip-debug,--keep-section=name"],
    `-I${join(DRIVERS, "include")}`,
  ],
  rustTarget: "wasm32-wasip1",
  rustFlags: ["-Ctarget-feature=+simd128"],
};

/** Fetches the crates unless cargo has them. @param {string} name @returns {string} Where that one is unpacked. */
function locateCrate(name) {
  const metadata = execFileSync("cargo", ["metadata", "--format-version=1", ...CARGO_FLAGS], { maxBuffer: Infinity });
  /** @type {{ name: string, manifest_path: string }[]} */
  const packages = JSON.parse(metadata.toString()).packages;
  return dirname(packages.filter((crate) => crate.name === name)[0].manifest_path);
}

/** @param {string} driver @param {Recipe} recipe @param {Side} side @param {string} output */
function buildWithClang(
  driver,
  { language, crate = "", folder = "", files, includes = [], defines = [], removals = [] },
  side,
  output,
) {
  const library = join(locateCrate(crate), folder);
  const sources = readdirSync(library, { recursive: true, encoding: "utf8" }).filter((path) => files?.test(path));
  execFileSync(language === "cpp" ? "clang++-19" : "clang-19", [
    ...[driver, ...sources.sort().map((path) => join(library, path)), "-o", output],
    ...[".", ...includes].map((path) => `-I${join(library, path)}`),
    ...defines.map((definition) => `-D${definition}`),
    ...removals.map((macro) => `-U${macro}`),
    ...CLANG_FLAGS,
    ...side.clangFlags,
  ]);
}

/** @param {string} name @param {Side} side @param {string} output */
function buildWithCargo(name, side, output) {
  const built = join(CACHE, "portable/cargo");
  const choice = ["--release", "--bin", name, "--features", name, "--target", side.rustTarget];
  execFileSync("cargo", ["build", ...CARGO_FLAGS, ...choice, "--target-dir", built], {
    env: { ...process.env, RUSTFLAGS: [...RUST_FLAGS, ...side.rustFlags].join(" ") },
  });
  copyFileSync(join(built, side.rustTarget, "release", side === WASM ? `${name}.wasm` : name), output);
}

/** Changes with all that goes into a program, but not with the checkout's place. @param {string} name @returns {string} */
function versionOf(name) {
  const { language, crate, files } = RECIPES[name];
  const read = (/** @type {string} */ path) => readFileSync(join(HOME, path), "utf8");
  const inputs = readdirSync(join(HOME, "inputs")).filter((file) => file.startsWith(`${name}-`));
  const lock = read("Cargo.lock").split("[[package]]");
  const sources = [
    read(`drivers/${name}.${language}`),
    ...inputs.map((file) => read(`inputs/${file}`)),
    ...(crate
      ? [read("drivers/driver.h"), lock.find((entry) => entry.includes(`name = "${crate}"`))]
      : [read("drivers/driver.rs"), read("Cargo.toml"), lock]),
  ];
  const settings = JSON.stringify([RECIPES[name], String(files), CLANG_FLAGS, RUST_FLAGS, NATIVE, WASM]);
  return digest([settings.replaceAll(HOME, ""), ...sources].join("\n")).slice(0, 12);
}

/** Builds a program unless it is up to date. @param {string} name @returns {import("../corpus.mjs").Program} */
export function buildPortable(name) {
  const recipe = RECIPES[name];
  const inputs = ["measure", "train"];
  const directory = installOnce(`portable/${name}-${versionOf(name)}`, (empty) => {
    for (const side of [NATIVE, WASM]) {
      if (recipe.language === "rs") buildWithCargo(name, side, join(empty, side.file));
      else buildWithClang(join(DRIVERS, `${name}.${recipe.language}`), recipe, side, join(empty, side.file));
    }
    for (const input of inputs) writeFileSync(join(empty, input), execFileSync(join(empty, NATIVE.file), [input]));
  });
  const [workload, training] = inputs.map((input) => {
    return { args: [name, input], preopens: {}, env: {}, stdoutSha256: digest(readFileSync(join(directory, input))) };
  });
  const [path, native] = [WASM, NATIVE].map(({ file }) => join(directory, file));
  return {
    name,
    path,
    native,
    codeBytes: statSync(path).size,
    features: [],
    workload,
    training,
    isSelfContained: true,
  };
}
