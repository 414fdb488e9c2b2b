// What it means for each real program to work.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildDirectory } from "../../bench/contenders/gyre.mjs";
import { wasmtime } from "../../bench/contenders/wasmtime.mjs";
import { installCorpus, listPrograms, runChecked, stageJob } from "../../bench/corpus.mjs";
import { fromRoot } from "../../scripts/files.mjs";
import { buildAndLoad } from "./compile-only.mjs";
import { COMPONENT_CHECKS } from "./components/checks.mjs";
import { LIBRARY_CHECKS } from "./components/libraries.mjs";
import { LIBGYRE_CHECKS } from "./libgyre/checks.mjs";
import { LINES_CHECKS } from "./lines/checks.mjs";
import { followRecipe, RECIPE_TITLES } from "./recipes.mjs";
import { missingTool } from "./skip.mjs";
import { THREADS_CHECKS } from "./threads.mjs";

/** @import { Contender, Job } from "../../bench/contenders/contender.mjs" */
/**
 * @typedef {(gyre: Contender, scratch: string, flags: { target?: string, level?: string }) => Promise<string>} Check
 *   Says what it saw, or throws.
 */

const SOURCES = fromRoot("test/programs/sources");
const GO_PACKAGES = ["sort", "strconv", "math", "compress/flate", "os"];
/** What those packages' tests read in GOROOT, besides their own directories. */
const GO_FILES = ["src/testdata", "lib/time", "go.env", "LICENSE", "CONTRIBUTING.md"];

/** @param {string} tool @param {string} versionArgument */
function requireTool(tool, versionArgument) {
  if (spawnSync(tool, [versionArgument]).status !== 0) throw missingTool(tool);
}

/** @param {import("../../bench/corpus.mjs").Program} program @param {import("../../bench/corpus.mjs").Workload} workload @returns {Check} */
function corpusCheck(program, workload) {
  return async (gyre, scratch) => {
    const job = stageJob(await installCorpus(), program, scratch);
    await runChecked(await gyre.compile(job), workload, job);
    return "the output matches corpus.json";
  };
}

/** @param {string} path In the corpus. @returns {Check} */
function compileOnlyCheck(path) {
  return async (_gyre, scratch, flags) => {
    requireTool("eu-elflint", "--version");
    return buildAndLoad(join(await installCorpus(), path), scratch, flags);
  };
}

/**
 * Runs a module under Gyre and under wasmtime, each with a root directory of its own that `fill` prepares.
 * @param {Contender} gyre @param {string} scratch @param {Pick<Job, "module" | "args" | "env">} command
 * @param {(root: string) => void} [fill]
 */
async function runBoth(gyre, scratch, command, fill) {
  const outcomes = [];
  for (const contender of [gyre, wasmtime()]) {
    const root = join(scratch, contender.name);
    mkdirSync(join(root, "tmp"), { recursive: true });
    fill?.(root);
    const [stdout, stderr] = [`${root}.out`, `${root}.err`];
    const compiled = await contender.compile({
      ...command,
      preopens: { "/": root },
      stdin: "/dev/null",
      stdout,
      stderr,
      scratch,
    });
    const { status } = await compiled.run().finally(compiled.close);
    outcomes.push({ status, stdout: readFileSync(stdout, "utf8"), stderr: readFileSync(stderr, "utf8") });
  }
  return outcomes;
}

/** @param {string} file @param {string} level @returns {Check} */
function cCheck(file, level) {
  return async (gyre, scratch) => {
    const [compiler, ...flags] = file.endsWith(".c") ? ["clang-19"] : ["clang++-19", "-fno-exceptions"];
    requireTool(compiler, "--version");
    const module = join(scratch, "module.wasm");
    execFileSync(compiler, ["--target=wasm32-wasi", level, ...flags, join(SOURCES, file), "-o", module]);
    const [found, expected] = await runBoth(gyre, scratch, { module, args: [file], env: {} });
    if (expected.status !== 0) throw new Error(`exited with ${expected.status} under wasmtime`);
    if (found.status !== 0) throw new Error(`exited with ${found.status}\n${found.stderr}`);
    const [lines, expectedLines] = [found.stdout.split("\n"), expected.stdout.split("\n")];
    const wrong = expectedLines.findIndex((line, i) => line !== lines[i]);
    if (found.stdout !== expected.stdout)
      throw new Error(`printed "${lines.at(wrong)}" for "${expectedLines.at(wrong)}"`);
    return `${lines.length - 1} lines, as under wasmtime`;
  };
}

/** @param {string} output @returns {Set<string>} */
function passedGoTests(output) {
  return new Set([...output.matchAll(/^ *--- PASS: (\S+)/gm)].map(([, name]) => name));
}

/** @param {string} name @returns {Check} */
function goCheck(name) {
  return async (gyre, scratch) => {
    requireTool("go", "version");
    const module = join(scratch, "module.wasm");
    const env = { ...process.env, GOOS: "wasip1", GOARCH: "wasm" };
    execFileSync("go", ["test", "-c", "-o", module, name], { env, cwd: scratch });
    const goRoot = execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();
    const command = {
      module,
      args: ["/test", "-test.short", "-test.v"],
      env: { PWD: `/go/src/${name}`, GOROOT: "/go" },
    };
    const needed = [`src/${name.split("/")[0]}`, ...GO_FILES].filter((path) => existsSync(join(goRoot, path)));
    const [found, expected] = await runBoth(gyre, scratch, command, (root) => {
      for (const path of needed)
        cpSync(join(goRoot, path), join(root, "go", path), { recursive: true, dereference: true });
    });
    const [passed, wanted] = [passedGoTests(found.stdout), passedGoTests(expected.stdout)];
    if (wanted.size === 0) throw new Error(`no test passes under wasmtime\n${expected.stderr}`);
    const missing = [...wanted].filter((test) => !passed.has(test));
    if (missing.length > 0 || (found.status !== 0 && expected.status === 0)) {
      const list = missing.slice(0, 20).join(" ");
      throw new Error(
        `exited with ${found.status}; ${missing.length} pass only under wasmtime: ${list}\n${found.stderr.slice(0, 2000)}`,
      );
    }
    return `${passed.size} tests pass, with all ${wanted.size} that do under wasmtime`;
  };
}

/** @param {string} title @returns {Check} */
function recipeCheck(title) {
  return async (_gyre, scratch) => {
    await followRecipe(title, scratch, join(buildDirectory(), "cli/gyre.js"));
    return "the program greets";
  };
}

/** @type {Record<string, Check>} */
export const CHECKS = Object.fromEntries([
  ...readdirSync(SOURCES).flatMap((file) => ["-O0", "-O2"].map((level) => [`${file}${level}`, cCheck(file, level)])),
  ...GO_PACKAGES.map((name) => [`go/${name}`, goCheck(name)]),
  ...Object.entries({ ...COMPONENT_CHECKS, ...LIBRARY_CHECKS, ...LIBGYRE_CHECKS, ...LINES_CHECKS, ...THREADS_CHECKS }),
  ...RECIPE_TITLES.map((title) => [`recipe/${title.toLowerCase().replaceAll(" ", "-")}`, recipeCheck(title)]),
  ...listPrograms().map((program) => [
    program.name,
    program.workload ? corpusCheck(program, program.workload) : compileOnlyCheck(program.path),
  ]),
]);
