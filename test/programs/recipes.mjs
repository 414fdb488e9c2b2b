// Follows the recipes of docs/recipes.md, line by line, and checks what each program prints.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { installCorpus, listPrograms } from "../../bench/corpus.mjs";
import { kotlinLibraries } from "../../bench/gc/toolchains/kotlin.mjs";
import { fromRoot } from "../../scripts/files.mjs";
import { rustCompiler } from "./components/build.mjs";
import { missingTool } from "./skip.mjs";

const GREETING = "hello from the recipe";
const READS_DATA = `#include <stdio.h>
int main(void) { char line[64]; FILE *file = fopen("/data/greeting", "r"); return !file || puts(fgets(line, 64, file)) < 0; }`;

/** A directory in which a reader follows one recipe. */
class Kitchen {
  /** @param {string} title @param {string} scratch @param {string} commandLine The path of Gyre's. */
  constructor(title, scratch, commandLine) {
    const sections = readFileSync(fromRoot("docs/recipes.md"), "utf8").split("\n## ");
    this.section = sections.find((section) => section.startsWith(`${title}\n`)) ?? "";
    this.scratch = scratch;
    this.cwd = join(scratch, "work");
    this.bin = join(scratch, "bin");
    for (const directory of [this.cwd, this.bin]) mkdirSync(directory);
    /** @type {NodeJS.ProcessEnv} */
    this.env = { ...process.env, PATH: this.bin + delimiter + process.env.PATH };
    this.provide("gyre", process.execPath, commandLine);
  }

  /** Puts a command on the PATH. @param {string} name @param {string[]} words */
  provide(name, ...words) {
    const quoted = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`);
    writeFileSync(join(this.bin, name), `#!/bin/sh\nexec ${quoted.join(" ")} "$@"\n`, { mode: 0o755 });
  }

  /** @param {string} language @returns {string} */
  block(language) {
    const [, text] = new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "ms").exec(this.section) ?? [];
    if (!text) throw new Error(`the recipe has no block of ${language}`);
    return text;
  }

  /** @param {Record<string, string>} files */
  write(files) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.cwd, name)), { recursive: true });
      writeFileSync(join(this.cwd, name), text);
    }
  }

  /** @param {string} script @param {string[]} tools That it needs. */
  shell(script, ...tools) {
    for (const tool of tools)
      if (spawnSync("sh", ["-c", 'command -v "$0"', tool]).status !== 0) throw missingTool(tool);
    execFileSync("sh", ["-ec", script], { cwd: this.cwd, env: this.env, stdio: "pipe" });
  }

  /** Runs the executable alone, with all that it was made of gone. @param {string[]} args @returns {string} */
  taste(...args) {
    const app = join(this.scratch, "app");
    cpSync(join(this.cwd, "app"), app);
    rmSync(this.cwd, { recursive: true });
    return execFileSync(app, args, { cwd: "/", env: {}, encoding: "utf8" });
  }

  /** Makes `app.wasm`, which prints a file of `data`. */
  prepareModule() {
    this.write({ "main.c": READS_DATA, "data/greeting": GREETING });
    this.shell("clang-19 --target=wasm32-wasi main.c -o app.wasm", "clang-19");
  }
}

/** Each gives what the program printed. @type {Record<string, (kitchen: Kitchen) => string | Promise<string>>} */
const RECIPES = {
  C(kitchen) {
    kitchen.write({ "main.c": `#include <stdio.h>\nint main(void) { puts("${GREETING}"); }` });
    kitchen.shell(kitchen.block("sh"), "clang-19");
    return kitchen.taste();
  },
  Rust(kitchen) {
    const compiler = rustCompiler();
    if (compiler !== "rustc") kitchen.provide("rustc", compiler);
    kitchen.write({ "main.rs": `fn main() { println!("${GREETING}"); }` });
    kitchen.shell(kitchen.block("sh"));
    return kitchen.taste();
  },
  Go(kitchen) {
    kitchen.write({ "main.go": `package main\nimport "fmt"\nfunc main() { fmt.Println("${GREETING}") }` });
    kitchen.shell(kitchen.block("sh"), "go");
    return kitchen.taste();
  },
  Kotlin(kitchen) {
    kitchen.shell("", "java", "mvn");
    kitchen.env.LIB = kotlinLibraries();
    kitchen.write({ "main.kt": `fun main() { println("${GREETING}") }` });
    kitchen.shell(kitchen.block("sh"));
    return kitchen.taste();
  },
  async Python(kitchen) {
    const [python] = listPrograms(["python"]);
    symlinkSync(join(await installCorpus(), python.path), join(kitchen.cwd, "python.wasm"));
    kitchen.write({
      "source/main.py": "from words import greeting\nprint(greeting.read())",
      "source/words/__init__.py": "",
      "source/words/greeting.py": `import json, pathlib
def read(): return json.loads(pathlib.Path(__file__).with_suffix(".json").read_text())`,
      "source/words/greeting.json": JSON.stringify(GREETING),
    });
    kitchen.shell(kitchen.block("sh"));
    return kitchen.taste("/source/main.py");
  },
  "A Makefile rule"(kitchen) {
    kitchen.prepareModule();
    kitchen.write({ Makefile: kitchen.block("make"), "data/greeting": "stale" });
    kitchen.shell("make && make --question", "make");
    kitchen.write({ "data/greeting": GREETING });
    kitchen.shell("make");
    return kitchen.taste();
  },
  "An image from scratch"(kitchen) {
    if (spawnSync("unshare", ["--map-root-user", "true"]).status !== 0) throw missingTool("a user namespace");
    kitchen.prepareModule();
    kitchen.shell(kitchen.block("sh"));
    const [image, root] = [kitchen.block("dockerfile"), join(kitchen.scratch, "root")];
    for (const [, source, target] of image.matchAll(/^COPY (\S+) (\S+)$/gm))
      cpSync(join(kitchen.cwd, source), join(root, target), { recursive: true });
    const entry = JSON.parse(image.split("ENTRYPOINT")[1]);
    return execFileSync("unshare", ["--map-root-user", `--root=${root}`, ...entry], { encoding: "utf8" });
  },
};

export const RECIPE_TITLES = Object.keys(RECIPES);

/** Throws unless the program greets. @param {string} title @param {string} scratch @param {string} commandLine */
export async function followRecipe(title, scratch, commandLine) {
  const printed = await RECIPES[title](new Kitchen(title, scratch, commandLine));
  if (printed !== `${GREETING}\n`) throw new Error(`printed ${JSON.stringify(printed)}`);
}
