// Runs each command and snippet of the docs that has no test of its own.

import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { fromRoot, ROOT } from "../../scripts/files.mjs";
import { drawPlot } from "../../scripts/plot.mjs";
import { HAS_WINE, requireTool, type run, runOn, WINDOWS, watToWasm } from "../support";
import { APP, shell, workspace } from "./workspace";

const PAGES = ["README.md", "bench/README.md", ...readdirSync(fromRoot("docs")).map((name) => `docs/${name}`)].filter(
  (name) => name.endsWith(".md"),
);
/** By page: the test that runs its blocks, or those that match. */
const ELSEWHERE: Record<string, [test: string, blocks?: RegExp]> = {
  "docs/component-libraries.md": ["test/runtime/library/component-header.test.ts"],
  "docs/contributing.md": ["test/hosts/contributing.test.ts"],
  "docs/embedding.md": ["test/hosts/workspace.ts"],
  "docs/jit-tutorial.md": ["test/engine/tutorial.test.ts", /^js/],
  "docs/jit-tutorial-c.md": ["test/engine/tutorial.test.ts"],
  "docs/libgyre.md": ["test/hosts/libgyre.test.ts"],
  "docs/libraries.md": ["test/hosts/libraries.test.ts", /\.py/],
  "docs/native.md": ["test/hosts/native.test.ts", /sql\.mjs|pglite/],
  "docs/recipes.md": ["test/programs/recipes.mjs"],
  "docs/runtime.md": ["test/runtime/wasi/working-directory.test.ts", /go test -exec/],
  "docs/threads.md": ["test/programs/threads.mjs", /rustc/],
  "docs/trees.md": ["test/hosts/trees.test.ts"],
};
/** Cargo's settings, and excerpts of the runtime's source and of hosts, which are no programs. */
const EXCERPTS = /^(# \.cargo|for \(const descriptor |void \*point;|gyre_type type =)/;
/** These run the tests, or for many minutes, or until they are stopped. */
const ENDLESS = /^npm (test|run (test:|bench|playground|fuzz))/;
const CODEC = await watToWasm(`(module (func (export "add") (param i32 i32) (result i32)
  (i32.add (local.get 0) (local.get 1))))`);
const PRINTER = await watToWasm(`(module (import "env" "print" (func (param i32))))`);
const LOGGER = await watToWasm(
  `(module (import "env" "log" (func (param i32))) (func (export "main") (call 0 (i32.const 7))))`,
);

const read = (page: string) => readFileSync(fromRoot(page), "utf8");
const blocks = PAGES.flatMap((page) =>
  [...read(page).matchAll(/^```(\w*)\n(.*?)^```/gms)]
    .filter(
      ([, language, code]) => language && !(page in ELSEWHERE && (ELSEWHERE[page][1] ?? /^/).test(language + code)),
    )
    .filter(([, , code]) => !EXCERPTS.test(code))
    .map(([, language, code]) => ({ page, language, code, title: code.split("\n")[0] })),
);

/** The C that the page on libraries begins with, as a program. */
function mainC(): string {
  const [include, ...body] = blocks.find(({ language }) => language === "c").code.split("\n");
  return `#include <stdio.h>\n${include}\nint main(void) {\n${body.join("\n")}\nreturn sum != 5;\n}`;
}

function expectSuccess({ status, stdout, stderr }: ReturnType<typeof run>) {
  expect(status, stdout.slice(-2000) + stderr).toBe(0);
}

function runCommand(line: string, cwd: string) {
  const command = line.replace(/\s+#.*/, "");
  if (!command.startsWith("npm ")) return expectSuccess(shell(`PATH=$PWD/node_modules/.bin:$PATH; ${command}`, cwd));
  if (!ENDLESS.test(command)) return expectSuccess(shell(command, ROOT));
  const [, name, flags = ""] = /^npm (?:run )?(\S+)(?: -- (.*))?/.exec(command);
  const script = JSON.parse(read("package.json")).scripts[name];
  expect(script, name).toBeDefined();
  // A script reads all its flags before it gives its help.
  if (flags) expectSuccess(shell(`${script} --help ${flags}`, ROOT));
}

const RUNNERS = {
  sh(code: string, cwd: string) {
    symlinkSync(fromRoot("examples"), join(cwd, "examples"));
    writeFileSync(join(cwd, "codec.wasm"), CODEC);
    writeFileSync(join(cwd, "engine.wasm"), CODEC);
    writeFileSync(join(cwd, "main.c"), mainC());
    writeFileSync(join(cwd, "app.c"), "int main(void) {\n\n\n\n\n  int status = 0;\n  return status;\n}\n");
    writeFileSync(join(cwd, "python.wasm"), APP);
    if (code.includes("--embed-dir app")) mkdirSync(join(cwd, "app"));
    for (const line of code.trim().split("\n")) runCommand(line, cwd);
    if (code.includes("main.exe")) expectSuccess(runOn(WINDOWS, join(cwd, "main.exe")));
    else if (code.includes("main.c")) expectSuccess(shell("./a.out", cwd));
  },
  js(code: string, cwd: string) {
    const inputs = `const wasmBytes = Uint8Array.of(${APP}), bytes = Uint8Array.of(${LOGGER});`;
    const context = code.includes("import ") ? "" : 'import { compile } from "gyre"; const python = wasmBytes;';
    writeFileSync(join(cwd, "snippet.mjs"), `${inputs}\n${context}\n${code}`);
    expectSuccess(shell("node snippet.mjs", cwd));
  },
  c(code: string, cwd: string) {
    const isProgram = code.startsWith("#include");
    const withImports = `#include <stdio.h>\n#include "codec.h"\n${code.replace(/^codec_imports.*/m, "int main(void) { $&")}
      codec_instance *instance;
      return codec_instance_create(NULL, &imports, NULL, &instance); }`;
    writeFileSync(join(cwd, "codec.wasm"), isProgram ? CODEC : PRINTER);
    writeFileSync(join(cwd, "main.c"), isProgram ? mainC() : withImports);
    runCommand("gyre build codec.wasm --emit obj -o codec.o --prefix codec && cc main.c codec.o && ./a.out", cwd);
  },
};

test.skipIf(!requireTool("cc") || !requireTool("llvm-mc")).for(blocks)(
  "$page: $title",
  ({ page, language, code }, { skip }) => {
    skip(page === "docs/windows.md" && !(HAS_WINE && requireTool("x86_64-w64-mingw32-gcc")));
    RUNNERS[language](code, workspace());
  },
);

test.each(Object.entries(ELSEWHERE))("%s has its own test", (page, [path]) => {
  expect(read(path)).toContain(page);
});

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const anchorsOf = (text: string) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const prose = read(page)
    .replace(/^```.*?^```/gms, "")
    .replace(/`.*?`/g, "");
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
    const path = file ? join(dirname(page), file) : page;
    return !existsSync(fromRoot(path)) || (anchor && !anchorsOf(read(path)).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the plot shows the figures of the performance page", () => {
  expect(read("docs/images/benchmark.svg"), "run `npm run plot`").toBe(drawPlot(read("docs/performance.md")));
});
