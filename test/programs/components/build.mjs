// Builds the components of sources/ with their own toolchains. Tools and results are kept in the user's cache.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CACHE } from "../../../bench/corpus.mjs";
import { digest, fromRoot, writeTree } from "../../../scripts/files.mjs";
import { missingTool } from "../skip.mjs";
import { compose } from "./compose.mjs";

const HERE = fromRoot("test/programs/components");
const TOOLS = join(CACHE, "components");
const WASMTIME = "46.0.1";
const COMPONENTIZE_PY = "0.25.1";
const COMPONENTIZE_JS = "0.23.0";
/** It does not ask for the version that it needs: with a later one, it can read no WIT. */
const JS_SHIM = "@bytecodealliance/preview2-shim@0.17";
/** The crate `wasip2` of this version carries the WIT of that version of WASI. */
const [WIT_CRATE, WASI] = ["1.0.1", "0.2.4"];

/** @param {string} name */
const source = (name) => join(HERE, "sources", name);

/** @param {string} program @param {string[]} args @param {import("node:child_process").ExecFileSyncOptions} [options] */
function execute(program, args, options) {
  if (spawnSync("sh", ["-c", 'command -v "$0"', program]).status !== 0) throw missingTool(program);
  execFileSync(program, args, { stdio: ["ignore", "ignore", "pipe"], ...options });
}

/** Older than the benchmarks', whose Python package has no way to allow sockets. @returns {NodeJS.ProcessEnv} */
export function wasmtimeEnvironment() {
  return { ...process.env, PYTHONPATH: pythonTool("wasmtime", WASMTIME, "wasmtime") };
}

/** @param {string} name @param {string} version @param {string} proof */
export function pythonTool(name, version, proof) {
  return tool(`${name}-${version}`, proof, (target) =>
    execute("python3", ["-m", "pip", "install", "--target", target, `${name}==${version}`]),
  );
}

/** @param {string} name @param {string} proof A file that the installation makes. @param {(directory: string) => void} install */
function tool(name, proof, install) {
  const directory = join(TOOLS, name);
  mkdirSync(directory, { recursive: true });
  if (!existsSync(join(directory, proof))) install(directory);
  return directory;
}

function wasiWit() {
  const crate = tool(`wasip2-${WIT_CRATE}`, "vendor/wasip2/wit", (cwd) => {
    const manifest = `[package]\nname = "wit"\nedition = "2021"\n[dependencies]\nwasip2 = "=${WIT_CRATE}"\n`;
    writeTree(cwd, { "Cargo.toml": Buffer.from(manifest), "src/lib.rs": Buffer.alloc(0) });
    execute("cargo", ["vendor", "--respect-source-config"], { cwd });
  });
  return join(crate, "vendor/wasip2/wit");
}

export function rustCompiler() {
  const { stdout } = spawnSync("rustc", ["--print", "target-libdir", "--target", "wasm32-wasip2"], {
    encoding: "utf8",
  });
  if (stdout && existsSync(stdout.trim())) return "rustc";
  if (!stdout || !existsSync("/etc/debian_version")) throw missingTool("Rust's target wasm32-wasip2");
  return join(
    tool("rust", "rustc", (directory) => execute(join(HERE, "rust-from-debian.sh"), [directory])),
    "rustc",
  );
}

/** @param {string} name @param {string} output @param {string[]} [flags] */
function buildRust(name, output, flags = []) {
  const usual = ["--edition=2021", "--target=wasm32-wasip2", "-O", "-Cstrip=debuginfo"];
  execute(rustCompiler(), [...usual, ...flags, source(`${name}.rs`), "-o", output]);
}

/** @param {string} name @param {string} wit @param {string} world @param {string} output */
function buildPython(name, wit, world, output) {
  const directory = pythonTool("componentize-py", COMPONENTIZE_PY, "bin/componentize-py");
  // Python writes its caches beside the source.
  const cwd = `${output}.source`;
  cpSync(source(`${name}.py`), join(cwd, `${name}.py`));
  const args = ["-d", wit, "-w", world, "componentize", "-p", ".", name, "-o", output];
  execute(join(directory, "bin/componentize-py"), args, { cwd, env: { ...process.env, PYTHONPATH: directory } });
  rmSync(cwd, { recursive: true });
}

/** @param {string} name @param {string} output */
function buildJavaScript(name, output) {
  const program = "node_modules/.bin/componentize-js";
  const directory = tool(`componentize-js-${COMPONENTIZE_JS}`, program, (prefix) =>
    execute("npm", ["install", "--prefix", prefix, `@bytecodealliance/componentize-js@${COMPONENTIZE_JS}`, JS_SHIM]),
  );
  const world = ["--wit", wasiWit(), "-n", `wasi:cli/command@${WASI}`];
  execute(join(directory, program), [source(`${name}.js`), ...world, "-d", "http", "fetch-event", "-o", output]);
}

/** @param {string} output */
async function buildComposition(output) {
  buildPython("counting", source("words.wit"), "provider", output);
  const provider = readFileSync(output);
  // The linker takes a WIT file with one world.
  const wit = `${output}.wit`;
  writeFileSync(wit, readFileSync(source("words.wit"), "utf8").replace(/world provider \{.*?\}/s, ""));
  buildRust("words", output, [`-Clink-arg=--component-type=${wit}`]);
  rmSync(wit);
  writeFileSync(output, await compose(readFileSync(output), provider, wasiWit(), WASI));
}

/** @type {Record<string, { sources: string[], build: (output: string) => void | Promise<void> }>} */
const COMPONENTS = {
  hello: { sources: ["hello.rs"], build: (output) => buildRust("hello", output) },
  rust: { sources: ["tour.rs"], build: (output) => buildRust("tour", output) },
  python: {
    sources: ["tour.py"],
    build: (output) => buildPython("tour", wasiWit(), `wasi:cli/command@${WASI}`, output),
  },
  javascript: { sources: ["tour.js"], build: (output) => buildJavaScript("tour", output) },
  // These two are the benchmark's.
  "python-work": {
    sources: ["work.py"],
    build: (output) => buildPython("work", wasiWit(), `wasi:cli/command@${WASI}`, output),
  },
  "javascript-work": { sources: ["work.js"], build: (output) => buildJavaScript("work", output) },
  "rust-ledger": {
    sources: ["ledger.rs", "ledger.wit"],
    build: (output) =>
      buildRust("ledger", output, ["--crate-type=cdylib", `-Clink-arg=--component-type=${source("ledger.wit")}`]),
  },
  "python-ledger": {
    sources: ["books.py", "ledger.wit"],
    build: (output) => buildPython("books", source("ledger.wit"), "ledger", output),
  },
  composition: { sources: ["words.rs", "counting.py", "words.wit", "../compose.mjs"], build: buildComposition },
};

/** @param {string} name @returns {Promise<string>} Its path. */
export async function buildComponent(name) {
  const { sources, build } = COMPONENTS[name];
  const inputs = [COMPONENTIZE_PY, COMPONENTIZE_JS, WASI, ...sources.map((file) => readFileSync(source(file), "utf8"))];
  const path = join(TOOLS, `${name}-${digest(inputs.join()).slice(0, 12)}.wasm`);
  if (existsSync(path)) return path;
  mkdirSync(TOOLS, { recursive: true });
  const draft = join(TOOLS, `draft-${process.pid}.wasm`);
  await build(draft);
  renameSync(draft, path);
  return path;
}
